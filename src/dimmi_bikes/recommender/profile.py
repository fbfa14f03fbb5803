"""What is known of one user's taste, and the features that the network reads from it."""

import math
from collections import Counter
from datetime import datetime
from typing import Any

import numpy as np
from pydantic import BaseModel

from dimmi_bikes.geometry import METRES_PER_DEGREE, Point
from dimmi_bikes.places import CATEGORIES
from dimmi_bikes.recommender.network import Array

QUESTIONS = {
    "purpose": ("work", "study", "errands", "leisure"),
    "company": ("alone", "friends", "family"),
    "home": ("local", "visitor"),
}
"""The bootstrap questions, and their answers."""
TRAITS = ("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism")
ITEMS = 2 * len(TRAITS)
"""The questionnaire has a statement for each trait, and then one against each."""
TIMES = ("morning", "midday", "evening", "night", "weekend")
KEPT = 64
"""So many of the latest ratings, suggestions and haunts."""


class Profile(BaseModel):
    """Kept as JSON in the user's memory."""

    off: bool = False
    answers: dict[str, str] = {}
    """To `QUESTIONS`. One that was asked and passed by is "", and is not asked again."""
    quiz: list[int] = []
    """From 1 (disagree) to 5 (agree), so far."""
    interests: dict[str, int] = {}
    ratings: dict[str, tuple[str, float]] = {}
    """By place: its category, and how well it was liked, from 0 to 1."""
    shown: list[str] = []
    suggested: int = 0
    quiet: int = 0
    """Trips to let pass before the next suggestion."""
    times: dict[str, int] = {}
    haunts: dict[str, int] = {}

    def traits(self) -> dict[str, float]:
        """Each from -1 to 1, once the questionnaire is complete."""
        pairs = zip(TRAITS, self.quiz, self.quiz[len(TRAITS) :], strict=False)
        return {trait: (pro - con) / 4 for trait, pro, con in pairs} if len(self.quiz) == ITEMS else {}

    def features(self) -> dict[str, float]:
        """Those of `FEATURES` that are known. Habits count for more as trips add up."""
        trips = sum(self.times.values())
        return (
            {answer: 1.0 for answer in self.answers.values() if answer}
            | {time: round(count / (trips + 2), 2) for time, count in self.times.items()}
            | self.traits()
            | self.interests
        )

    def ride(self, start: Point, end: Point, when: datetime) -> list[str]:
        """Note a trip, and give its haunts: the squares of 400 m and 1,600 m at its ends, at this time."""
        time = "weekend" if when.weekday() > 4 else TIMES[min((when.hour - 5) % 24 // 5, 3)]
        haunts = [f"{time} {_square(point, side)}" for point in (start, end) for side in (400, 1600)]
        self.times[time] = self.times.get(time, 0) + 1
        self.haunts = dict((Counter(haunts) + Counter(self.haunts)).most_common(KEPT))
        return haunts

    def show(self, place: str) -> None:
        self.shown, self.suggested = [*self.shown, place][-KEPT:], self.suggested + 1

    def rate(self, place: str, category: str, liked: float) -> dict[str, Any]:
        """Note a rating, and give it as the crowd learns from it."""
        self.ratings = dict([*self.ratings.items(), (place, (category, liked))][-KEPT:])
        return {"place": place, "category": category, "liked": liked, "features": self.features()}


FEATURES = (*(answer for each in QUESTIONS.values() for answer in each), *TIMES, *TRAITS, *CATEGORIES)


def vector(features: dict[str, float]) -> Array:
    return np.array([features.get(name, 0.0) for name in FEATURES])


def tally(ratings: dict[str, tuple[str, float]]) -> Array:
    """Two rows: the likes in each category, and the ratings."""
    likes, rated = dict.fromkeys(CATEGORIES, 0.0), dict.fromkeys(CATEGORIES, 0.0)
    for category, liked in ratings.values():
        likes[category] += liked
        rated[category] += 1
    return np.array([list(likes.values()), list(rated.values())])


def _square(point: Point, side: int) -> str:
    across = point.lon * math.cos(math.radians(round(point.lat)))
    return f"{side} {point.lat * METRES_PER_DEGREE // side:.0f} {across * METRES_PER_DEGREE // side:.0f}"
