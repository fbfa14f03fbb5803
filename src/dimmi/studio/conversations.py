"""The Conversations page: search on one side, and a transcript to judge on the other."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError

from dimmi.analytics.findings import Trouble
from dimmi.review.searching import PAGE, Hit, Query, choices_for, marked, search
from dimmi.studio.reviewing import Name, analyst_of, judge_of, page, verdicts_of
from dimmi.studio.visits import Visit, Visiting

router = APIRouter()

TURNS = 200
"""Of a transcript at a time."""


@router.get("/conversations")
def found(visit: Visiting) -> Response:
    query, verdicts, (index, whole) = _query(visit), verdicts_of(visit), analyst_of(visit).index()
    results = search(index, query, verdicts.conversations, judge_of(visit))
    return page(
        visit,
        "conversations.html",
        query=query,
        filtered=query.model_dump(exclude_defaults=True).keys() - {"bot", "order", "page"},
        refine=lambda **changes: (
            "?" + urlencode(query.model_copy(update={"page": 1} | changes).model_dump(exclude_defaults=True))
        ),
        results=results,
        first=(results.page - 1) * PAGE + 1,
        whole=whole,
        troubles={kind.name: kind.description.capitalize() for kind in Trouble if kind.weight},
        choices=choices_for(index, query.bot),
        verdicts=verdicts,
        **_transcript(visit, results.hits[0], 0, query) if results.hits else {},
    )


@router.get("/conversation")
def one(visit: Visiting, id: Name, after: int = 0, pane: bool = False) -> Response:
    if not (hit := analyst_of(visit).look_up(visit.bot, id)):
        raise HTTPException(404, "The log does not have this conversation. It may have been forgotten.")
    values = _transcript(visit, hit, min(max(after, 0), hit.turns), _query(visit))
    return page(
        visit, "transcript.html" if pane else "conversation.html", verdicts=verdicts_of(visit), **values
    )


def _query(visit: Visit) -> Query:
    """A form sends its empty fields too."""
    try:
        return Query.model_validate(
            {name: value for name, value in visit.request.query_params.items() if value}
        )
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None


def _transcript(visit: Visit, hit: Hit, after: int, query: Query) -> dict[str, Any]:
    turns = visit.service.runtime.store.turns_after(hit.bot, hit.conversation, after, limit=TURNS)
    return {"talk": hit, "turns": turns, "marked": partial(marked, terms=query.terms)}
