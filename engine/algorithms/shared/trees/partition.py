"""A tree on the canvas: the cells of its leaves, or for a numeric target, its staircase."""

import numpy as np

from chalkstep.engine.algorithms.shared.figures import fit_marks
from chalkstep.engine.algorithms.shared.trees.attributes import columns_of
from chalkstep.engine.algorithms.shared.trees.shown import ShownTree
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.canvas import GRID_CELLS, canvas_window, regions
from chalkstep.engine.data.plane import Plane
from chalkstep.engine.data.viewpoint import Model
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Boxes, Curve, Ink, Lines, Mark

MOST_CELLS = 250  # a tree with more leaves is drawn from a grid of its answers
# The most cells in a boundary's grid, and the most cells × trees, by whether the view is fine.
CELLS = {False: GRID_CELLS, True: 256 * 256}
WORK = {False: 400_000, True: 7_000_000}
FEWEST_CELLS = 400

# A box as the (low, high) along each side. One box at a time, lists are far quicker than arrays.
Spans = list[list[float]]


def ensemble_regions(plane: Plane, view: View, scores: Model, trees: int) -> list[Mark]:
    """`regions` for the vote of so many trees. They are rough unless the view is fine."""
    cells = min(CELLS[view.fine], max(FEWEST_CELLS, WORK[view.fine] // max(1, trees)))
    # The earlier class wins a tie, so that a tied patch has one border and not two.
    handicap = 1e-9 * np.arange(len(plane.data.classes))
    return regions(plane, view, lambda x: scores(x) - handicap, plane.data.styles, cells=cells)


class Slice:
    """The canvas as a tree sees it. A box is (low corner, high corner).

    `marks` suits any plane. The rest is true only if it is `boxed`, and quick only if `exact`.
    """

    def __init__(self, shown: ShownTree, plane: Plane, view: View) -> None:
        self.shown, self.plane, self.view = shown, plane, view
        window = canvas_window(plane, view)
        window = window.resized(window.width * 1.1, window.height * 1.1)
        self.whole = np.array([[window.left, window.bottom], [window.right, window.top]])
        self.held = columns_of(shown.attributes, shown.data, plane.origin[None])[:, 0]
        # Cells are boxes only if each side of the canvas is an attribute of its own.
        names = [attribute.name for attribute in shown.attributes]
        axes = plane.axes[:1] if shown.data.task == "regression" else plane.axes
        sides = [axis.title for axis in axes if axis.title]
        self.side = {names.index(name): side for side, name in enumerate(sides) if name in names}
        self.mixed = plane.look != "slice"  # hidden categories are at their means
        self.boxed = plane.sliced and plane.shown is not None and len(self.side) == len(sides)
        self.exact = self.boxed and shown.leaves <= MOST_CELLS
        self.rough = not (self.exact or shown.numeric or view.fine)  # for `Scene.rough`

    def marks(self) -> list[Mark]:
        """The tree's answers: its own cells or steps, or else as any model is drawn."""
        shown, plane, view = self.shown, self.plane, self.view
        if shown.numeric:
            return [self.staircase()] if self.exact else fit_marks(plane, view, shown.predict)
        return self.cells() if self.exact else ensemble_regions(plane, view, shown.predict, 1)

    def outline(self, node: int) -> Boxes:
        """Round a node's cell, or its stretch of a staircase."""
        if self.shown.numeric:
            return Boxes(self.boxes(node), "text", 1.0, 0.05, radius=0)
        return Boxes(self.boxes(node), "accent", 2.0, radius=0)

    def boxes(self, node: int) -> Floats:
        """Where a node lies; there are none if it is out of view."""
        spans = _spans(self.whole[None])
        for child in self.shown.tree.path(node)[1:]:
            spans = self._within(spans, child)
        return _corners(spans)

    def cuts(self, boxes: Floats, node: int, rank: int = 0) -> Floats:
        """The segments that a candidate would draw across a node's boxes."""
        return _corners(self._cuts(_spans(boxes), node, rank))

    def layout(self) -> tuple[Floats, list[int], Floats]:
        """The boxes that fill the canvas, the node that answers in each, and the cuts between."""
        placed, parents = {0: _spans(self.whole[None])}, self.shown.tree.nodes.parent.tolist()
        for child in range(1, self.shown.made):
            above = placed.get(parents[child])
            if above and (boxes := self._within(above, child)):
                placed[child] = boxes
        inner = sorted({parents[node] for node in placed if node})
        leaves = sorted(placed.keys() - inner)
        lines = [line for node in inner for line in self._cuts(placed[node], node)]
        owners = [leaf for leaf in leaves for _ in placed[leaf]]
        return _corners([box for leaf in leaves for box in placed[leaf]]), owners, _corners(lines)

    def _within(self, boxes: list[Spans], child: int) -> list[Spans]:
        """The parts of its parent's boxes that a child takes. A set of categories takes several."""
        tree = self.shown.tree
        (column, threshold), branch = tree.test(tree.nodes.parent[child]), tree.nodes.branch[child]
        attribute = self.shown.attributes[column]
        if column not in self.side:
            if attribute.levels and self.mixed:
                return []  # the mean of a category is a mixture, which the parent shows
            return boxes if attribute.branches(threshold, self.held[column]) == branch else []
        spans = [(threshold, np.inf) if branch else (-np.inf, threshold)]
        if attribute.levels:
            taken = attribute.branches(threshold, np.arange(len(attribute.levels) * 1.0)) == branch
            spans = (np.flatnonzero(np.diff(np.r_[0, taken, 0])) - 0.5).reshape(-1, 2).tolist()
        side = self.side[column]
        parts = [
            _with_span(box, side, max(box[side][0], low), min(box[side][1], high))
            for box in boxes
            for low, high in spans
        ]
        return [part for part in parts if part[side][0] < part[side][1]]

    def _cuts(self, boxes: list[Spans], node: int, rank: int = 0) -> list[Spans]:
        column, threshold = self.shown.tree.test(node, rank)
        if column not in self.side:
            return []
        side, attribute, places = self.side[column], self.shown.attributes[column], [threshold]
        if attribute.levels:
            branches = attribute.branches(threshold, np.arange(len(attribute.levels) * 1.0))
            places = (np.flatnonzero(np.diff(branches)) + 0.5).tolist()
        return [
            _with_span(box, side, at, at)
            for box in boxes
            for at in places
            if box[side][0] < at < box[side][1]
        ]

    def cells(self) -> list[Mark]:
        """For classes: each leaf's cell, deeper if it is purer, and the cuts."""
        boxes, owners, lines = self.layout()
        inks = self.shown.data.styles[self.shown.said(owners)]
        shades = np.digitize(self.shown.tree.values(owners).max(axis=1), (0.65, 0.85, 1.0))
        marks: list[Mark] = [
            Boxes(boxes[shades == shade], inks[shades == shade], 0, fill, radius=0)
            for shade, fill in enumerate((0.06, 0.11, 0.16, 0.22))
        ]
        return [*marks, Lines(lines, "text", 1.3)] if len(lines) else marks

    def staircase(self, ink: Ink = "accent", width: float = 2.5) -> Curve:
        """For a numeric target: a step for each leaf, at the height of its first output."""
        boxes, owners, _ = self.layout()
        order = np.argsort(boxes[:, 0, 0])
        heights = self.shown.values(owners)[order, 0].repeat(2)
        return Curve(np.column_stack([boxes[order, :, 0].ravel(), heights]), ink, width)


def _spans(boxes: Floats) -> list[Spans]:
    return list(boxes.transpose(0, 2, 1).tolist())


def _corners(boxes: list[Spans]) -> Floats:
    return np.array(boxes).reshape(-1, 2, 2).transpose(0, 2, 1).copy()


def _with_span(box: Spans, side: int, low: float, high: float) -> Spans:
    return [box[0], [low, high]] if side else [[low, high], box[1]]
