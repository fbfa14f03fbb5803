"""What the Conversations and Fleet pages share: the analysis, its progress, and the judges' labels."""

import asyncio
import time
from datetime import UTC, datetime
from typing import Annotated
from urllib.parse import unquote

from fastapi import APIRouter, FastAPI, Request, Response
from pydantic import BaseModel, StringConstraints

from dimmi.analytics.scoring import FEWEST_LABELS
from dimmi.pages.rendering import compile_templates
from dimmi.review.analyst import STAGES, Analyst
from dimmi.review.judging import Verdicts
from dimmi.server.service import Service
from dimmi.store.labels import label, read_labels
from dimmi.studio.visits import Visit, Visiting

router = APIRouter()

Name = Annotated[str, StringConstraints(max_length=1000, pattern=r"^[^\x00]*$")]


class Verdict(BaseModel):
    bot: Name
    conversation: Name
    verdict: bool | None


def install(app: FastAPI, service: Service) -> None:
    analyst = app.state.analyst = Analyst(service.engine)
    if app.state.local:
        analyst.expect()

    async def tend() -> None:
        try:
            await service.run(compile_templates, "studio/templates")
            while True:
                await service.run(analyst.tend)
                await asyncio.sleep(0.5)
        except asyncio.CancelledError:
            await service.run(analyst.close)
            raise

    service.loops.append(tend)


async def expect(request: Request) -> None:
    request.app.state.analyst.expect()


def analyst_of(visit: Visit) -> Analyst:
    analyst: Analyst = visit.request.app.state.analyst
    return analyst


def judge_of(visit: Visit) -> str:
    """A name that each person chooses. It tells colleagues apart, and proves nothing."""
    given = unquote(visit.request.cookies.get("dimmi_judge", ""))
    return " ".join("".join(filter(str.isprintable, given)).split())[:40] or "me"


def verdicts_of(visit: Visit) -> Verdicts:
    with visit.service.engine.connect() as connection:
        return Verdicts(read_labels(connection))


def page(visit: Visit, template: str, **values: object) -> Response:
    shared = {"analysis": analyst_of(visit).status(), "judge": judge_of(visit), "fewest": FEWEST_LABELS}
    return visit.page(template, 200, stages=STAGES, ago=_ago, moment=_moment, **shared, **values)


@router.get("/analysis")
def progress(visit: Visiting) -> Response:
    return page(visit, "analysis.html")


@router.post("/analysis")
def refresh(visit: Visiting) -> Response:
    analyst_of(visit).start()
    return progress(visit)


@router.post("/labels")
def judge(visit: Visiting, given: Verdict) -> Response:
    label(visit.service.engine, given.bot, given.conversation, judge_of(visit), given.verdict)
    return page(visit, "judged.html", verdicts=verdicts_of(visit), bot=given.bot, id=given.conversation)


def _ago(then: float) -> str:
    seconds = time.time() - then
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length:.0f} {unit} ago"
    return "a minute ago" if seconds >= 60 else "just now"


def _moment(then: float | None) -> str:
    return "" if then is None else "{0.day} {0:%b %Y, %H:%M}".format(datetime.fromtimestamp(then, UTC))
