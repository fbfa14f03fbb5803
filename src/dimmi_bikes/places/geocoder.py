"""Ask a Nominatim or Photon server for a place."""

from typing import Any

from dimmi_bikes import web
from dimmi_bikes.geometry import Circle, Point
from dimmi_bikes.places.gazetteer import Gazetteer, Match
from dimmi_bikes.places.place import Place
from dimmi_bikes.servers import Geocoder, rate_of

_KEEP = 7 * 86400


def geocode(server: Geocoder, text: str, near: Point | None, bounded: bool, language: str) -> list[Match]:
    """`bounded` keeps the search to the surroundings of `near`. Raises `web.Unavailable`."""
    query: dict[str, Any] = {"q": " ".join(text.lower().split()), "limit": 8}
    box = ""
    if near:
        # To about 10 km: the server does not learn where the user is, and neighbours share the cache.
        near = Point(round(near.lat, 1), round(near.lon, 1))
        box = "{1:.2f},{0:.2f},{3:.2f},{2:.2f}".format(*Circle(near, 30_000).box())
    if server.kind == "nominatim":
        query |= {"format": "jsonv2", "addressdetails": 1, "accept-language": language}
        query |= {"viewbox": box, "bounded": int(bounded)} if near else {}
    else:
        query["lang"] = language if language in ("de", "en", "fr") else "default"  # Others get a 400.
        query |= (near._asdict() | ({"bbox": box} if bounded else {})) if near else {}
    path, read = ("search", _nominatim) if server.kind == "nominatim" else ("api", _photon)

    def matches(answer: Any) -> list[Match]:
        try:
            return read(answer, text)
        except web.MALFORMED:
            raise web.Unavailable(f"{server.url} does not answer as a {server.kind} server does") from None

    url = f"{server.url}/{path}"
    return matches(web.fetch_json(url, query, keep=_KEEP, rate=rate_of(url), check=matches))


def _place(name: str | None, point: Point, parts: list[str | None], is_street: bool) -> Place:
    """`parts` are the street, the house number, and then ever wider areas."""
    street, number, *areas = parts
    names = list(dict.fromkeys(filter(None, [name, street and f"{street} {number or ''}".strip(), *areas])))
    return Place(names[0], point, "street" if is_street else "", ", ".join(names[1:4]), "geocoder")


def _nominatim(answer: Any, text: str) -> list[Match]:
    if answer == {"error": "Unable to geocode"}:
        return []
    found = []
    for hit in [answer] if isinstance(answer, dict) else answer:
        address, first = hit.get("address", {}), hit["display_name"].split(", ")[0]
        town = address.get("city") or address.get("town") or address.get("village")
        parts = [
            *map(address.get, ("road", "house_number", "suburb")),
            town,
            *map(address.get, ("state", "country")),
        ]
        name = hit.get("name") or (None if first == address.get("house_number") else first)
        place = _place(
            name, Point(float(hit["lat"]), float(hit["lon"])), parts, hit.get("category") == "highway"
        )
        found.append(Match(-float(hit.get("importance") or 0), place))
    return found


def _photon(answer: Any, text: str) -> list[Match]:
    """Photon offers something for any text, so its hits must fit the text as local names must."""
    hits = Gazetteer()
    for feature in answer["features"]:
        (lon, lat), given = feature["geometry"]["coordinates"], feature["properties"]
        parts = [given.get(key) for key in "street housenumber district city state country".split()]
        if given.get("name") or parts[0]:
            place = _place(
                given.get("name"), Point(float(lat), float(lon)), parts, given.get("osm_key") == "highway"
            )
            context = " ".join(filter(None, [*parts, given.get("osm_value"), given.get("postcode")]))
            hits.add(place, [f"{parts[0]} {parts[1]}"] if parts[0] and parts[1] else [], context)
    found = hits.find(text, None, typos=True) or hits.find(text.split(",")[0], None, typos=True)
    hits.close()
    return found
