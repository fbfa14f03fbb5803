"""Lay a space of bots out on a plane, with room for each name."""

import re
import threading
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np
from rich.cells import cell_len
from threadpoolctl import threadpool_limits

from dimmi.analytics.fleet.spaces import Space
from dimmi.pages import shortened

WIDE, NARROW = 920, 340
FONT_SIZE = 10.5
"""At which Matplotlib's font is as wide as the page's."""
NAME_LETTERS = 24
UNMEASURED = re.compile(r"[^ -~]|\$")
"""Letters that Matplotlib's font may lack, and the sign that would start a formula."""
ANCHORS = {"left": "start", "center": "middle", "right": "end"}
CROWD, NAMED = 60, 30
"""A larger fleet has smaller dots, and names only the busiest bots of its clusters: this many at most."""
FEW = 12
"""Up to here a flat projection is faithful enough, and t-SNE has too few neighbours to work with."""

_PLACING = threading.Lock()
"""Two threads that each set stdout aside would put back the wrong one."""


@dataclass(frozen=True, slots=True)
class Label:
    text: str
    x: float
    y: float
    anchor: str
    leader: str
    """An SVG path to its dot, where it found no room beside it."""


@dataclass(frozen=True, slots=True)
class Dot:
    bot: str
    x: float
    y: float
    radius: float
    label: Label | None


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
    least, more = (4, 12) if len(bots) <= FEW else (4, 5) if len(bots) <= CROWD else (3, 3)
    # Where all bots are named, near ones stand in columns with room for names between.
    across = 16 if len(bots) > CROWD else 166 if len(bots) > FEW and width == NARROW else 72
    radii = least + more * np.sqrt(volumes / volumes.max())
    named = np.argsort(-volumes, kind="stable")
    if len(bots) > CROWD:
        named = named[np.unique(np.array(space.clusters)[named], return_index=True)[1]][:NAMED]
    size = np.array([width, height])
    margin = np.array([width / (5 if len(bots) <= FEW else 12), 44])
    centres = _apart(margin + points * (size - 2 * margin), size, across, 2 * (least + more) + 4)
    labels = _labels({index: shortened(bots[index], NAME_LETTERS) for index in named}, centres, radii, size)
    places = np.column_stack([centres, radii]).round(1).tolist()
    dots = {bots[n]: Dot(bots[n], x, y, radius, labels.get(n)) for n, (x, y, radius) in enumerate(places)}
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


def _apart(centres: Any, size: Any, across: float, down: float) -> Any:
    """Each dot takes its own place on a grid, as near as can be, so that a bot does not hide its copy."""
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    grid = np.mgrid[down : size[0] - down : across, down : size[1] - down : down].reshape(2, -1).T
    if len(grid) < len(centres):
        return centres
    # Dots in a column leave room for names beside them.
    costs = cdist(centres, grid, "sqeuclidean", w=[6, 1])
    return grid[linear_sum_assignment(costs)[1]]


def _labels(names: Mapping[int, str], centres: Any, radii: Any, size: Any) -> dict[int, Label]:
    """Textalloc serves the names in order, and leaves out one for which there is no room."""
    from matplotlib.figure import Figure
    from textalloc import allocate

    axes = Figure(size / 72, dpi=72).add_axes((0, 0, 1, 1), xlim=(0, size[0]), ylim=(0, size[1]))
    axes.set_axis_off()
    named, (across, up) = list(names), (centres * [1, -1] + [0, size[1]]).T
    with _PLACING, redirect_stdout(None):  # It prints a remark when no name has room.
        placed: Any = allocate(
            axes,
            across[named],
            up[named],
            [UNMEASURED.sub(lambda found: "n" * cell_len(found[0]), name) for name in names.values()],
            x_scatter=across,
            y_scatter=up,
            scatter_sizes=radii,
            text_scatter_sizes=radii[named],
            textsize=FONT_SIZE,
            margin=2 / size[0],
            min_distance=4 / size[0],
            max_distance=120 / size[0],
            direction=["east", "west", "south", "north"],
            nbr_candidates=600,
            draw_lines=False,
            draw_all=False,
        )
    labels = {}
    for index, line, text in zip(named, *placed[1:3], strict=True):
        if text and line:
            (x, y), (x0, x1), (y0, y1) = text.get_position(), line[0], size[1] - np.array(line[1])
            far = np.hypot(x1 - x0, y1 - y0) > radii[index] + 5
            leader = f"M{x0:.0f} {y0:.0f}L{x1:.0f} {y1:.0f}" if far else ""
            labels[index] = Label(
                names[index], round(x), round(size[1] - y - 2), ANCHORS[text.get_ha()], leader
            )
    return labels
