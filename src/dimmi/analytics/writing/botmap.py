"""Lay a space of bots out on a plane, with room for each name."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from dimmi.analytics.fleet.spaces import Space
from dimmi.pages import shortened

WIDE, NARROW = 920, 340
LETTER_WIDTH, LINE_HEIGHT = 7.0, 18
NAME_LETTERS = 24
CROWD, NAMED = 60, 30
"""A larger fleet has smaller dots, and names only the busiest bots of its clusters: this many at most."""
FEW = 12
"""Up to here a flat projection is faithful enough, and t-SNE has too few neighbours to work with."""


@dataclass(frozen=True, slots=True)
class Dot:
    bot: str
    x: float
    y: float
    radius: float
    label: str


@dataclass(frozen=True, slots=True)
class Map:
    width: int
    height: int
    dots: tuple[Dot, ...]
    links: tuple[tuple[Dot, Dot], ...]
    """From each bot to its nearest, which a flat picture cannot always put beside it."""


def draw_maps(space: Space, volumes: Mapping[str, int]) -> dict[str, Map]:
    """The same map for a wide screen, and on its side for a narrow one."""
    bots, points = space.bots, _project(space)
    sizes = np.array([volumes.get(bot, 0) for bot in bots])
    return {
        "wide": _draw(space, sizes, points, WIDE, min(200 + 16 * len(bots), 400 + 5 * len(bots), 720)),
        "narrow": _draw(space, sizes, points[:, ::-1], NARROW, min(200 + 20 * len(bots), 1400)),
    }


def _draw(space: Space, volumes: Any, points: Any, width: int, height: int) -> Map:
    bots = space.bots
    least, more = (4, 12) if len(bots) <= FEW else (4, 6) if len(bots) <= CROWD else (3, 3)
    radii = least + more * np.sqrt(volumes / volumes.max())
    named = np.argsort(-volumes, kind="stable")
    if len(bots) > CROWD:
        named = named[np.unique(np.array(space.clusters)[named], return_index=True)[1]][:NAMED]
    labels = [shortened(bot, NAME_LETTERS) if index in named else "" for index, bot in enumerate(bots)]
    # Half the width and height of each dot with its name below.
    halves = np.array(
        [
            (max(radius, len(label) * LETTER_WIDTH / 2) + 4, radius + 2 + bool(label) * LINE_HEIGHT / 2)
            for radius, label in zip(radii, labels, strict=True)
        ]
    )
    size = np.array([width, height])
    margin = np.array([width / (5 if len(bots) <= FEW else 12), 44])
    centres = _spread(margin + points * (size - 2 * margin), halves, size)
    dots = {
        bot: Dot(bot, round(x, 1), round(y - bool(label) * LINE_HEIGHT / 2, 1), round(radius, 1), label)
        for bot, (x, y), radius, label in zip(bots, centres.tolist(), radii.tolist(), labels, strict=True)
    }
    links = tuple((dot, dots[space.neighbours(dot.bot, 1)[0].bot]) for dot in dots.values())
    return Map(width, height, tuple(dots.values()), links)


def _project(space: Space) -> Any:
    """Each bot's place in the unit square."""
    left, strengths, _ = np.linalg.svd(space.vectors - space.vectors.mean(axis=0), full_matrices=False)
    points = (left * strengths)[:, :2]
    if len(points) > FEW:
        from sklearn.manifold import TSNE

        tsne = TSNE(perplexity=min(30, len(points) / 4), init=points * 1e-4, random_state=0, n_jobs=1)
        with threadpool_limits(1):  # On a busy machine its threads spin for far longer than they work.
            points = tsne.fit_transform(space.vectors)
    # An axis with no real spread, such as the second of two bots, is not stretched to fill the frame.
    span = np.maximum(np.ptp(points, axis=0), np.ptp(points, axis=0).max() / 4 + 1e-9)
    return 0.5 + (points - (points.min(axis=0) + points.max(axis=0)) / 2) / span


def _spread(centres: Any, halves: Any, size: Any) -> Any:
    """Nudge overlapping boxes apart, each pair along the axis where they overlap least."""
    from scipy.spatial import KDTree

    for _ in range(200):
        first, second = KDTree(centres / halves.max(axis=0)).query_pairs(2, p=np.inf, output_type="ndarray").T
        apart = centres[first] - centres[second] + 1e-6
        overlap = np.maximum(halves[first] + halves[second] - np.abs(apart), 0)
        push = np.sign(apart) * overlap * (overlap == overlap.min(axis=1, keepdims=True))
        if np.abs(push).max(initial=0) < 0.5:
            break
        moves = np.zeros_like(centres)
        np.add.at(moves, np.concatenate([first, second]), np.concatenate([push, -push]))
        centres = np.clip(centres + 0.4 * moves, halves + 4, size - halves - 4)
    return centres
