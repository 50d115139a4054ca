"""The table of scores and compute time, a row for each run."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRectF, Signal

from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.features.compare.report import Entry
from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.grid import text_grid, whole_rows
from chalkstep.engine.scene.marks import Boxes, Focus, Panel, Scene
from chalkstep.engine.scene.shapes import boxes_at, text_at
from chalkstep.gui.base import theme
from chalkstep.gui.plot.scene_view import SceneView
from chalkstep.gui.tabs.compare import INKS

ROW, LINE, EDGE, LEFT, LONGEST_NAME = 21, 14, 4, 26, 180
REACHED, TIME = "reached", "compute time"
TIP = (
    "<p>Scores are for the model as it stands. The test rows stay covered here. Compute time is "
    "the processor's time to reach this step, with the validation curve but not the drawing.</p>"
)


class ScoreTable(SceneView):
    """`rows` has each run's cells by their headings. A click selects the run."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(Panel("scores", "Scores", "diagram"))
        self.rows: dict[str, dict[str, str]] = {}
        self._names: dict[str, str] = {}
        self._active = ""
        self.setToolTip(TIP)
        self.selected.connect(self._choose)
        self.view_changed.connect(self._lay_out)

    @property
    def area(self) -> QRectF:
        """It has no caption to leave room for."""
        return QRectF(0, 0, self.room.width(), self.room.height())

    def show_entries(self, entries: Sequence[Entry], active: str) -> None:
        names = {entry.letter: entry.name for entry in entries}
        rows = {
            entry.letter: {**entry.scores, REACHED: entry.progress, TIME: _time(entry.seconds)}
            for entry in entries
        }
        if (rows, names, active) != (self.rows, self._names, self._active):
            self.rows, self._names, self._active = rows, names, active
            self._lay_out()

    def _choose(self, focus: Focus | None) -> None:
        if focus and focus.key[0] < len(self.rows):
            self.chosen.emit(list(self.rows)[focus.key[0]])

    def _lay_out(self) -> None:
        scores = (name for row in self.rows.values() for name in row if name not in (REACHED, TIME))
        headings = {name: name for name in (REACHED, *scores, TIME)}
        named = min(LONGEST_NAME, max(map(_width, self._names.values()), default=0))
        room = self.room.width() - EDGE - LEFT - named
        # Where the headings would be cut, their first words go on a line above.
        above = LINE if sum(_widths(headings)) > room else 0
        if above:
            headings = {name: name.split(" ", 1)[-1] for name in headings}
        height = ROW * (len(self.rows) + 1) + above + 2 * EDGE
        self.setFixedHeight(round(height * theme.magnification()))
        if not self.rows:
            return
        widths = _widths(headings)
        spans = [min(1.0, room / sum(widths)) * width for width in widths]
        area = Rect(LEFT, self.room.width() - EDGE, height - EDGE, EDGE + above)
        header, letters = ["", *headings.values()], list(self.rows)
        rows = [
            [self._names[letter], *(row.get(name, "–") for name in headings)]
            for letter, row in self.rows.items()
        ]
        lit = whole_rows([letters.index(self._active)], header)
        marks = text_grid(header, rows, area, lit, "run", widths=spans, pitch=ROW)
        for index, (name, rest) in enumerate(headings.items()):
            if first := name.removesuffix(rest).strip():
                x = area.right - sum(spans[index:]) + spans[index] / 2
                marks.append(text_at(x, EDGE + ROW / 2, first, bold=True, room=spans[index]))
        for index, letter in enumerate(letters):
            at = 14, area.top + ROW * (index + 1.5)
            marks.append(Boxes(boxes_at(at, 16, 16), INKS[letter], 0, 1, 4))
            marks.append(text_at(*at, letter, "paper", 11, bold=True))
        self.show_scene(Scene(marks, self.view.pixels))


def _widths(headings: Mapping[str, str]) -> list[float]:
    return [200 if name == REACHED else _width(text) for name, text in headings.items()]


def _width(text: str) -> float:
    return max(80, 6.5 * len(text) + 20)


def _time(seconds: float) -> str:
    return f"{figure(seconds, 3)} s" if seconds >= 1 else f"{figure(1000 * seconds, 2)} ms"
