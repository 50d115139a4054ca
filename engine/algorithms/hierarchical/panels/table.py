"""The table of distances between clusters or, while that is too big, the latest merges."""

import numpy as np

from chalkstep.engine.algorithms.hierarchical.distances import affordable, distance_table
from chalkstep.engine.algorithms.hierarchical.selection import (
    HMoment,
    merged_so_far,
    node_name,
    shown_merge,
)
from chalkstep.engine.algorithms.hierarchical.settings import BY_CENTRES
from chalkstep.engine.algorithms.shared.figures import row_table
from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.grid import rows_that_fit, text_grid
from chalkstep.engine.scene.marks import Scene

COLUMN_PIXELS = 38


def table(moment: HMoment, view: View) -> Scene:
    tree, area = moment.state, Rect(6, view.width - 6, view.height - 2, 2)
    # A selected merge is shown with the table that it was chosen from.
    merge = shown_merge(moment)
    chosen = merge is not None and (moment.name == "find" or moment.selected("merge") == (merge,))
    merged = merge if merge is not None and chosen else merged_so_far(moment)
    room = min(rows_that_fit(area), int(area.width / COLUMN_PIXELS) - 1)
    by_centres = moment.job.settings.linkage in BY_CENTRES
    if not affordable(moment, tree.points if by_centres else tree.points**2):
        return _latest_merges(moment, view, area, "There are too many points for a distance table.")
    if tree.points - merged > room:
        return _latest_merges(moment, view, area, f"The table appears once {room} clusters remain.")

    nodes = np.unique(tree.holders(merged))
    names = [node_name(moment, node) for node in nodes]
    distances = distance_table(moment, nodes).tolist()
    rows = [
        [name, *(figure(d, 3) for d in distances[row][:row]), "0", *[""] * (len(names) - row - 1)]
        for row, name in enumerate(names)
    ]
    lit: list[tuple[int, int]] = []
    caption = "The distance between every two clusters. The smallest becomes the next merge."
    if chosen:
        column, row = np.searchsorted(nodes, tree.layout.children[merged]).tolist()
        lit = [(row, column + 1)]
    elif merged:
        lit = [(len(nodes) - 1, column) for column in range(len(nodes) + 1)]
        caption = f"The two merged clusters have left the table, and {names[-1]} has a new row."
    return Scene(text_grid(["", *names], rows, area, lit), view.pixels, caption=caption)


def _latest_merges(moment: HMoment, view: View, area: Rect, why: str) -> Scene:
    tree = moment.state
    merges = range(max(0, tree.step - rows_that_fit(area)), tree.step)
    rows = [
        [
            node_name(moment, tree.points + merge),
            " + ".join(node_name(moment, node) for node in tree.layout.children[merge]),
            figure(tree.merges[merge, 2]),
            f"{tree.layout.sizes[tree.points + merge]:,}",
        ]
        for merge in merges
    ]
    header, shown = ["cluster", "joins", "distance", "points"], shown_merge(moment)
    lit = [line for line, merge in enumerate(merges) if merge == shown]
    marks = row_table(header, rows or [["–"] * 4], area, lit)
    return Scene(marks, view.pixels, caption=f"{why} These are the latest merges.")
