"""What all of a bot's users have taught it. It is worked out from their records, and never stored."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from dimmi_bikes.places import CATEGORIES
from dimmi_bikes.recommender.network import Array, fit, rates
from dimmi_bikes.recommender.profile import FEATURES, tally, vector

NEIGHBOURS = 30
ALIKE = 0.2
"""The least cosine between two users' haunts that makes them neighbours."""


class Crowd:
    def __init__(self, events: Iterable[tuple[str, Mapping[str, Any]]] = ()) -> None:
        """Each event, oldest first, is a user and what `Profile.rate` gave, or the `haunts` of a trip."""
        ratings: dict[str, dict[str, tuple[str, float]]] = defaultdict(dict)
        haunts: dict[str, Counter[str]] = defaultdict(Counter)
        features = {}
        for user, event in events:
            haunts[user].update(event.get("haunts", ()))
            features[user] = event["features"]
            if "place" in event:
                ratings[user][event["place"]] = event["category"], event["liked"]

        self._rows = {user: row for row, user in enumerate(ratings)}
        self._counts = np.reshape([tally(each) for each in ratings.values()], (-1, 2, len(CATEGORIES)))
        likes, rated = self._counts[:, 0], self._counts[:, 1]
        self.rates = rates(likes, rated)
        known = np.reshape([vector(features[user]) for user in ratings], (-1, len(FEATURES)))
        self.network = fit(known, likes, rated)

        usual = dict(zip(CATEGORIES, self.rates.tolist(), strict=True))
        surpluses = defaultdict(list)
        visitors = defaultdict(list)
        for user, row in self._rows.items():
            for place, (category, liked) in ratings[user].items():
                surpluses[place].append(liked - usual[category])
            for haunt, share in _unit(haunts[user]).items():
                visitors[haunt].append((row, share))
        self._places = {place: row for row, place in enumerate(surpluses)}
        self._standings = np.array([*((sum(each), len(each)) for each in surpluses.values()), (0.0, 0)])
        self._visitors = {haunt: np.array(each).T for haunt, each in visitors.items()}

    def standing(self, places: Iterable[str]) -> Array:
        """Two rows, with a column for each place: its likes beyond its category's rate, and its ratings."""
        return self._standings[[self._places.get(place, -1) for place in places]].T

    def neighbours(self, user: str, haunts: Mapping[str, int]) -> Array:
        """The `tally` of those who ride where and when this user does, each weighted by how alike they ride."""
        alike = np.zeros(len(self._rows))
        for haunt, share in _unit(haunts).items():
            if haunt in self._visitors:
                rows, shares = self._visitors[haunt]
                alike[rows.astype(int)] += share * shares
        if user in self._rows:
            alike[self._rows[user]] = 0
        nearest = np.argsort(-alike)[:NEIGHBOURS]
        nearest = nearest[alike[nearest] >= ALIKE]
        return np.tensordot(alike[nearest], self._counts[nearest], 1)


def _unit(counts: Mapping[str, int]) -> dict[str, float]:
    length = math.hypot(*counts.values())
    return {key: count / length for key, count in counts.items()}
