"""The map data and map servers that an operator may choose, and the policies of the public ones."""

from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, model_validator

import dimmi
from dimmi_bikes import web

_FOSSGIS = (
    "FOSSGIS runs it for light use: one request a second, credit to OpenStreetMap with a link to "
    "https://www.openstreetmap.org/fixthemap, and a word to its maintainers before you publish an app."
)
POLICIES = {
    "nominatim.openstreetmap.org": "Read https://operations.osmfoundation.org/policies/nominatim/. It allows one "
    "request a second for your whole application, no systematic queries and no personal data, and asks for credit "
    "to OpenStreetMap. Only a developer who has chosen it knowingly and answers for compliance may use it: a "
    "platform may not offer it to others as its geocoder.",
    "photon.komoot.io": "Komoot runs it for fair use. Heavy use is throttled or banned.",
    "routing.openstreetmap.de": _FOSSGIS,
    "valhalla1.openstreetmap.de": _FOSSGIS,
    "overpass-api.de": "It allows about 10,000 requests and 1 GB a day. An app for the general public is expected "
    "to run a server of its own.",
}


def _public_host(url: str) -> str | None:
    host = f".{urlsplit(url).hostname}".rstrip(".")
    return next((public for public in POLICIES if host.endswith(f".{public}")), None)


def rate_of(url: str) -> web.Rate | None:
    return web.Rate(1, 1.0) if _public_host(url) else None


def _checked(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query:
        raise ValueError(f'"{url}" is not the address of a server. Write it as https://host/path.')
    if parts.hostname == "router.project-osrm.org":
        raise ValueError("router.project-osrm.org gives car routes only, whatever is asked of it.")
    return url.rstrip("/")


Url = Annotated[str, AfterValidator(_checked)]


class Geocoder(dimmi.Settings):
    kind: Literal["nominatim", "photon"]
    url: Url


class Routing(dimmi.Settings):
    kind: Literal["osrm", "valhalla"]
    url: Url | None = None
    bike: Url | None = None
    foot: Url | None = None

    @model_validator(mode="after")
    def _has_its_servers(self) -> Self:
        if self.kind == "valhalla" and (not self.url or self.bike or self.foot):
            raise ValueError('Valhalla takes one address, as "url".')
        if self.kind == "osrm" and (self.url or self.bike == self.foot):
            raise ValueError(
                'An OSRM server knows one way of travel: give different ones as "bike" and "foot".'
            )
        return self


class MapSettings(dimmi.Settings):
    extract: Path | None = None
    geocoder: Geocoder | None = None
    router: Routing | None = None
    overpass: Url | None = None
    accept_policies: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _policies_are_accepted(self) -> Self:
        routers = (self.router.url, self.router.bike, self.router.foot) if self.router else ()
        for url in filter(None, (self.geocoder.url if self.geocoder else None, self.overpass, *routers)):
            if (host := _public_host(url)) and host not in self.accept_policies:
                raise ValueError(
                    f"{host} is a public server, and would receive the places that your users ask about. "
                    f'{POLICIES[host]} If you accept this, add "accept_policies: [{host}]".'
                )
        return self
