"""A few of Turin's places, model-written from memory, so that a new bot can talk at once."""

import csv
from importlib.resources import files

from dimmi_bikes.geometry import Point
from dimmi_bikes.places.gazetteer import Gazetteer
from dimmi_bikes.places.place import Place
from dimmi_bikes.places.words import words

_CATEGORY_OF_SHAPE = {"main": "street", "street": "street", "park": "park", "river": ""}


def open_sample() -> Gazetteer:
    """Each row of turin.csv is a point, or the line or outline of what the map shows."""
    sample = Gazetteer()
    for row in csv.DictReader(files(__package__).joinpath("turin.csv").read_text("utf-8").splitlines()):
        name, *others = row["names"].split("|")
        points = [Point(*map(float, pair.split())) for pair in row["points"].split(";")]
        category = _CATEGORY_OF_SHAPE.get(row["kind"], row["kind"])
        middle = points if category == "park" else points[(len(points) - 1) // 2 : len(points) // 2 + 1]
        point = Point(*(round(sum(axis) / len(middle), 5) for axis in zip(*middle, strict=True)))
        if len(points) > 1:
            sample.add_shape(row["kind"], name, points)
        place_id = f"sample/{'-'.join(words(name))}"
        sample.add(Place(name, point, category, "", "sample", place_id, float(row["fame"])), others)
    return sample
