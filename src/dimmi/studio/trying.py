"""The Try page."""

from fastapi import APIRouter, Response

from dimmi.studio.visits import Visiting

router = APIRouter()


@router.get("/")
def show(visit: Visiting) -> Response:
    return visit.page("try.html")
