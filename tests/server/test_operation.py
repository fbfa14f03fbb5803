"""What an operator relies on: tokens, limits, workers, new versions, erasure, and a clean stop."""

import json
import os
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

import dimmi

BOT = """
    disclose: false
    dialog:
      - {name: wait, when: text == "wait", do: wait, say: Done}
      - {name: leak, when: text == "leak", do: leak}
      - {name: pid, when: text == "pid", do: pid, say: "{{ pid }}"}
      - {name: remind, when: text == "remind", do: remind, say: Noted}
      - {name: count, set: {count: "{{ count + 1 }}"}, say: "one {{ count }}"}
"""
ACTIONS = """
    import os, pathlib, time, dimmi
    def wait(call):
        gate = pathlib.Path(__file__).with_name(call.message.conversation)
        gate.touch()
        while gate.exists():
            time.sleep(0.02)
    def leak(call):
        raise ValueError(f"refused {os.environ['SHOP_API_KEY']} and {os.environ['DIMMI_TOKEN']}")
    def pid(call):
        return {"pid": os.getpid()}
    def remind(call):
        return dimmi.Result(later=[dimmi.Later(seconds=0.2, replies=["Tea time"])])
"""
ADMIN, SHOP = ({"Authorization": f"Bearer {token}"} for token in ("open-sesame", "shop-sesame"))
SECRETS = {"DIMMI_TOKEN": "open-sesame", "DIMMI_BOT_TOKENS": "shop=shop-sesame", "SHOP_API_KEY": "k-123456"}


@pytest.fixture(scope="module")
def bots(write_bot):
    names = ["shop", "desk", *(f"bot{number}" for number in range(8))]
    return [
        *(write_bot(BOT, {"actions.py": ACTIONS}, name) for name in names),
        write_bot("dialog: 3", name="bad"),
    ]


@pytest.fixture(scope="module")
def client(serving, bots, tmp_path_factory):
    database = tmp_path_factory.mktemp("operation") / "log.db"
    with serving(bots, database, "--log", "json", "--rate", "60", **SECRETS) as client:
        client.database = database
        yield client


def post(client, conversation, text="a", bot="shop", headers=None, **fields):
    message = {"conversation": conversation, "text": text, **fields}
    return client.post(f"/api/bots/{bot}/messages", json=message, headers=headers)


def say(*arguments, **fields):
    return post(*arguments, **fields).raise_for_status().json()["replies"][-1]["text"]


@pytest.mark.parametrize(
    ("method", "path", "statuses"),
    [
        ("GET", "/api/bots/shop/export", [401, 200, 200]),
        ("GET", "/api/bots/desk/export", [401, 403, 200]),
        ("GET", "/api/bots/shop/conversations/c/turns", [401, 200, 200]),
        ("GET", "/api/bots/desk/conversations/c/turns", [401, 403, 200]),
        ("GET", "/api/bots/desk/conversations/c/scheduled", [200, 403, 200]),
        ("POST", "/api/bots/desk/messages", [422, 403, 422]),
        ("POST", "/api/bots/desk/feedback", [422, 403, 422]),
        ("POST", "/api/bots/shop/reload", [401, 403, 200]),
        ("POST", "/api/forget", [401, 403, 422]),
        ("GET", "/metrics", [200, 403, 200]),
        ("GET", "/ready", [200, 200, 200]),
    ],
)
def test_who_may_use_a_route_on_loopback(client, method, path, statuses):
    assert [
        client.request(method, path, headers=each).status_code for each in (None, SHOP, ADMIN)
    ] == statuses


def test_a_bots_token_lists_and_exports_only_that_bot(client):
    assert [say(client, "a/b", bot=bot) for bot in ("shop", "desk")] == ["one 1"] * 2
    assert [bot["name"] for bot in client.get("/api/bots", headers=SHOP).json()] == ["shop"]
    lines = list(map(json.loads, client.get("/api/bots/shop/export", headers=SHOP).iter_lines()))
    assert {line["bot"] for line in lines} == {"shop"}
    assert client.get("/api/bots/shop/conversations/a/b/turns", headers=SHOP).json() in lines


