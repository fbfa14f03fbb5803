"""From a user's message to the delivered reply, on each channel. The platforms are the tests' stand-ins."""

import json
import os
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from queue import SimpleQueue

import httpx
import yaml
from cases import case
from measure import DIMMI
from running import SECONDS, new_database, plain, served, timed
from serving_load import TOKEN, free_port, running
from websockets.sync.client import connect

sys.path.append(str(Path(__file__).parents[1] / "tests" / "channels"))

USERS = (1, 8, 80), "users at once"
ECHO = 'dialog: [{say: "You said {{ text }}"}]'
UNLIMITED = 10**6


def talking(pid, users, say):
    """Each user writes again as soon as the reply has come. The time is for each reply."""

    def talk(user, seconds):
        end = time.perf_counter() + seconds
        return next(number for number in count(1) if say(user) or time.perf_counter() > end)

    with ThreadPoolExecutor(users) as pool:
        list(pool.map(say, range(1, users + 1)))
        figures = timed(pid, lambda: sum(pool.map(talk, range(1, users + 1), [SECONDS] * users)), 0)
    return figures | {"note": f"{1000 * figures['cpu_s']:.1f}"}


@contextmanager
def quoted_on_failure():
    """A log for servers. From outside, one that could not start looks like one that hangs."""
    with tempfile.TemporaryFile("a+") as log:
        try:
            yield log
        except Exception as error:
            log.seek(0)
            error.add_note(log.read())
            raise


def channels_file(folder, **channels):
    (path := new_database(folder).with_name("channels.yml")).write_text(yaml.safe_dump({"plain": channels}))
    return path


@contextmanager
def platform(name, folder):
    """Gives a channels file, and what has a user write to a port and wait for the reply."""
    import doubles

    os.environ |= doubles.ENVIRONMENT | {"NO_PROXY": "127.0.0.1"}
    with doubles.DOUBLES[name]("plain") as double, ExitStack() as stack:
        replies, take, clients = defaultdict(SimpleQueue), double.take, {}
        double.take = lambda room, *rest: (take(room, *rest), replies[room].put(None))[0]

        def say(port, user):
            if user not in clients:
                client = httpx.Client(
                    base_url=f"http://127.0.0.1:{port}", trust_env=False, verify=False, timeout=60
                )
                clients[user] = stack.enter_context(client)
            shown = replies[str(user)]
            double.say(clients[user], user, "where is my order")
            shown.get(timeout=60)

        yield (
            channels_file(folder, **{name: double.settings | {"rate": UNLIMITED, "chat_rate": UNLIMITED}}),
            say,
        )
        assert not double.refused


def on(name, feature=""):
    @case(feature, name, *USERS)
    def run(size, folder):
        with (
            platform(name.lower(), folder) as (channels, say),
            served(plain(folder, ECHO), new_database(folder), "--channels", channels) as server,
        ):
            return talking(server.pid, size, lambda user: say(server.port, user))

    return run


telegram = on("Telegram", "Time for each reply")
slack, messenger, whatsapp, teams = map(on, ("Slack", "Messenger", "WhatsApp", "Teams"))


@case("", "The widget's socket", *USERS)
def web(size, folder):
    channels = channels_file(
        folder, web=dict.fromkeys(("messages_per_minute", "connections_per_minute"), UNLIMITED)
    )
    with (
        served(plain(folder, ECHO), new_database(folder), "--channels", channels) as server,
        ExitStack() as stack,
    ):
        address, ids = f"ws://127.0.0.1:{server.port}/channels/plain/web", count()
        sockets = {user: stack.enter_context(connect(address, proxy=None)) for user in range(1, size + 1)}
        for user, socket in sockets.items():
            socket.send(json.dumps({"type": "hello", "visitor": f"{user:032}"}))

        def say(user):
            sockets[user].send(json.dumps({"id": str(next(ids)), "text": "where is my order"}))
            while "You said" not in sockets[user].recv(60):
                pass

        return talking(server.pid, size, say)


@case("", "Telegram, a gateway and a core", *USERS)
def gateway(size, folder):
    with platform("telegram", folder) as (channels, say), quoted_on_failure() as log:
        port, secrets = free_port(), {"DIMMI_TOKEN": TOKEN, "DIMMI_GATEWAY_TOKEN": TOKEN}
        options = {"env": os.environ | secrets, "stderr": log}
        front = DIMMI, "gateway", channels, "--port", port, "--db", new_database(folder)
        core = DIMMI, "serve", plain(folder, ECHO), "--gateway", f"ws://127.0.0.1:{port}", "--rate", 0
        with running(front, **options) as process:
            for _ in range(600):
                with suppress(httpx.TransportError):
                    httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False, verify=False)
                    break
                time.sleep(0.1)
            with running([*core, "--db", new_database(folder)], **options):
                return talking(process.pid, size, lambda user: say(port, user))
