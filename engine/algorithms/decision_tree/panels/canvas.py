"""The tree on the canvas: the cells of its leaves, and the cuts being tried."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.algorithms.decision_tree.attributes import columns_of
from chalkstep.engine.algorithms.decision_tree.selection import stage, subject_of
from chalkstep.engine.algorithms.decision_tree.training import TreeMoment
from chalkstep.engine.algorithms.shared.descent.classes import leaning
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.canvas import (
    GRID_CELLS,
    boundary_keys,
    canvas_scene,
    canvas_window,
    data_points,
    regions,
)
from chalkstep.engine.contract.labelling import pile_counts
from chalkstep.engine.data.plane import Plane
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.marks import Boxes, Key, Labels, Lines, Mark, Points, Scene

MOST_CELLS = 250  # a tree with more leaves is drawn from a grid of its answers
FINE_CELLS = 256 * 256
MOST_HALOS = 150
MOST_PILES = 20
PILE_DROP = 21  # pixels from a pile down to its label


class Slice:
    """The canvas as the tree sees it. A box is (low corner, high corner)."""

    def __init__(self, moment: TreeMoment, view: View) -> None:
        self.state, plane, data = moment.state, moment.plane, moment.job.data
        window = canvas_window(plane, view)
        window = window.resized(window.width * 1.1, window.height * 1.1)
        self.whole = np.array([[window.left, window.bottom], [window.right, window.top]])
        self.held = columns_of(self.state.attributes, data, plane.origin[None])[:, 0]
        # Cells are boxes only if each side of the canvas is an attribute of its own.
        names = [attribute.name for attribute in self.state.attributes]
        shown = [axis.title for axis in plane.axes if axis.title]
        self.side = {names.index(name): side for side, name in enumerate(shown) if name in names}
        self.mixed = plane.look != "slice"  # hidden categories are at their means
        self.boxed = plane.sliced and plane.shown is not None and len(self.side) == len(shown)

    def within(self, box: Floats, child: int) -> Floats | None:
        """The part of its parent's box that a child takes, if the slice passes through it."""
        nodes = self.state.tree.nodes
        (column, threshold), branch = self.state.test(nodes.parent[child]), nodes.branch[child]
        low, high = (threshold, np.inf) if branch else (-np.inf, threshold)
        if self.state.attributes[column].levels:
            if column not in self.side and self.mixed:
                return None  # the mean of a category is a mixture, which the parent shows
            low, high = branch - 0.5, branch + 0.5
        if column not in self.side:
            return box if low < self.held[column] <= high else None
        side, part = self.side[column], box.copy()
        part[:, side] = max(box[0, side], low), min(box[1, side], high)
        return part if part[0, side] < part[1, side] else None

    def boxes(self, done: int) -> dict[int, Floats]:
        """The box of every node in view."""
        boxes, parents = {0: self.whole}, self.state.tree.nodes.parent
        for child in range(1, self.state.tree.splits.made[done]):
            above = boxes.get(int(parents[child]))
            if above is not None and (box := self.within(above, child)) is not None:
                boxes[child] = box
        return boxes

    def box(self, node: int) -> Floats | None:
        box: Floats | None = self.whole
        for child in self.state.path(node)[1:]:
            box = None if box is None else self.within(box, child)
        return box

    def cuts(self, box: Floats, node: int, rank: int = 0) -> Floats:
        """The segments that a candidate would draw across a box."""
        column, threshold = self.state.test(node, rank)
        if column not in self.side:
            return np.empty((0, 2, 2))
        side, levels = self.side[column], self.state.attributes[column].levels
        at = np.arange(len(levels) - 1) + 0.5 if levels else np.array([threshold])
        at = at[(box[0, side] < at) & (at < box[1, side])]
        segments = np.repeat(box[None], len(at), axis=0)
        segments[:, :, side] = at[:, None]
        return segments


