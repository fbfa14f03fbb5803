"""The chain of strategies: from a user to the categories that they may like, and from those to one place."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from dimmi_bikes.geometry import Point, distance, distances
from dimmi_bikes.places import CATEGORIES, Place
from dimmi_bikes.recommender.crowd import Crowd
from dimmi_bikes.recommender.network import Array
from dimmi_bikes.recommender.profile import Profile, tally, vector

COLD, HOT = 0.02, 0.3
"""Softmax temperatures over chances of a like: to exploit, and to explore."""
EPSILON = 0.2
"""A new user's chance of the hot temperature. It falls with the root of their ratings."""
OWN_PRIOR, PLACE_PRIOR, NEIGHBOURS_PRIOR = 2, 6, 15
"""How many ratings a prior is worth, against a user's own, a place's, and those of the user's neighbours."""
STATED = 2
"""How many ratings a stated interest is worth."""
FEWEST_NEIGHBOURS_RATINGS = 10
CANDIDATES = 15
"""In each category: the best known, and then the nearest."""
FAME = 0.2
"""What the greatest fame adds to the score of a place that nobody has rated."""
DETOUR = 0.1 / 1000
"""What a metre out of the way takes from a place's score."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    place: Place
    strategy: str
    chance: float
    """That the user likes it, as the strategy estimates."""
    explored: bool


class Stops:
    """The places that could be suggested for a trip."""

    def __init__(self, places: Sequence[Place], start: Point, end: Point) -> None:
        self.places = places
        self.ids = [place.id for place in places]
        self.rows = {place: row for row, place in enumerate(self.ids)}
        self.categories = np.array([CATEGORIES.index(place.category) for place in places], int)
        self.fames = np.array([place.fame for place in places])
        lats, lons = [place.point.lat for place in places], [place.point.lon for place in places]
        self.detours = distances(start, lats, lons) + distances(end, lats, lons) - distance(start, end)


def by_model(user: str, profile: Profile, crowd: Crowd) -> Array | None:
    features = profile.features()
    return crowd.network.chances(vector(features)) if crowd.network and features else None


def by_feedback(user: str, profile: Profile, crowd: Crowd) -> Array | None:
    likes, rated = _own(profile)
    return _updated(crowd.rates, likes, rated, OWN_PRIOR) if likes.any() else None


def by_neighbours(user: str, profile: Profile, crowd: Crowd) -> Array | None:
    likes, rated = crowd.neighbours(user, profile.haunts)
    return (
        _updated(crowd.rates, likes, rated, NEIGHBOURS_PRIOR)
        if rated.sum() >= FEWEST_NEIGHBOURS_RATINGS
        else None
    )


def by_popularity(user: str, profile: Profile, crowd: Crowd) -> Array | None:
    return crowd.rates


STRATEGIES: dict[str, Callable[[str, Profile, Crowd], Array | None]] = {
    "model": by_model,
    "feedback": by_feedback,
    "neighbours": by_neighbours,
    "popular": by_popularity,
}
"""Each gives the chance of a like in every category, or None if it knows too little."""


def estimate(user: str, profile: Profile, crowd: Crowd) -> tuple[str, Array]:
    """The first strategy that knows enough, and its chances. What the user has said always corrects them."""
    estimates = ((name, strategy(user, profile, crowd)) for name, strategy in STRATEGIES.items())
    name, chances = next((name, chances) for name, chances in estimates if chances is not None)
    likes, rated = _own(profile)
    return name, chances if name == "feedback" else _updated(chances, likes, rated, OWN_PRIOR)


def suggest(user: str, profile: Profile, crowd: Crowd, stops: Stops, seed: int = 0) -> Suggestion | None:
    """One of the places that the user has not been shown. The same arguments give the same one."""
    strategy, chances = estimate(user, profile, crowd)
    dice = random.Random(f"{seed} {user} {profile.suggested}")
    explored = dice.random() < EPSILON / math.sqrt(1 + len(profile.ratings))
    place = choose(chances, profile, crowd, stops, HOT if explored else COLD, dice)
    if not place:
        return None
    return Suggestion(place, strategy, float(chances[CATEGORIES.index(place.category)]), explored)


def choose(
    chances: Array, profile: Profile, crowd: Crowd, stops: Stops, temperature: float, dice: random.Random
) -> Place | None:
    """Each category's best place stands for it, and a softmax draws the category."""
    # A place stands out from its category by its fame at first, and then by its own ratings.
    surplus, rated = crowd.standing(stops.ids)
    edges = (surplus + PLACE_PRIOR * FAME * stops.fames) / (rated + PLACE_PRIOR)
    scores = chances[stops.categories] + edges - DETOUR * stops.detours
    scores[[stops.rows[seen] for seen in (*profile.shown, *profile.ratings) if seen in stops.rows]] = -np.inf
    order = np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()]
    if not len(order):
        return None
    best = order[np.unique(stops.categories[order], return_index=True)[1]]
    weights = np.exp((scores[best] - scores[order[0]]) / temperature)
    return stops.places[int(dice.choices(best.tolist(), weights.tolist())[0])]


def _own(profile: Profile) -> Array:
    signs = np.array([profile.interests.get(category, 0) for category in CATEGORIES])
    counts: Array = tally(profile.ratings) + STATED * np.array([signs > 0, signs != 0])
    return counts


def _updated(prior: Array, likes: Array, rated: Array, weight: float) -> Array:
    """The mean of a beta posterior."""
    return (weight * prior + likes) / (weight + rated)
