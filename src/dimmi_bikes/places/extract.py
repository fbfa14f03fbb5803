"""Index an OpenStreetMap extract once, and keep the index in the cache."""

import hashlib
import logging
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import dimmi
from dimmi_bikes.geometry import Point
from dimmi_bikes.places.gazetteer import Gazetteer
from dimmi_bikes.places.place import tagged

FORMAT = 2
"""Raise it when the index changes, or the words of a name."""
_OTHER_NAME = re.compile(r"(name|(alt|short|official|loc|int)_name)(:[a-z]{2,3})?")
_KIND_KEYS = "amenity tourism shop leisure historic railway station place building highway".split()
_SHAPES = {
    (key, value): kind
    for kind, key, values in [
        ("main", "highway", "motorway trunk primary secondary motorway_link trunk_link primary_link"),
        ("street", "highway", "tertiary residential unclassified living_street pedestrian secondary_link"),
        ("path", "highway", "footway path track steps service"),
        ("cycleway", "highway", "cycleway"),
        ("rail", "railway", "rail"),
        ("river", "waterway", "river canal"),
        ("coast", "natural", "coastline"),
        ("water", "natural", "water"),
        ("water", "waterway", "riverbank"),
        ("park", "leisure", "park garden"),
        ("park", "landuse", "forest cemetery recreation_ground"),
        ("park", "natural", "wood"),
    ]
    for value in values.split()
}
_ROADS = ("main", "street", "path", "cycleway")


def open_extract(path: Path) -> Gazetteer:
    try:
        status = path.stat()
    except OSError as error:
        raise dimmi.DimmiError(f"{path}: the extract cannot be read: {error.strerror}.") from None
    source = hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]
    index = dimmi.cache_folder() / "places" / f"{source}-{FORMAT}-{status.st_size}-{status.st_mtime_ns}.db"
    if not index.exists():
        logging.getLogger(__name__).warning("Indexing %s. This is done once.", path.name)
        index.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=index.parent) as scratch:
            _index(path, Path(scratch, "new"))
            Path(scratch, "new").replace(index)
        for older in set(index.parent.glob(f"{source}-*.db")) - {index}:
            older.unlink(missing_ok=True)
    return Gazetteer(index)


@dataclass(slots=True)
class _Stretch:
    """What lies of one street in one cell of a grid."""

    points: list[tuple[float, float]] = field(default_factory=list)
    houses: list[tuple[str, float, float]] = field(default_factory=list)
    tags: dict[str, str] = field(default_factory=dict)


def _cell(point: tuple[float, float]) -> tuple[int, int]:
    return round(point[0] * 250), round(point[1] * 160)  # About 450 m each way, at 50° north.


