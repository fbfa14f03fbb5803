"""The studio's pages over HTTP, without a browser. studio.py has them at a million turns."""

import shutil
import time
from contextlib import contextmanager, suppress
from functools import partial
from itertools import repeat
from uuid import uuid4

from cases import call, case, peak_mb
from running import NODES, TURNS, logged, messages, new_database, support, timed
from serving_load import family
from studio import BOTS, studio

import dimmi
from dimmi.teaching.releases import latest_release


@contextmanager
def opened(folder, turns, database):
    home = logged(folder, turns)
    with studio([home / name for name in BOTS], database) as client:
        yield client


def analyse(client):
    """Gives the peak memory of its process."""
    client.post("/analysis").raise_for_status()
    peak = 0
    while "<progress" in (status := client.get("/analysis").text):
        for child in family(client.pid)[1:]:
            with suppress(OSError, TypeError):  # It has just ended.
                peak = max(peak, peak_mb(child))
        time.sleep(0.1)
    assert "failed" not in status, status
    return {"peak_mb": peak}


def analysed(folder, turns):
    """A copy of the log with its analysis."""
    if not (done := folder / f"analysed{turns}.db").exists():
        analysis.run(turns, folder)
    return shutil.copy(done, new_database(folder))


def asked(client, path, at_least=0.5, **options):
    return timed(client.pid, lambda: client.get(path, **options).raise_for_status(), at_least)


@case("Analysis", "Refresh", *TURNS)
def analysis(size, folder):
    database, figures = shutil.copy(logged(folder, size) / "dimmi.db", folder / f"analysed{size}.db"), {}
    with opened(folder, size, database) as client:
        return timed(client.pid, lambda: figures.update(analyse(client)), 0) | figures


def page(feature, through, path, first=False):
    @case(feature, through, *TURNS)
    def run(size, folder):
        with opened(folder, size, analysed(folder, size)) as client:
            client.get("/" if first else path).raise_for_status()
            return asked(client, path, 0 if first else 0.5)

    return run


search = page("Conversations", "A common word", "/conversations?q=the")
conversation = page("", "One of them", "/conversation?bot=support&id=simulated-7")


@case("", "The search after a `forget`", *TURNS)
def after_forget(size, folder):
    with opened(folder, size, database := analysed(folder, size)) as client:
        client.get("/conversations").raise_for_status()
        assert dimmi.forget(None, database, conversation="simulated-7")
        return asked(client, "/conversations?q=the", 0)


fleet = page("Fleet", "A bot", "/fleet?bot=support&view=bot")
inbox = page("Inbox", "The first visit", "/inbox?bot=support", first=True)


def lesson_text():
    """With a number that was never trained on, so that no model is in the cache."""
    return f"do you sell gift cards of {uuid4().int % 10**6} points"


@case("", "Retrain and review", *TURNS)
def retrain(size, folder):
    with opened(folder, size, analysed(folder, size)) as client:
        said = {"conversation": "lesson", "text": lesson_text()}
        client.post("/api/bots/support/messages", json=said).raise_for_status()
        lesson = {"sentences": [said | {"number": 1}], "intent": "store_information"}
        client.post("/inbox/teach?bot=support", json=lesson).raise_for_status()
        return timed(client.pid, lambda: client.post("/inbox/retrain?bot=support").raise_for_status(), 0)


@case("Teach, review, publish and roll back", "`Teacher`", *TURNS)
def teach(size, folder):
    home = shutil.copytree(logged(folder, size), folder / f"taught{size}")
    with dimmi.Runtime(home / "support", home / "dimmi.db") as runtime:
        runtime.send("support", dimmi.Message(conversation="lesson", text=(text := lesson_text())))
        teacher = dimmi.Teacher(runtime, "support")

        def run():
            lesson = dimmi.Sentence("lesson", 1, text)
            teacher.lessons.teach(runtime.bot("support"), [lesson], "store_information")
            teacher.publish(teacher.review().draft.digest)
            teacher.roll_back(latest_release(teacher.engine, "support").id)

        return call(run)


def trying(feature, through, path, bodies):
    @case(feature, through, *NODES)
    def run(size, folder):
        with studio([support(folder, size)], new_database(folder)) as client:
            each = bodies()

            def post():
                client.post(path, json=next(each)).raise_for_status()

            post()
            return timed(client.pid, post)

    return run


try_message = trying("Try", "A message", "/try/say", messages)
try_graph = trying("", "The graph", "/try/graph", partial(repeat, {}))