def test_feedback_is_kept_with_its_turn(client):
    def rate(turn, value):
        given = {"conversation": "rated", "turn": turn, "value": value}
        return client.post("/api/bots/shop/feedback", json=given).status_code

    first, second = (post(client, "rated").json()["turn"] for _ in range(2))
    assert [rate(first, 1), rate(first, -1), rate(second, 5), rate(3, 1)] == [204, 204, 422, 404]
    turns = client.get("/api/bots/shop/conversations/rated/turns", headers=SHOP).json()["turns"]
    assert [turn["feedback"] for turn in turns[1::2]] == [-1, None]


def test_a_flood_is_refused_and_others_are_served(client):
    refused = next(answer for _ in range(600) if (answer := post(client, "flood")).is_error)
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
    assert say(client, "bystander") == "one 1"


def test_the_log_is_json_without_secrets_or_the_users_words(client):
    assert post(client, "logged", "leak").json()["outcome"] == "error"
    say(client, "logged", "my private words", user="ada@example.org")
    lines = list(map(json.loads, client.log().splitlines()))
    assert any("refused [hidden] and [hidden]" in line.get("traceback", "") for line in lines)
    assert any(line["message"] == "turn" and line["number"] == 2 for line in lines)
    assert not any(each in client.log() for each in ("sesame", "k-123456", "private", "ada@"))


def test_a_scheduled_message_waits_for_its_caller(client):
    path = "/api/bots/shop/conversations/tea/scheduled"
    assert say(client, "tea", "remind") == "Noted"
    [sent] = client.get(path, params={"wait": 60}).json()
    assert (sent["turn"], sent["replies"]) == (2, [{"text": "Tea time", "buttons": []}])
    assert client.get(path, params={"after": 2}).json() == []


def test_bots_past_the_first_few_load_at_their_first_message(client):
    def loaded():
        return {bot["name"] for bot in client.get("/api/bots").json() if bot["version"]}

    assert "bot7" not in loaded()
    assert say(client, "c", bot="bot7") == "one 1"
    assert "bot7" in loaded()
    assert post(client, "c", bot="bad").status_code == 503
    assert "bot.yml:1" in client.log()