def _index(path: Path, target: Path) -> None:
    gazetteer = Gazetteer(target)
    streets: dict[str, dict[tuple[int, int], _Stretch]] = defaultdict(lambda: defaultdict(_Stretch))
    try:
        for osm_id, tags, rings in _features(path):
            points = max(rings, key=len)
            centre = Point(*(round((min(axis) + max(axis)) / 2, 6) for axis in zip(*points, strict=True)))
            kind = next((_SHAPES[tag] for tag in tags.items() if tag in _SHAPES), "")
            if len(points) > 1 and _is_drawn(kind, tags):
                for ring in rings:
                    gazetteer.add_shape(kind, tags.get("name", ""), ring)
            if street := tags.get("addr:street") or tags.get("addr:place"):
                numbers = filter(None, map(str.strip, re.split("[;,]", tags.get("addr:housenumber", ""))))
                streets[street][_cell(centre)].houses += [(number, *centre) for number in numbers]
            if "name" not in tags or kind in ("rail", "coast", "river"):
                continue
            if kind in _ROADS:
                stretches = streets[tags["name"]]
                for point in points[::4]:
                    stretches[_cell(point)]
                middle = centre if points[0] == points[-1] else points[len(points) // 2]
                stretches[_cell(middle)].points.append(middle)
                stretches[_cell(middle)].tags |= {k: v for k, v in tags.items() if "name" in k or "wiki" in k}
            else:
                context = " ".join(tags[key] for key in _KIND_KEYS if tags.get(key, "yes") != "yes")
                gazetteer.add(tagged(tags, centre, "extract", osm_id), _other_names(tags), context)
        for name, cells in streets.items():
            for stretches_of_one in _connected(cells):
                _add_street(gazetteer, name, stretches_of_one)
    except RuntimeError as error:
        raise dimmi.DimmiError(
            f"{path}: this is not a whole OpenStreetMap extract (.osm.pbf): {error}"
        ) from None
    finally:
        gazetteer.close()


def _features(path: Path) -> Iterator[tuple[str, dict[str, str], list[list[tuple[float, float]]]]]:
    """The id, tags and outlines of whatever has a name, a house number or a shape to draw."""
    import osmium

    # In France most houses have no street of their own, but belong to their street's relation.
    street_of = {
        (member.type, member.ref): relation.tags["name"]
        for relation in osmium.FileProcessor(path, osmium.osm.RELATION).with_filter(
            osmium.filter.TagFilter(("type", "associatedStreet"))
        )
        if isinstance(relation, osmium.osm.Relation) and "name" in relation.tags
        for member in relation.members
        if member.role == "house"
    }
    wanted = osmium.filter.KeyFilter("name", "addr:housenumber", *{key for key, _ in _SHAPES})
    areas = osmium.filter.TagFilter(("type", "multipolygon"))
    item: Any
    for item in osmium.FileProcessor(path).with_areas(areas).with_filter(wanted):
        if item.is_node():
            if "name" not in item.tags and "addr:housenumber" not in item.tags:
                continue
            osm_id, outlines = f"node/{item.id}", [[item]]
        elif item.is_way():
            osm_id, outlines = f"way/{item.id}", [item.nodes]
        elif item.is_area() and not item.from_way():
            osm_id, outlines = f"relation/{item.orig_id()}", item.outer_rings()
        else:
            continue
        # A way that leaves the extract has nodes without a location.
        rings = [[(at.lat, at.lon) for node in nodes if (at := node.location).valid()] for nodes in outlines]
        tags = dict(iter(item.tags))
        if street := street_of.get((osm_id[0], item.id)):
            tags.setdefault("addr:street", street)
        if any(rings):
            yield osm_id, tags, rings


def _is_drawn(kind: str, tags: dict[str, str]) -> bool:
    clutter = "footway" in tags or "service" in tags or "indoor" in tags or tags.get("area") == "yes"
    return bool(kind) and tags.get("tunnel") in (None, "no") and not (clutter and kind in ("path", "rail"))


def _other_names(tags: dict[str, str]) -> list[str]:
    return [name for key, names in tags.items() if _OTHER_NAME.fullmatch(key) for name in names.split(";")]


def _connected(cells: dict[tuple[int, int], _Stretch]) -> Iterator[list[_Stretch]]:
    """Cells that touch hold one street. The next town's street of that name is another."""
    while cells:
        group = [cells.popitem()]
        for (row, column), _ in group:
            around = [(row + up, column + across) for up in (-1, 0, 1) for across in (-1, 0, 1)]
            group += [(cell, cells.pop(cell)) for cell in around if cell in cells]
        yield [stretch for _, stretch in group]


def _add_street(gazetteer: Gazetteer, name: str, stretches: list[_Stretch]) -> None:
    houses = [house for stretch in stretches for house in stretch.houses]
    points = [point for stretch in stretches for point in stretch.points] or [house[1:] for house in houses]
    if not points:
        return
    lat, lon = (sum(axis) / len(points) for axis in zip(*points, strict=True))
    middle = min(points, key=lambda point: abs(point[0] - lat) + abs(point[1] - lon))
    tags = {key: value for stretch in stretches for key, value in stretch.tags.items()} | {"name": name}
    place = replace(tagged(tags, Point(*middle), "extract", ""), category="street")
    gazetteer.add_addresses(gazetteer.add(place, _other_names(tags)), houses)
