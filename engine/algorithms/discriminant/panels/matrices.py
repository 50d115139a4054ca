"""The means, and then the covariances as coloured matrices."""

from collections.abc import Sequence

import numpy as np

from chalkstep.engine.algorithms.discriminant.selection import shown_covariances
from chalkstep.engine.algorithms.discriminant.training import MEANS, BellsMoment
from chalkstep.engine.algorithms.shared.bayes_rule.priors import draw_priors, inset
from chalkstep.engine.algorithms.shared.figures import square_grid
from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.canvas import signed_codes
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.grid import Cell, text_grid
from chalkstep.engine.scene.marks import Boxes, Image, Ink, Labels, Mark, Scene
from chalkstep.engine.scene.shapes import box_of, text_at

MOST_MATRICES, MOST_SIDE = 12, 64
FIGURES, LINE = 56, 12  # pixels across a cell that has room for four figures, and down it
DIGIT, LEAST_NAME = 6.8, 36  # pixels across
TITLE = 20


def draw_matrices(moment: BellsMoment, view: View) -> Scene:
    state, data = moment.state, moment.job.data
    if state.step <= MEANS:
        return _means(moment, view) if state.step else draw_priors(moment, view)
    matrices = shown_covariances(moment)
    names: list[tuple[str, Ink]] = [("all classes", "text")]
    if len(matrices) > 1:
        names = list(zip(data.classes, data.styles.tolist(), strict=True))[:MOST_MATRICES]
    width = min(len(data.names), MOST_SIDE)
    cells, side = square_grid(len(names), (view.width, view.height), (10, TITLE + 4), 70.0 * width)
    side = max(side, 4.0)
    centres = view.pixels.centre + cells * (side + 10, side + TITLE + 4) + (0, TITLE / 2)
    marks: list[Mark] = []
    for (name, ink), matrix, (x, y) in zip(names, matrices, centres.tolist(), strict=False):
        # In a low panel a lone matrix stays wide enough for its numbers.
        across = max(side, min(FIGURES * width, view.width / 2)) if len(names) == 1 else side
        area = Rect(x - across / 2, x + across / 2, y + side / 2, y - side / 2)
        marks.append(text_at(x, area.top - TITLE / 2, name, ink, bold=True, room=side + 8))
        marks += _matrix(matrix[:width, :width], area)
        if len(names) == 1:
            marks += _row_names(data.names[:width], area)
    caption = "Variances lie on the diagonal. Colour is the correlation, which tilts the ellipse."
    if width < len(data.names) or len(names) < len(matrices):
        caption += " Only the first are shown."
    return Scene(marks, view.pixels, caption=caption)


def _matrix(matrix: Floats, area: Rect) -> list[Mark]:
    spreads = np.sqrt(matrix.diagonal())
    unit = 1 / np.where(spreads > 1e-140, spreads, np.inf)
    codes, cell = signed_codes(0.6 * matrix * unit * unit[:, None]), area.width / len(matrix)
    marks: list[Mark] = [Image(codes[::-1], area, "signed", smooth=False), Boxes(box_of(area))]
    row = (area.bottom - area.top) / len(matrix)
    if row >= LINE and (texts := _figures(matrix, cell)):
        middles = np.argwhere(np.ones_like(matrix))[:, ::-1] + 0.5
        places = middles * (cell, row) + (area.left, area.top)
        marks.append(Labels(places, texts, size=11, room=cell))
    return marks


def _figures(matrix: Floats, cell: float) -> list[str]:
    """All of them whole, or none: the start of a number reads as another number."""
    for digits in (4, 2):
        texts = [figure(value, digits) for value in matrix.flat]
        if DIGIT * max(len(text) - text.count(".") / 2 for text in texts) <= cell:
            return texts
    return []


def _row_names(names: Sequence[str], area: Rect) -> list[Mark]:
    """To the left of a matrix, if there is room."""
    cell, room = (area.bottom - area.top) / len(names), area.left - 12
    if cell < LINE or room < LEAST_NAME:
        return []
    places = [(area.left - 6, area.top + (row + 0.5) * cell) for row in range(len(names))]
    return [Labels(np.array(places), list(names), "muted", 11, "right", room=room)]


def _means(moment: BellsMoment, view: View) -> Scene:
    data, area = moment.job.data, inset(view)
    means = moment.state.means[: max(2, view.width // 75 - 2), : max(1, view.height // 20 - 1)]
    header = [
        Cell(""),
        *(Cell(data.classes[k], ink=int(data.styles[k])) for k in range(len(means))),
    ]
    rows = [[data.names[j], *map(figure, own)] for j, own in enumerate(means.T)]
    widths = [area.width / (len(means) + 1.5)] * len(means)
    caption = "The mean of each class."
    if means.shape != moment.state.means.shape:
        caption += " Table has more."
    return Scene(
        text_grid(header, rows, area, widths=widths, pitch=28), view.pixels, caption=caption
    )
