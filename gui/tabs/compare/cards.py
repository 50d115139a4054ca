"""The runs' canvases, side by side."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from chalkstep.engine.features.compare.comparison import LETTERS
from chalkstep.engine.features.compare.report import Entry
from chalkstep.engine.scene.marks import CANVAS, Scene
from chalkstep.gui.base import theme
from chalkstep.gui.base.theme import GAP
from chalkstep.gui.base.widgets import column, enlargement, fix_size
from chalkstep.gui.panels.banner import DockedBanner
from chalkstep.gui.plot.canvas import Canvas
from chalkstep.gui.plot.picking import Hit
from chalkstep.gui.plot.sheet import FOOTER
from chalkstep.gui.plot.text import Writer
from chalkstep.gui.tabs.compare import INKS

HEADER = 28
ROOMY = 330, 240  # in less than this, the canvas does without axes and figures
SQUEEZED = 150  # the height down to which it keeps them when a banner takes its room
FACT_WIDTH = 150


def paint_badge(painter: QPainter, letter: str, x: float, y: float) -> None:
    """A run's letter on its colour."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(INKS[letter]))
    painter.drawRoundedRect(QRectF(x - 8, y - 8, 16, 16), 4, 4)
    painter.setPen(theme.colour("paper"))
    Writer(painter, 11, bold=True).write(letter, x, y, "centre")


class RunCanvas(Canvas):
    """The first click on a run only selects it."""

    pressed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.active = False
        self.setMinimumSize(120, 100)

    @property
    def _bare(self) -> bool:
        room, card = self.room, self.parentWidget()
        lent = card.contentsMargins().bottom() / theme.magnification() if card else 0
        low = room.height() + lent < ROOMY[1] or room.height() < SQUEEZED
        return self.panel == CANVAS and (room.width() < ROOMY[0] or low)

    @property
    def _named(self) -> bool:
        """Whether a bare canvas has room to say what its axes are. Runs can differ in that."""
        return self.room.height() >= SQUEEZED

    @property
    def area(self) -> QRectF:
        if self._bare:
            return QRectF(QPointF(), self.room).adjusted(0, 0, 0, -FOOTER * self._named)
        # A plot's caption would only be repeated on every card, so its room goes to the marks.
        return super().area.adjusted(0, 0, 0, FOOTER * self._plot)

    @property
    def _plot(self) -> bool:
        return self.panel.kind == "plot"

    def show_scene(self, scene: Scene, glide_ms: int = 0) -> None:
        if self._bare:
            names = ""
            if scene.axes and self._named and all(axis.title for axis in scene.axes):
                names = f"Across: {scene.axes[0].title}. Up: {scene.axes[1].title}."
            scene = replace(scene, axes=None, caption=names, legend=(), facts=(), colour_bar=None)
        elif self._plot:
            scene = replace(scene, caption="", facts=scene.facts[: self.room.width() // FACT_WIDTH])
        super().show_scene(scene, glide_ms)

    def pointer_down(self, pixel: QPointF, *, left: bool) -> None:
        super().pointer_down(pixel, left=left)
        self.pressed.emit()

    def press(self, pixel: QPointF, hit: Hit | None) -> None:
        if self.active or (hit and self.tool == "move"):
            super().press(pixel, hit)
        elif self.tool == "point":
            super().press(pixel, hit)
            self.when(drag=self._on_drag)


class RunCard(QWidget):
    """A run's name and canvas, with any trouble that it is in."""

    chosen = Signal()

    def __init__(self, letter: str) -> None:
        super().__init__()
        self.letter, self.name = letter, ""
        self.entry: Entry | None = None
        self.canvas = RunCanvas()
        self.canvas.pressed.connect(self.chosen)
        header = QWidget()  # keeps the room in which the name is painted
        fix_size(header, height=HEADER)
        layout = column(header, self.canvas, gap=0)
        layout.setContentsMargins(GAP, 0, GAP, GAP)
        self.setLayout(layout)
        self.banner = DockedBanner(self)

    def show_entry(self, entry: Entry, glide_ms: int) -> None:
        before, self.entry = self.entry, entry
        if entry.name != self.name:
            self.name = entry.name
            self.setToolTip(f"<p>{entry.letter}: {escape(entry.name)}</p>")
            self.setAccessibleName(f"Run {entry.letter}: {entry.name}")
            self.update()
        if entry.panel != self.canvas.panel:
            self.canvas.set_panel(entry.panel)
            self.canvas.view_changed.emit()
        elif before and before.frame is entry.frame:
            return
        if scene := entry.frame.scenes.get(entry.panel.key):
            self.canvas.show_scene(scene, glide_ms)
        notice = entry.frame.notice  # a happy ending is told in the table
        notice = replace(notice, fixes=notice.fixes[:1]) if notice and notice.trouble else None
        self.banner.show_notice(notice)
        self.banner.show_subject((entry.frame.algorithm, entry.panel, entry.name))

    def show_active(self, active: bool) -> None:
        if active != self.canvas.active:
            self.canvas.active = active
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            edge = INKS[self.letter] if self.canvas.active else "paper"
            painter.setPen(QPen(theme.colour(edge), 2))
            painter.setBrush(theme.colour("paper"))
            painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 8, 8)
            factor = enlargement(self)
            painter.scale(factor, factor)
            paint_badge(painter, self.letter, 18, HEADER / 2 + 1)
            painter.setPen(theme.colour("text"))
            Writer(painter, 12, bold=True).write(
                self.name, 32, HEADER / 2 + 1, room=self.width() / factor - 40
            )


class RunGrid(QWidget):
    """The cards in a row, or two by two where that gives better pictures."""

    def __init__(self) -> None:
        super().__init__()
        self.cards = {letter: RunCard(letter) for letter in LETTERS}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(GAP)
        self._entries: Sequence[Entry] = ()
        self._laid: object = None
        for card in self.cards.values():
            card.setParent(self)
            card.hide()

    def show_entries(self, entries: Sequence[Entry], glide_ms: int) -> None:
        self._entries = entries
        self._lay_out()
        for entry in entries:
            self.cards[entry.letter].show_entry(entry, glide_ms)

    def _lay_out(self) -> None:
        letters = [entry.letter for entry in self._entries]
        cramped = self.width() < len(letters) * (ROOMY[0] + 3 * GAP)
        wide = any(entry.panel != CANVAS for entry in self._entries)
        tall = self.height() > 2 * (ROOMY[1] + HEADER + 2 * GAP)
        stacked = len(letters) > 2 and ((wide and cramped) or (tall and len(letters) == 4))
        across = 2 if stacked else len(letters)
        if (letters, across) == self._laid:
            return
        self._laid = letters, across
        for letter, card in self.cards.items():
            self._grid.removeWidget(card)
            card.setVisible(letter in letters)
        for index in range(len(self.cards)):
            self._grid.setColumnStretch(index, int(index < across))
            self._grid.setRowStretch(index, int(index <= stacked))
        for index, letter in enumerate(letters):
            self._grid.addWidget(self.cards[letter], *divmod(index, across))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()