def test_an_edit_takes_over_between_two_messages_and_a_broken_one_does_not(client, bots, eventually):
    file, said = bots[2] / "bot.yml", []
    file.write_text(file.read_text().replace("one", "two"))
    eventually(lambda: said.append(say(client, f"e{len(said) % 9}", bot="bot0")) or "two" in said[-1])
    assert [int(text.split()[1]) for text in said] == [number // 9 + 1 for number in range(len(said))]
    file.write_text("dialog: [{jump: nowhere}]")
    refusal = client.post("/api/bots/bot0/reload", headers=ADMIN)
    assert (refusal.status_code, "nowhere" in refusal.text) == (422, True)
    assert say(client, "after", bot="bot0") == "two 1"


def test_slow_actions_hold_up_no_other_conversation(client, bots, eventually):
    gates = [bots[0] / f"slow{number}" for number in range(50)]
    with ThreadPoolExecutor(len(gates)) as pool:
        waiting = [pool.submit(say, client, gate.name, "wait") for gate in gates]
        eventually(lambda: all(map(Path.exists, gates)))
        assert say(client, "quick") == "one 1"
        for gate in gates:
            gate.unlink()
    assert {each.result() for each in waiting} == {"Done"}


def test_a_forgotten_user_leaves_no_bytes_while_the_server_runs(client, dimmi_cli):
    def on_disk():
        return b"".join(map(Path.read_bytes, client.database.parent.iterdir()))

    for user in ("grace", "hedy"):
        say(client, f"of-{user}", f"I am {user}", user=user)
    assert b"I am grace" in on_disk()
    assert "turns 1" in dimmi_cli("forget", "grace", "--db", client.database).stdout
    assert (b"grace" in on_disk(), b"I am hedy" in on_disk()) == (False, True)
    assert client.post("/api/forget", json={"user": "hedy"}, headers=ADMIN).json()["turns"] == 1
    assert b"hedy" not in on_disk()
    assert say(client, "of-grace") == "one 1"


def test_the_reference_describes_the_answers_and_fetches_nothing(client, open_page, tmp_path):
    from jsonschema import validate

    api = client.get("/openapi.json").json()
    validate(post(client, "described", headers=SHOP).json(), api | {"$ref": "#/components/schemas/Answered"})
    (tmp_path / "docs.html").write_text(client.get("/docs").text)
    assert "at most 10,000 characters" in open_page(tmp_path / "docs.html").inner_text("#send_message")


def test_workers_share_conversations_and_metrics_and_are_replaced(serving, bots, database, eventually):
    with serving(bots[:1], database, "--workers", "2") as client:
        client.headers["Connection"] = "close"
        pids = set()
        eventually(lambda: pids.add(say(client, "who", "pid")) or len(pids) == 2)
        with ThreadPoolExecutor(6) as pool:
            assert set(pool.map(lambda _: say(client, "c"), range(30))) == {f"one {n}" for n in range(1, 31)}
        turns = 30 + post(client, "who").json()["turn"]
        assert f'bot="shop",channel="api",outcome="answered"}} {turns}.0' in client.get("/metrics").text
        os.kill(int(min(pids)), signal.SIGKILL)
        eventually(lambda: "Starting another" in client.log())
        eventually(lambda: say(client, "who", "pid") not in pids)
    assert client.process.returncode == 0


def test_workers_report_a_mistake_once(dimmi_cli, bots):
    done = dimmi_cli("serve", bots[-1], "--port", 0, "--workers", 2, "--db", bots[-1] / "log.db", code=2)
    assert done.stderr.count("bot.yml:1") == 1


def test_a_worker_that_stops_writes_out_what_actions_left_open(serving, write_bot, tmp_path):
    actions = """
        import atexit
        ORDERS = open(__file__ + ".txt", "a")
        def order(call):
            ORDERS.write(call.text)
            atexit.register(ORDERS.write, " and no more")
    """
    bot = write_bot("dialog: [{do: order, say: Noted}]", {"actions.py": actions}, "orders")
    with serving([bot], tmp_path / "log.db", "--workers", "2") as client:
        assert say(client, "c", "tea", "orders") == "Noted"
    assert (bot / "actions.py.txt").read_text() == "tea and no more"


def test_a_signal_lets_the_turn_under_way_finish(serving, bots, tmp_path, eventually):
    def refuses():
        try:
            return client.get("/ready").is_error
        except httpx.TransportError:
            return True

    with serving(bots[:1], tmp_path / "log.db") as client, ThreadPoolExecutor() as pool:
        waiting = pool.submit(say, client, "last", "wait")
        eventually((bots[0] / "last").exists)
        client.process.terminate()
        eventually(refuses)
        (bots[0] / "last").unlink()
        assert waiting.result() == "Done"
        assert client.process.wait() == 0


@pytest.mark.skipif(sys.platform != "linux", reason="prlimit")
def test_old_turns_expire_idle_bots_leave_and_a_disk_that_takes_no_more_loses_nothing(
    serving, bots, tmp_path, eventually
):
    database, unlimited = tmp_path / "log.db", resource.RLIM_INFINITY
    with dimmi.Runtime(bots[0], database) as runtime:
        runtime.send("shop", dimmi.Message(conversation="old", text="a"), at=1e9)
    with serving(bots[:1], database, "--retention", "30", "--idle", "0") as client:
        eventually(lambda: "dropped from memory" in client.log() and not list(dimmi.export(database)))
        assert say(client, "c") == "one 1"
        resource.prlimit(client.process.pid, resource.RLIMIT_FSIZE, (4096, unlimited))
        assert post(client, "c").status_code == 503
        resource.prlimit(client.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        assert say(client, "c") == "one 2"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="/proc")
def test_kills_under_load_lose_double_and_reorder_nothing(database):
    script = Path(__file__).parents[2] / "benchmarks" / "crashes.py"
    subprocess.run([sys.executable, script, "--rounds", "3", "--db", database], check=True)
