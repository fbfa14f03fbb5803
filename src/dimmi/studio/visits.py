"""What a page's route is given: the server, the chosen bot, and a way to answer."""

from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse

from dimmi.pages import render
from dimmi.runtime.bots import Loaded
from dimmi.server.service import Service


@dataclass(frozen=True, slots=True)
class Visit:
    request: Request
    service: Service
    bot: str
    """From `?bot=`, or else the first. It may be a bot that only the log knows."""

    def loaded(self) -> Loaded:
        """The version that answers now. This can train it, so keep it off the event loop."""
        self.service.require(self.bot)
        return self.service.runtime.hosted[self.bot]

    def link(self, page: str, **query: object) -> str:
        """A relative address, which holds under any path prefix. Empty values are left out."""
        given = {
            name: value for name, value in ({"bot": self.bot} | query).items() if value not in (None, "")
        }
        return f"./{page}?{urlencode(given)}"

    def picture(self, address: str | None) -> str | None:
        """Where a page may load a reply's picture from. None if it is on another server."""
        own = f"{(self.service.settings.public_url or '').rstrip('/')}/pictures/"
        if address and address.startswith(own):
            return f"{'.' if self.request.app.state.local else '..'}/pictures/{address.removeprefix(own)}"
        return address if address and address.startswith("data:") else None

    def html(self, template: str, /, **values: Any) -> str:
        return render(f"studio/templates/{template}", visit=self, link=self.link, **values)

    def page(self, template: str, /, status: int = 200, **values: Any) -> HTMLResponse:
        return HTMLResponse(self.html(template, **values), status)


async def visit_of(request: Request, bot: str | None = None) -> Visit:
    service: Service = request.app.state.service
    return Visit(request, service, bot or next(iter(service.runtime.folders), ""))


Visiting = Annotated[Visit, Depends(visit_of)]
