"""Every block at once: activations going forward and, beneath them, gradients going back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from textwrap import wrap
from typing import Any

import numpy as np

from chalkstep.engine.algorithms.shared.deep.architecture.flow import Block, Flow
from chalkstep.engine.algorithms.shared.deep.architecture.selection import PICK, key_of, shape_text
from chalkstep.engine.algorithms.shared.deep.architecture.sheets import (
    Sheet,
    gathered,
    named_sheet,
    short,
)
from chalkstep.engine.contract.records import Moment
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.marks import Boxes, Curve, Ink, Labels, Lines, Mark
from chalkstep.engine.scene.shapes import text_at

BACKWARD = ("backward", "update")  # the phases in which there are gradients to see
MARGIN, LETTER, DIGIT, MOST_STRETCH = 6, 6.0, 5.9, 2.0
HEADING, TEXT = 22, 13  # pixels high
TWO_LANES, ONE_LANE = 200, 78  # the least height of a line with both pictures, and with one
FAINT = 0.2
FEW = 3  # numbers, which get the room to be written out


def is_lit(block: Block, moment: Moment[Any, Any]) -> bool:
    moved = moment.name == "update" and block.weight_count > 0 and not block.frozen
    return block.phase == moment.name or moved


def is_reached(block: Block, moment: Moment[Any, Any]) -> bool:
    return block.phase not in moment.phases[moment.phase + 1 :]


def _shape(block: Block) -> tuple[int, ...]:
    return block.face.picture or block.face.shape


def _least_width(block: Block) -> float:
    shape = _shape(block)
    if len(shape) > 1 or block.face.names:
        picture = 48
    elif math.prod(shape) <= FEW:
        picture = 42
    else:
        picture = 32
    small = max(len(shape_text(shape)), len(f"{block.weight_count:,}"))
    return max(LETTER * len(block.title) + 4, DIGIT * small + 3, picture)


def _lines(flow: Flow, width: float) -> list[list[int]]:
    """The blocks of each line. A section is broken only if it is longer than a line."""
    widths, lines = [_least_width(block) for block in flow.blocks], [list[int]()]

    def fits(more: list[int]) -> bool:
        return not lines[-1] or sum(widths[index] for index in lines[-1] + more) <= width

    for _, members in groupby(range(len(widths)), lambda index: flow.blocks[index].section):
        section = list(members)
        whole = sum(widths[index] for index in section) <= width
        for piece in [section] if whole else [[index] for index in section]:
            if not fits(piece):
                lines.append([])
            lines[-1] += piece
    if len(lines) > 1 and len(lines[-1]) <= 2:  # or a block or two would have a line to themselves
        both = lines[-2] + lines[-1]
        half = (len(both) + 1) // 2
        if sum(widths[index] for index in both[half:]) <= width:
            lines[-2:] = both[:half], both[half:]
    return lines


def _passage(tokens: Sequence[str], room: Rect) -> Labels:
    text = ("" if max(map(len, tokens)) == 1 else " ").join(tokens)
    most = max(1, int(-room.height // TEXT))
    lines = wrap(text, max(3, int(room.width // 7)), max_lines=most, placeholder="…")
    x, y = room.centre
    xy = [(x, y + TEXT * (index - (len(lines) - 1) / 2)) for index in range(len(lines))]
    return Labels(np.reshape(xy, (-1, 2)), lines, size=11, room=room.width + 6)


def overview(flow: Flow, moment: Moment[Any, Any], view: View) -> list[Mark]:
    width = view.width - 2 * MARGIN
    lines = _lines(flow, width)
    height, marks = (view.height - MARGIN) / len(lines), []
    for number, members in enumerate(lines):
        widths = np.array([_least_width(flow.blocks[index]) for index in members])
        widths = widths * min(width / widths.sum(), MOST_STRETCH)
        edges = (view.width - widths.sum()) / 2 + np.append(0, widths.cumsum())
        top = MARGIN / 2 + number * height
        columns = {
            index: Rect(edges[place], edges[place + 1], top + height, top)
            for place, index in enumerate(members)
        }
        marks += _Line(flow, moment, columns, top, height).marks()
    return marks


@dataclass(frozen=True, eq=False)
class _Line:
    """Some blocks side by side, each in a column."""

    flow: Flow
    moment: Moment[Any, Any]
    columns: dict[int, Rect]
    top: float
    height: float

    def marks(self) -> list[Mark]:
        blocks = [self.flow.blocks[index] for index in self.columns]
        head = self.top + (HEADING if self.height >= ONE_LANE else 0)
        start, end = head + TEXT + 6, self.top + self.height - 4
        has_gradients = self.flow.loss is not None
        marks: list[Mark] = []
        if self.height >= TWO_LANES and has_gradients:
            middle = (start + end) / 2 + TEXT / 2
            marks += self._backward_lane(middle, end)
            end, back = middle, False
        else:  # during play, one lane is better spent on activations
            back = self.moment.name == "backward" and has_gradients
        lit = [not block.frozen if back else is_lit(block, self.moment) for block in blocks]
        marks += self._cards(head, end, lit)
        marks.append(self._texts(head + 10, [block.title for block in blocks], "text"))
        if self.height >= ONE_LANE:
            marks += [*self._headings(back), *self._skips(head)]
            marks += self._lane(start, end - 2 * TEXT - 4, gradient=back)
        if end - start >= 2 * TEXT - 4:
            counts = [f"{block.weight_count:,}" if block.weight_count else "" for block in blocks]
            shapes = [shape_text(_shape(block)) for block in blocks]
            marks.append(self._texts(end - TEXT - 8, self._sizes() if back else shapes, "muted"))
            marks.append(self._texts(end - 8, counts, "accent"))
        return marks

    def _texts(self, y: float, texts: list[str], ink: Ink) -> Labels:
        xy = np.array([(column.centre[0], y) for column in self.columns.values()])
        return Labels(xy, texts, ink, 11 if ink == "text" else 10)

    def _cards(self, top: float, bottom: float, lit: list[bool]) -> list[Mark]:
        sides = [(column.left + 1, column.right - 1) for column in self.columns.values()]
        boxes = np.array([[(left, top), (right, bottom)] for left, right in sides])
        keys = np.array([key_of(self.flow, index) for index in self.columns])
        return [
            Boxes(boxes, "faint", 0, 0.22, 0, pick=PICK, keys=keys),
            Boxes(boxes[lit], "accent", 1, 0.07, 0),
        ]

    def _headings(self, back: bool) -> list[Mark]:
        marks: list[Mark] = []
        for title, members in groupby(self.columns, lambda i: self.flow.blocks[i].section):
            columns = [self.columns[index] for index in members]
            middle = (columns[0].left + columns[-1].right) / 2
            if title and back and len(columns) > 2:
                marks.append(
                    text_at(middle, self.top + 8, f"← {title}: gradients", "accent", bold=True)
                )
            elif title:
                marks.append(text_at(middle, self.top + 8, title, bold=True))
        return marks

    def _skips(self, head: float) -> list[Mark]:
        """An arch for each input that does not come from the block before."""
        marks: list[Mark] = []
        blocks, first = self.flow.blocks, min(self.columns)
        edge = self.columns[first].left
        for index, column in self.columns.items():
            for source in map(self.flow.maker, blocks[index].inputs):
                if source != index - 1:
                    x, y = column.centre[0] - 5, head - 5
                    start = [(edge, y)]
                    if source in self.columns:
                        left = self.columns[source].centre[0] + 5
                        start = [(left, head), (left, y)]
                    elif source != first - 1 and blocks[source].section != blocks[index].section:
                        origin = f"from {blocks[source].section or blocks[source].title}"
                        start = [(x - 14, y)]
                        marks.append(
                            text_at(x - 17, y - 1, origin, "accent", 10, "right", backed=True)
                        )
                    marks.append(Curve(np.array([*start, (x, y)]), "text", 1.2))
                    marks.append(Lines(np.array([[(x, y), (x, head + 2)]]), "text", arrow=True))
        return marks

    def _backward_lane(self, top: float, bottom: float) -> list[Mark]:
        columns = list(self.columns.values())
        lit, middle = self.moment.name == "backward", (columns[0].left + columns[-1].right) / 2
        reached = [lit and not self.flow.blocks[index].frozen for index in self.columns]
        sized = self.moment.name in BACKWARD
        words = "← gradients going back" + (", and their typical size" if sized else "")
        marks: list[Mark] = [
            text_at(middle, top + 12, words, "accent" if lit else "muted", bold=lit),
            *self._cards(top + HEADING, bottom, reached),
            *self._lane(top + HEADING + 4, bottom - TEXT - 4, gradient=True),
        ]
        if sized:
            marks.append(self._texts(bottom - 8, self._sizes(), "muted"))
        return marks

    def _sizes(self) -> list[str]:
        """Each gradient's root mean square."""
        flow = self.flow
        return [
            f"±{short(math.sqrt(np.square(flow.shown(node, gradient=True)).mean()))}"
            if node in flow.gradients
            else ""
            for node in (flow.blocks[index].face for index in self.columns)
        ]

    def _lane(self, top: float, bottom: float, *, gradient: bool) -> list[Mark]:
        flow = self.flow
        vectors = [_shape(block)[0] for block in flow.blocks if len(_shape(block)) == 1]
        sheets: dict[int, Sheet] = {}
        pictures: list[Mark] = []
        for index, column in self.columns.items():
            block = flow.blocks[index]
            node, shape = block.face, _shape(block)
            room = Rect(column.left + 5, column.right - 5, bottom, top)
            if node.names and node.values.dtype.kind == "i":  # tokens say more than their numbers
                pictures.append(_passage(node.names, room))
                continue
            if gradient and node not in flow.gradients:
                continue
            named = bool(node.names) and len(shape) == 1
            if len(shape) == 1 and shape[0] > FEW and not named:  # a longer vector stands taller
                share = max(math.sqrt(shape[0] / max(vectors)), 0.15)
                room = room.resized(min(room.width, 18), room.height * share)
            elif math.prod(shape) <= FEW:
                room = Rect(column.left + 3, column.right - 3, bottom, top)
            sheet, names = named_sheet(
                room, shape, node.names if named else (), square=bool(node.picture)
            )
            sheets[index] = sheet
            if names:  # a link would run through them
                sheets[index] = replace(sheet, area=replace(sheet.area, left=room.left))
            reached = self.moment.name in BACKWARD if gradient else is_reached(block, self.moment)
            pictures += names
            pictures += sheet.marks(
                flow.shown(node, gradient=gradient),
                palette=node.palette,
                gradient=gradient,
                opacity=1.0 if reached else FAINT,
            )
        return [*self._links(sheets, gradient=gradient), *gathered(pictures)]

    def _links(self, sheets: dict[int, Sheet], *, gradient: bool) -> list[Mark]:
        """Each picture is joined to the one that it is made from, and pulses run in its phase."""
        edges, arrows, moving = [], [], []
        for index, sheet in sheets.items():
            block = self.flow.blocks[index]
            if index - 1 in sheets and self.flow.blocks[index - 1].output in block.inputs:
                a, b = sheets[index - 1].area, sheet.area
                edges += [[(a.right, a.top), (b.left, b.top)]]
                edges += [[(a.right, a.bottom), (b.left, b.bottom)]]
                arrows.append([(a.right + 1, a.centre[1]), (b.left - 3, b.centre[1])])
                moving.append(self.moment.name == ("backward" if gradient else block.phase))
        ends = np.reshape(arrows, (-1, 2, 2))[:, :: -1 if gradient else 1]
        lit = np.array(moving, dtype=bool)
        return [
            Lines(np.reshape(edges, (-1, 2, 2)), "muted", opacity=0.45),
            Lines(ends[~lit], "muted", arrow=True),
            Lines(ends[lit], "accent", 1.5, arrow=True, flow=1),
        ]
