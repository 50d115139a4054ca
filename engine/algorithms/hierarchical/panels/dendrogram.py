"""The dendrogram, with its cut."""

import math

import numpy as np

from chalkstep.engine.algorithms.hierarchical.selection import (
    HMoment,
    merged_so_far,
    node_name,
    point_inks,
    shown_merge,
)
from chalkstep.engine.algorithms.hierarchical.training import Tree
from chalkstep.engine.algorithms.shared.figures import segments_of
from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.contract.canvas import spotlight
from chalkstep.engine.scene.geometry import Axis, Rect, View
from chalkstep.engine.scene.marks import Key, Labels, Lines, Mark, Points, Scene

MOST_BARS = 400
MOST_TIERS = 3  # of long names, under the leaves
LEAF_PIXELS = 18  # the room that a leaf needs for its number


def dendrogram(moment: HMoment, view: View) -> Scene:
    tree = moment.state
    top = float(tree.heights.max()) or 1.0
    high, reached = top, tree.heights[: tree.points + tree.step].max()
    if tree.points > MOST_BARS and reached:  # most merges of a big tree are far below its top
        high /= 4.0 ** np.floor(np.log2(top / reached) / 2)
    named = tree.points * LEAF_PIXELS <= view.width
    names = tuple(node_name(moment, row) for row in tree.layout.order) if named else ("",)
    leaf = view.width / tree.points
    tiers = min(math.ceil(6.5 * max(map(len, names)) / leaf), MOST_TIERS)
    depth, sides = (0.06, 0.0) if tiers <= 1 else ((14 + 15 * tiers) * 1.4 / view.height, 0.5)
    edge = tree.points / 50 + sides
    bounds = Rect(-0.5 - edge, tree.points - 0.5 + edge, -depth * high, 1.15 * high)
    window = view.fit(bounds)
    merges, complete = _in_view(tree, merged_so_far(moment), window)
    brackets = _brackets(tree, merges, 0 if complete else merges[0])
    below = merges < tree.cut(moment.job.settings.clusters)
    colours = point_inks(moment)
    inks = np.where(below, colours[tree.layout.order[tree.layout.first[tree.points + merges]]], -1)
    width = 1.8 if len(merges) <= 60 else 1.0
    keys = np.repeat(merges, 3)
    marks: list[Mark] = [
        Lines(brackets.reshape(-1, 2, 2), np.repeat(inks, 3), width, pick="merge", keys=keys)
    ]
    if (merge := shown_merge(moment)) is not None:
        pending = merge == merged_so_far(moment)
        marks.append(Lines(_brackets(tree, np.array([merge]), 0)[0], "accent", 2.6, dashed=pending))
    legend = []
    if (inverted := tree.inverted(merges)).any():
        marks.append(Lines(brackets[inverted, 1], "warning", width + 1))
        legend.append(Key("inversion", "warning"))
    marks += _leaves(moment, colours, window, view) + _cut(moment, window, top)
    caption = "Each bar is a merge, at the height of its distance. Click one, or drag the cut."
    if not complete:
        caption = f"The top {MOST_BARS} merges; zoom in for more. Click one, or drag the cut."
    if tiers > 1:  # the names are too long for the axis
        marks += _staggered(names, tiers, leaf)
        names = ("",) * len(names)
    axes = Axis("point" if named else "points", names), Axis("distance")
    return Scene(marks, bounds, axes, caption=caption, legend=legend)


def _staggered(names: tuple[str, ...], tiers: int, leaf: float) -> list[Mark]:
    xy = np.column_stack([np.arange(len(names), dtype=np.float64), np.zeros(len(names))])
    return [
        Labels(
            xy[i::tiers], names[i::tiers], size=11, offset=(0, 14 + 13 * i), room=tiers * leaf - 8
        )
        for i in range(tiers)
    ]


def _in_view(tree: Tree, merged: int, window: Rect) -> tuple[Ints, bool]:
    """The latest merges with leaves in the window, and whether that is all of them."""
    nodes = slice(tree.points, tree.points + merged)
    first = tree.layout.first[nodes]
    seen = (first <= window.right) & (first + tree.layout.sizes[nodes] >= window.left)
    merges = np.flatnonzero(seen)
    return merges[-MOST_BARS:], len(merges) <= MOST_BARS


def _brackets(tree: Tree, merges: Ints, earliest: int) -> Floats:
    """A stem, a bar and a stem for each merge: (merges, 3, 2 ends, 2).

    A child made before the `earliest` merge drawn has its stem run down to zero.
    """
    children = tree.layout.children[merges]
    corners = np.empty((len(merges), 4, 2))
    corners[:, :, 0] = tree.layout.across[children[:, [0, 0, 1, 1]]]
    corners[:, :, 1] = tree.merges[merges, 2:3]
    corners[:, [0, 3], 1] = np.where(children < tree.points + earliest, 0, tree.heights[children])
    return segments_of(corners).reshape(-1, 3, 2, 2)


def _leaves(moment: HMoment, colours: Ints, window: Rect, view: View) -> list[Mark]:
    tree = moment.state
    first = int(np.clip(window.left, 0, tree.points))
    last = int(np.clip(window.right + 1, 0, tree.points))
    rows = tree.layout.order[first : last : max(1, (last - first) // view.width)]
    xy = np.column_stack([tree.layout.across[rows], np.zeros(len(rows))])
    size = float(np.clip(view.width / window.width - 2, 3, 9))
    ids = moment.job.data.ids[rows]
    marks: list[Mark] = [Points(xy, colours[rows], size, pick="point", keys=ids)]
    if moment.point is not None:
        marks.append(spotlight(np.array([tree.layout.across[moment.point], 0.0])))
    return marks


def _cut(moment: HMoment, window: Rect, top: float) -> list[Mark]:
    """A line midway between the highest merge that the cut keeps and the next."""
    tree = moment.state
    kept = tree.cut(moment.job.settings.clusters)
    low = tree.heights[: tree.points + kept].max()
    high = max(low, tree.merges[kept, 2]) if kept < len(tree.merges) else 1.1 * top
    ends = np.array([[window.left, (low + high) / 2], [window.right, (low + high) / 2]])
    text = f"cut: {counted(tree.points - kept, 'cluster')}"
    return [
        Lines(ends[None], "text", 1.4, dashed=True, pick="cut", drag=True),
        Labels(ends[1:], [text], size=11, align="right", offset=(-4, -10), backed=True),
    ]
