"""The vectors to drag, one query's working, and the table of all queries and keys."""

from dataclasses import dataclass

import numpy as np

from chalkstep.engine.algorithms.attention.settings import REACH
from chalkstep.engine.algorithms.attention.training import (
    Head,
    HeadMoment,
    pair_of,
    stage_of,
)
from chalkstep.engine.algorithms.shared.figures import spokes
from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.grid import text_grid
from chalkstep.engine.scene.marks import (
    Boxes,
    Curve,
    Image,
    Key,
    Labels,
    Lines,
    Mark,
    Points,
    Scene,
)
from chalkstep.engine.scene.shapes import boxes_at

ROWS = ("score", "scaled", "masked", "weight")
TABLE_HEIGHT = 140
EDGE = REACH + 0.6


@dataclass(frozen=True)
class Square:
    """A plane on the canvas: where its origin is, and the pixels in a unit."""

    x: float
    y: float
    unit: float

    def pixels(self, xy: Floats) -> Floats:
        return xy * (self.unit, -self.unit) + (self.x, self.y)

    def vector(self, at: tuple[float, float]) -> tuple[float, float]:
        """To a tenth, so that the arithmetic stays easy to do by hand."""
        xy = np.array([at[0] - self.x, self.y - at[1]]) / self.unit
        across, up = (xy.clip(-REACH, REACH).round(1) + 0.0).tolist()
        return across, up

    def paper(self, title: str) -> list[Mark]:
        ticks = np.array([[[t, -EDGE], [t, EDGE]] for t in np.arange(-REACH, REACH + 1)])
        grid = self.pixels(np.concatenate([ticks, ticks[..., ::-1]]))
        top = self.pixels(np.array([[0, EDGE]]))
        return [
            Lines(grid, "faint", opacity=0.6),
            Lines(grid[int(REACH) :: len(ticks)], "muted", opacity=0.6),
            Boxes(self.pixels(np.array([[[-EDGE, EDGE], [EDGE, -EDGE]]]))),
            Labels(top, [title], "muted", offset=(0, -12), bold=True),
        ]


def square_for(kind: str, view: View) -> Square:
    """Queries and keys share the left square, and values have the right."""
    side = max(min(view.width / 2 - 16, view.height - TABLE_HEIGHT - 40), 10)
    x = view.width / 2 + (side / 2 + 6) * (1 if kind == "values" else -1)
    return Square(x, (view.height - TABLE_HEIGHT + 24) / 2, side / (2 * EDGE))


def _texts(head: Head, query: int, row: int) -> list[str]:
    numbers = (head.scores, head.scaled, head.scaled, head.weights)[row][query].round(12)
    hidden = ~head.seen[query] & (ROWS[row] == "masked")
    return ["masked" if gone else figure(n, 3) for n, gone in zip(numbers, hidden, strict=True)]


def draw_canvas(moment: HeadMoment, view: View) -> Scene:
    head, stage, (query, key) = moment.state, stage_of(moment), pair_of(moment)
    left, right = square_for("keys", view), square_for("values", view)
    queries, keys = left.pixels(head.queries), left.pixels(head.keys)
    values, output = right.pixels(head.values), right.pixels(head.outputs[[query]])
    marks: list[Mark] = [
        *left.paper("Queries and keys"),
        *right.paper("Values"),
        Lines(spokes((left.x, left.y), keys), 0, 1.5, opacity=0.6),
        Lines(spokes((left.x, left.y), queries[[query]]), 1, 3, id="query"),
    ]
    if stage > len(ROWS):
        for value, weight in zip(values, head.weights[query], strict=True):
            if weight:
                marks.append(Curve(np.vstack([value, output]), "accent", 0.5 + 7 * weight))
    for kind, xy, ink in (("keys", keys, 0), ("queries", queries, 1), ("values", values, 2)):
        marks.append(Points(xy, np.full(len(xy), ink), 13.0, pick=kind, drag=True))
        marks.append(Labels(xy, head.words, offset=(0, -17), backed=True, room=70))
    if stage > len(ROWS):
        marks.append(Points(output, "text", 16.0, "star", id="output"))
    marks.append(Points(np.array([queries[query], keys[key]]), "accent", 22.0, "ring"))

    blank, top = [""] * len(head.words), view.height - TABLE_HEIGHT + 24
    rows = [
        [name, *(_texts(head, query, i) if i < stage else blank)] for i, name in enumerate(ROWS)
    ]
    lit = [(min(stage, len(ROWS)) - 1, key + 1)]
    area = Rect(10, view.width - 10, view.height - 4, top)
    marks += text_grid([f"“{head.words[query]}” to", *head.words], rows, area, lit)
    return Scene(
        marks,
        view.pixels,
        caption="Drag any query, key or value. Click a query to follow its token.",
        legend=[
            Key("query", 1, "class"),
            Key("key", 0, "class"),
            Key("value", 2, "class"),
            Key("output", "text", "star"),
        ],
    )


def draw_table(moment: HeadMoment, view: View) -> Scene:
    head, row = moment.state, min(stage_of(moment), len(ROWS)) - 1
    count = len(head.words)
    width, height = min(110, (view.width - 12) / (count + 1)), (view.height - 8) / (count + 1)
    left = (view.width - width * (count + 1)) / 2
    cells = np.argwhere(np.ones((count, count)))
    centres = (cells[:, ::-1] + 1.5) * (width, height) + (left, 0)
    boxes = boxes_at(centres, width, height)
    area = Rect(left + width, left + (count + 1) * width, (count + 1) * height, height)
    shades = head.weights[::-1] * (150 if ROWS[row] == "weight" else 0)
    names = np.vstack([centres[:count] - (0, height), centres[::count] - (width, 0)])
    marks: list[Mark] = [
        Image(shades.astype(np.uint8), area, "heat", smooth=False),
        Boxes(boxes, radius=0, pick="cell", keys=cells),
        Boxes(boxes[(cells == pair_of(moment)).all(axis=1)], "text", 1.5, radius=0),
        Labels(centres, [text for query in range(count) for text in _texts(head, query, row)]),
        Labels(names, head.words * 2, bold=True, room=width - 4),
    ]
    what = ("Scores", "Scaled scores", "Masked scores", "Weights")[row]
    caption = f"{what}: a row for each query, a column for each key. Click a cell to work it out."
    return Scene(marks, view.pixels, caption=caption)