def draw_canvas(moment: TreeMoment, view: View) -> Scene:
    subject, piles = subject_of(moment), _stacks(moment)
    if piles:
        roomier = _with_room_for(piles, moment.plane, view)
        moment = replace(moment, find_plane=lambda: roomier)
    state, plane, data = moment.state, moment.plane, moment.job.data
    done, cut = subject.done, Slice(moment, view)
    threshold = moment.job.settings.threshold
    exact = cut.boxed and state.leaves(done) <= MOST_CELLS
    if exact:
        marks = _cells(moment, cut, done)
    else:
        cells = FINE_CELLS if view.fine else GRID_CELLS
        marks = regions(
            plane,
            view,
            lambda x: leaning(state.shares(data, done, x), threshold),
            data.styles,
            cells=cells,
        )
    legend = boundary_keys(plane, "split")
    settled = moment.focus is None and moment.name == "split" and state.status != "running"
    if (state.step or moment.focus) and not settled:
        legend.append(Key("this node", "accent", "line" if plane.sliced else "circle"))
        if cut.boxed and (box := cut.box(subject.node)) is not None:
            marks += _at_work(moment, cut, box)
        if (plane.hidden or not cut.boxed) and state.size(subject.node) <= MOST_HALOS:
            rows = state.rows(subject.node)
            marks.append(Points(plane.xy[rows], "accent", 18.0, "circle", opacity=0.25))
    wrong = None
    if done and len(data) <= 10 * MOST_CELLS:
        wrong = state.said(state.reached(state.columns, done), threshold) != data.labels
    marks.append(data_points(plane, ringed=wrong))
    marks += piles
    facts = [
        ("leaves", f"{state.leaves(done):,}"),
        ("depth", str(state.tree.nodes.depth[state.tree.splits.made[done] - 1])),
        ("wrong", f"{state.wrong(done, threshold):,} of {len(data):,}"),
    ]
    caption = "Each cell is a leaf; deeper colour is purer. Inspect a point to follow its path."
    if not plane.sliced:
        caption = "Inspect a point to follow its path."
    elif plane.hidden:
        caption = "Only splits on these two columns show. Inspect a point to follow its path."
    scene = canvas_scene(plane, marks, facts, legend, caption)
    return replace(scene, rough=not exact and not view.fine)


def _cells(moment: TreeMoment, cut: Slice, done: int) -> list[Mark]:
    state, styles, boxes = moment.state, moment.job.data.styles, cut.boxes(done)
    inner = sorted({int(state.tree.nodes.parent[node]) for node in boxes if node})
    leaves = np.array(sorted(boxes.keys() - inner), dtype=np.int64)
    counts = state.tree.nodes.counts[leaves]
    corners = np.array([boxes[leaf] for leaf in leaves]).reshape(-1, 2, 2)
    purity = counts.max(axis=1) / counts.sum(axis=1)
    inks = styles[state.said(leaves, moment.job.settings.threshold)]
    shades = np.digitize(purity, (0.65, 0.85, 1.0))
    marks: list[Mark] = [
        Boxes(corners[shades == shade], inks[shades == shade], 0, fill, radius=0)
        for shade, fill in enumerate((0.06, 0.11, 0.16, 0.22))
    ]
    if inner:
        lines = np.concatenate([cut.cuts(boxes[node], node) for node in inner])
        marks.append(Lines(lines, "text", 1.3))
    return marks


def _at_work(moment: TreeMoment, cut: Slice, box: Floats) -> list[Mark]:
    """The subject's cell, with the questions tried on it."""
    subject, now = subject_of(moment), stage(moment)
    marks: list[Mark] = [Boxes(box[None], "accent", 2.0, radius=0)]
    if now in ("remainder", "gain"):
        ranks = [rank for rank in moment.state.candidates(subject.node) if rank != subject.rank]
        marks += [Lines(cut.cuts(box, subject.node, r), "muted", 1.3, dashed=True) for r in ranks]
    if now not in ("leaf", "impurity"):
        lines = cut.cuts(box, subject.node, subject.rank)
        marks.append(Lines(lines, "accent", 2.5, dashed=now != "split" or subject.rank > 0))
    return marks


def _stacks(moment: TreeMoment) -> list[Labels | Points]:
    """On two category axes the points hide each other, so say what each pile holds."""
    data, xy = moment.job.data, moment.plane.xy
    if len(moment.plane.lookups) < 2 or not moment.plane.sliced:
        return []
    height = int(xy[:, 1].max()) + 1
    places, pile = np.unique((xy @ (height, 1)).astype(np.int64), return_inverse=True)
    if len(places) > MOST_PILES:
        return []
    return pile_counts(data, np.column_stack(np.divmod(places, height)) * 1.0, pile, PILE_DROP)


def _with_room_for(piles: list[Labels | Points], plane: Plane, view: View) -> Plane:
    """A margin that is a share of the canvas is too small for the labels if the canvas is."""
    bounds, (low, high) = plane.bounds, (piles[0].xy.min(axis=0), piles[0].xy.max(axis=0))
    letters = max(len(text) for mark in piles if isinstance(mark, Labels) for text in mark.texts)
    half = 3 * letters + max(abs(mark.offset[0]) for mark in piles) + 2
    side, below = min(half / view.width, 0.3), min((PILE_DROP + 12) / view.height, 0.4)
    across = (high[0] - low[0]) * side / (1 - 2 * side)
    down = (bounds.top - low[1]) * below / (1 - below)
    left, right = min(bounds.left, low[0] - across), max(bounds.right, high[0] + across)
    return replace(plane, bounds=Rect(left, right, min(bounds.bottom, low[1] - down), bounds.top))
