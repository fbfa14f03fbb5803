"""A feed's values, as operators really write them."""

import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from dimmi_bikes.geometry import Point
from dimmi_bikes.web import MALFORMED

Row = dict[str, Any]


def each(rows: Any, read: Callable[[Row], Any]) -> Iterator[Any]:
    """What `read` makes of each row. A malformed row costs only itself."""
    for row in rows or ():
        with suppress(*MALFORMED):
            if (result := read(row)) is not None:
                yield result


def flag(value: Any, missing: bool) -> bool:
    return missing if value is None else str(value).lower() in ("1", "true")


def count(value: Any) -> int:
    return max(int(value or 0), 0)


def moment(value: Any, missing: float) -> float:
    """POSIX seconds, from seconds, milliseconds or RFC 3339, where the zone may be absent or doubled."""
    if value in (None, ""):
        return missing
    try:
        return float(value) / (1000 if float(value) > 1e11 else 1)
    except ValueError:
        time = datetime.fromisoformat(value.removesuffix("Z"))
        return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


def point(lat: Any, lon: Any) -> Point:
    place = Point(float(lat), float(lon))
    if not (abs(place.lat) <= 90 and abs(place.lon) <= 180) or place == (0, 0):
        raise ValueError("not a position")
    return place


def text(value: Any) -> str:
    """One short line. Of GBFS 3's translations, the first."""
    if value and isinstance(value, list):
        value = value[0]["text"]
    line = " ".join(str(value or "").split())[:100]
    return line if line.isprintable() else "".join(filter(str.isprintable, line))


def link(value: Any) -> str | None:
    """Only a web address: a chat cannot open an app's own scheme."""
    return value if isinstance(value, str) and re.fullmatch(r"https?://[!-~]{1,500}", value) else None


def rental_link(row: Row) -> str | None:
    links = row.get("rental_uris")
    if not isinstance(links, dict):
        return None
    return link(links.get("web")) or (
        link(links.get("ios")) if links.get("ios") == links.get("android") else None
    )


def id_prefix(url: str) -> str:
    """Keeps apart the ids of different systems."""
    return f"{zlib.crc32(url.encode()):08x}:"
