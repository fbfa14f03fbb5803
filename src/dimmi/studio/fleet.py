"""The Fleet page: the report's own pages, as the last analysis drew them."""

from fastapi import APIRouter, Response
from markupsafe import Markup

from dimmi.studio.reviewing import analyst_of, page, verdicts_of
from dimmi.studio.visits import Visiting

router = APIRouter()


@router.get("/fleet")
def fleet(visit: Visiting, view: str = "") -> Response:
    analyst = analyst_of(visit)
    bots = analyst.bots()
    bot = visit.bot if view == "bot" else bots[0] if len(bots) == 1 else ""
    drawn, quotes = analyst.page(bot) if not bot or bot in bots else ("", False)
    verdicts = verdicts_of(visit)
    return page(
        visit, "fleet.html", drawn=Markup(drawn), quotes=quotes, bot=bot, bots=bots, verdicts=verdicts
    )
