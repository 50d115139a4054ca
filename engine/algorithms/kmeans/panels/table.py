"""The table of the centroids, with every feature."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.algorithms.kmeans.panels.picture import painted
from chalkstep.engine.algorithms.kmeans.selection import (
    KMoment,
    example_centroid,
    has_clusters,
    selected_centroid,
    shown_centroids,
)
from chalkstep.engine.algorithms.shared.figures import row_table
from chalkstep.engine.base.arithmetic import figure, sub
from chalkstep.engine.base.arrays import Ints
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.grid import ROW_HEIGHT, cell_centres, rows_that_fit, text_grid
from chalkstep.engine.scene.marks import Boxes, Labels, Mark, Points, Scene
from chalkstep.engine.scene.shapes import boxes_at

COLUMN, NAME, NUMBER, PAGER = 72, 112, 62, 24  # pixels
CAPTION = "Where each centroid is, in your units."


def clusters(moment: KMoment, view: View) -> Scene:
    known = moment.phase + 1 if moment.name == "draw" else moment.job.settings.k
    area = Rect(8, view.width - 8, view.height - 4, 4)
    if len(moment.job.data.names) > max(2, view.width // COLUMN - 3):
        return _by_feature(moment, view, area, known)
    count = min(known, rows_that_fit(area))
    header = ["centroid", *_titles(moment)]
    every = np.arange(len(header) - 1)
    rows = [[sub("μ", index + 1), *_cells(moment, index, every.tolist())] for index in range(count)]
    lit = [row for row in range(count) if row == _chosen(moment)]
    marks = row_table(header, rows, area, lit, "centroid", np.arange(count))
    names = cell_centres(marks)[len(header) :: len(header)]
    marks.append(painted(moment, Points(names - (21, 0), np.arange(count), 9.0)))
    caption = f"{CAPTION} Click a row to see its arithmetic."
    if count < known:
        caption += f" The first {count} of {known} are listed."
    return Scene(marks, view.pixels, caption=caption)


def _titles(moment: KMoment) -> list[str]:
    data = moment.job.data
    return [*data.names, "points", "moved" if data.scale.method == "none" else "moved (scaled)"]


def _cells(moment: KMoment, index: int, wanted: list[int]) -> list[str]:
    """What one centroid has under some of the titles."""
    state, place = moment.state, moment.job.data.scale.undo(shown_centroids(moment)[index])
    size = f"{(state.trace or state).assignment.counts[index]:,}" if has_clusters(moment) else "–"
    moved = figure(state.trace.moves[index], 3) if state.trace and moment.name == "move" else "–"
    return [figure(place[i]) if i < len(place) else (size, moved)[i - len(place)] for i in wanted]


def _chosen(moment: KMoment) -> int | None:
    return example_centroid(moment) if moment.name == "move" else selected_centroid(moment)


def _by_feature(moment: KMoment, view: View, area: Rect, known: int) -> Scene:
    """A row for each feature, in as many blocks and pages as that takes.

    The page is the last number of the selection, so that choosing a centroid does not turn it.
    """
    features = len(moment.job.data.names)
    order = [features, *range(features), features + 1]  # the number of points comes first
    across = int(np.clip((area.width - NAME) // NUMBER, 1, known))
    abreast = max(1, int(area.width // (NAME + across * NUMBER)))
    down = rows_that_fit(area)
    if across < known or len(order) > down * abreast:
        area = Rect(area.left, area.right, area.bottom - PAGER, area.top)
        down = rows_that_fit(area)
    blocks = [(c, row) for c in range(0, known, across) for row in range(0, len(order), down)]
    abreast = min(abreast, len(blocks))
    key = moment.selected("page") or (moment.selected("centroid") or ())[1:] or (0,)
    pages = -(-len(blocks) // abreast)
    page, width, marks = key[0] % pages, area.width / abreast, list[Mark]()
    pitch = min(ROW_HEIGHT, (area.bottom - area.top) / (min(down, len(order)) + 1))
    for slot, (first, top) in enumerate(blocks[page * abreast :][:abreast]):
        centroids, wanted = np.arange(first, min(first + across, known)), order[top : top + down]
        left = area.left + slot * width
        right = min(left + width - 6, left + 1.9 * NAME + 1.4 * NUMBER * across)
        room = Rect(left, right, area.top + pitch * (len(wanted) + 1), area.top)
        marks += _block(moment, room, centroids, wanted, page)
    if pages > 1:
        marks += _pager(view, page, pages)
    return Scene(marks, view.pixels, caption=f"{CAPTION} Click a column to see its arithmetic.")


def _block(
    moment: KMoment, room: Rect, centroids: Ints, wanted: list[int], page: int
) -> list[Mark]:
    start = room.right - len(centroids) * max(NUMBER, room.width / (len(centroids) + 2.6))
    rows = list(zip(*(_cells(moment, index, wanted) for index in centroids.tolist()), strict=True))
    chosen = np.flatnonzero(centroids == _chosen(moment)).tolist()
    lit = [(row, column) for column in chosen for row in range(len(rows))]
    header = [sub("μ", index + 1) for index in centroids.tolist()]
    head, cells, *rest = grid = text_grid(header, rows, replace(room, left=start), lit)
    names, numbers = np.split(cell_centres(grid), [len(header)])
    keys = np.column_stack([np.tile(centroids, len(rows)), np.full(len(numbers), page)])
    edge = np.column_stack([np.full(len(rows), start - 6), numbers[:: len(header), 1]])
    titles = _titles(moment)
    return [
        *(head, replace(cells, pick="centroid", keys=keys), *rest),
        Labels(edge, [titles[i] for i in wanted], align="right", room=start - room.left - 6),
        painted(moment, Points(names - (19, 0), centroids, 9.0)),
    ]


def _pager(view: View, page: int, pages: int) -> list[Mark]:
    middle = np.array([[view.width / 2, view.height - PAGER / 2 - 2]])
    ends = middle + np.array([[-72, 0], [72, 0]])
    turns = np.array([page - 1, page + 1]) % pages
    return [
        Boxes(boxes_at(ends, 36, 18), "muted", radius=6, pick="page", keys=turns),
        Labels(ends, ["←", "→"]),
        Labels(middle, [f"page {page + 1} of {pages}"], "muted"),
    ]
