"""The table of neighbours with their vote, and the curse of dimensionality."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from engine.algorithms.knn.query import Query, query_of
from engine.algorithms.knn.votes import KnnMoment
from engine.arithmetic import figure
from engine.arrays import Floats, frozen
from engine.data.prepare import Data
from engine.scene.geometry import Axis, Rect, View
from engine.scene.grid import rows_that_fit, text_grid
from engine.scene.marks import Boxes, Curve, Key, Labels, Lines, Mark, Scene

DIMENSIONS = 2 ** np.arange(10)
CUBE_POINTS, CUBE_QUERIES = 200, 20
BAR_PITCH = 38


def draw_table(moment: KnnMoment, view: View) -> Scene:
    data, query = moment.job.data, query_of(moment)
    classes, k = data.task == "classification", len(query.rows)
    area = Rect(6, view.width * (0.66 if classes else 1) - 6, view.height - 2, 2)
    ranks = list(range(k))
    if k > (room := rows_that_fit(area)):
        ranks = [*ranks[: room - 1], k - 1]
    rows = [
        [
            f"{rank + 1:,}",
            str(data.ids[row]),
            figure(query.distances[rank]),
            data.classes[data.labels[row]] if classes else figure(data.y[row, 0]),
        ]
        for rank, row in zip(ranks, query.rows[ranks], strict=True)
    ]
    chosen = moment.selected("neighbour")
    lit = [(i, c) for i, rank in enumerate(ranks) if chosen == (rank,) for c in range(4)]
    header = ["rank", "point", "distance", "class" if classes else data.target_names[0]]
    marks = text_grid(header, rows, area, lit, "neighbour")
    marks[1] = replace(marks[1], keys=np.repeat(ranks, 4))
    if classes and moment.name in ("vote", "ask"):
        marks += _tally(data, query, Rect(area.right + 14, view.width - 8, view.height, 2))
    skipped = f" The {k - len(ranks):,} before the last are not listed." if k > room else ""
    caption = f"The points nearest to {query.name}.{skipped} Click a row for its arithmetic."
    return Scene(marks, view.pixels, caption=caption)


def _tally(data: Data, query: Query, area: Rect) -> list[Mark]:
    """A bar for each class's votes."""
    room = max(1, int(area.bottom - 24) // BAR_PITCH)
    shown = np.sort(np.argsort(-query.answer, kind="stable")[:room])
    left = np.column_stack([np.full(len(shown), area.left), 36 + BAR_PITCH * np.arange(len(shown))])
    corner, votes = left + np.array([0, 10]), query.votes[shown]
    lengths = np.column_stack([query.answer[shown] * area.width, np.full(len(shown), 10)])
    track = np.stack([corner, corner + np.array([area.width, 10])], axis=1)
    bars = np.stack([corner, corner + lengths], axis=1)
    return [
        Labels(np.array([[area.left, 12.0]]), ["votes"], align="left", bold=True),
        Labels(left, [data.classes[c] for c in shown], align="left", room=area.width - 30),
        Labels(left + np.array([area.width, 0]), [f"{v:,}" for v in votes], align="right"),
        Boxes(track, "faint", width=0, fill=0.4),
        Boxes(bars[votes > 0], data.styles[shown][votes > 0], width=0, fill=1.0),
    ]


@lru_cache(maxsize=4)
def contrast(distance: str, seed: int) -> Floats:
    """The nearest and farthest of random points in a cube, over the mean distance: (2, sizes)."""
    rng = np.random.default_rng(seed)
    points, ratios = rng.random((CUBE_POINTS, DIMENSIONS[-1])), []
    power = 2 if distance == "euclidean" else 1
    for query in rng.random((CUBE_QUERIES, DIMENSIONS[-1])):
        sums = (np.abs(points - query) ** power).cumsum(axis=1)[:, DIMENSIONS - 1]
        distances = sums ** (1 / power)
        ratios.append(np.stack([distances.min(axis=0), distances.max(axis=0)]) / distances.mean(0))
    means: Floats = np.mean(ratios, axis=0)
    return frozen(means)


def draw_curse(moment: KnnMoment, view: View) -> Scene:
    ratios = contrast(moment.job.settings.distance, moment.job.seed)
    xs, width = np.arange(len(DIMENSIONS), dtype=float), len(moment.job.data.names)
    nearest, farthest = (np.column_stack([xs, ratio]) for ratio in ratios)
    here = min(float(np.log2(width)), xs[-1])
    marks: list[Mark] = [
        Curve(np.vstack([nearest, farthest[::-1]]), "muted", 0, fill=0.1),
        Curve(nearest, "accent"),
        Curve(farthest, "warning"),
    ]
    if width <= DIMENSIONS[-1]:
        top = np.array([[here, 2.35]])
        marks += [
            Lines(np.array([[[here, 0], [here, 2.2]]]), "muted", dashed=True),
            Labels(top, ["your data"], "muted", 11, "left" if here < 5 else "right"),
        ]
    return Scene(
        marks,
        Rect(-0.3, xs[-1] + 0.4, 0, 2.5),
        (Axis("dimensions", tuple(map(str, DIMENSIONS))), Axis("distance ÷ mean")),
        caption=f"The curse of dimensionality: among {CUBE_POINTS} random points in a cube, the "
        "nearest becomes almost as far away as the farthest.",
        legend=[Key("farthest", "warning"), Key("nearest", "accent")],
    )
