"""The popup for choosing an algorithm: a picture of each, those that suit the data first."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QEnterEvent, QKeyEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QAbstractButton, QFrame, QGridLayout, QLineEdit, QWidget

from chalkstep.engine.algorithms import FAMILIES, MODULES, algorithm_named
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.lessons import picture_of
from chalkstep.engine.session.experiment import Experiment
from chalkstep.gui.base import theme
from chalkstep.gui.base.theme import GAP
from chalkstep.gui.base.widgets import Scroller, column, label

ACROSS, WIDTH, HEIGHT, PICTURE_HEIGHT, EDGE = 7, 152, 96, 68, 5
NAME_SIZE = 12  # of the type
MOVES = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}


def _picture(algorithm: AnyAlgorithm) -> Path:
    from chalkstep.engine.lessons.reading import course

    about = (
        n for n, one in course().items() if one.contents.experiment.algorithm == algorithm.name
    )
    return picture_of(algorithm.lesson or next(about, ""), dark=theme.current().dark)


def _purpose(dataset: Dataset) -> str:
    if not dataset.targets:
        return f"To find structure in “{dataset.name[:60]}”"
    return f"To predict “{dataset.table.names[dataset.targets[0]][:40]}” in “{dataset.name[:60]}”"


def _words(text: str) -> str:
    """So that "k means", "kmeans" and "K-means" are all found."""
    return re.sub(r"\W", "", text.casefold())


class AlgorithmTile(QAbstractButton):
    """A picture over a name, and how far the user's model has got."""

    entered = Signal()

    def __init__(self, algorithm: AnyAlgorithm) -> None:
        super().__init__()
        self.algorithm, self.progress, self.lit = algorithm, "", False
        self.picture = QPixmap()
        self.setText(algorithm.title)
        self.unavailable = algorithm.why_unavailable()
        self.summary = self.unavailable or algorithm.summary
        self.setToolTip(f"<p>{escape(self.summary)}</p>")
        self.setFixedSize(WIDTH, HEIGHT)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def enterEvent(self, event: QEnterEvent) -> None:
        self.entered.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        picture = QRect(EDGE, EDGE, WIDTH - 2 * EDGE, PICTURE_HEIGHT)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(QPen(theme.colour("accent" if self.lit else "faint"), 1 + self.lit))
            painter.setBrush(theme.colour("paper"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 7, 7)
            painter.setOpacity(0.25 if self.unavailable else 1)
            painter.drawPixmap(picture, self.picture)
            painter.setOpacity(1)
            painter.setFont(theme.font(NAME_SIZE))
            painter.setPen(theme.colour("accent" if self.lit else "text"))
            name = QRect(0, picture.bottom(), WIDTH, HEIGHT - picture.bottom())
            painter.drawText(name, Qt.AlignmentFlag.AlignCenter, self.text())
            if self.progress:
                painter.setFont(theme.font(11))
                badge = QRect(
                    EDGE, EDGE, painter.fontMetrics().horizontalAdvance(self.progress) + 10, 17
                )
                painter.fillRect(badge, theme.colour("accent"))
                painter.setPen(theme.colour("paper"))
                painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, self.progress)


class AlgorithmPicker(QFrame):
    """The keys stay with the search box: typing narrows the list, arrows move, Enter chooses."""

    chosen = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.search = QLineEdit(placeholderText="Search by name, or by what it does")
        self.search.setAccessibleName("Search the algorithms")
        self.search.setToolTip("Type to narrow the list. The arrow keys move, and Enter chooses.")
        self.search.textChanged.connect(self._arrange)
        self.search.installEventFilter(self)
        self.summary = label(style="muted")
        self.tiles = {name: AlgorithmTile(algorithm_named(name)) for name in MODULES}
        self.rows: list[list[AlgorithmTile]] = []  # as they stand
        self.current: AlgorithmTile | None = None
        self._groups: Mapping[str, Sequence[str]] = {}
        self._headings = [label(style="heading") for _ in range(len(FAMILIES) + 1)]
        self._across = ACROSS
        self._grid = QGridLayout()
        self._grid.setSpacing(GAP)
        self._grid.setColumnStretch(ACROSS, 1)
        self._scroll = Scroller(column(self._grid, None))
        for name, tile in self.tiles.items():
            tile.clicked.connect(lambda _=False, name=name: self._choose(name))
            tile.entered.connect(lambda tile=tile: self._light(tile))
        self.setLayout(column(self.search, self._scroll, self.summary, gap=2, margin=3))

    def present(self, experiment: Experiment, corner: QPoint) -> None:
        shown, dataset = experiment.model.algorithm, experiment.project.dataset
        for name, tile in self.tiles.items():
            project = experiment.project_for(tile.algorithm)
            model = project.models.get(name) if project else None
            tile.progress = model.progress if model and model.begun else ""
            if tile.unavailable:
                tile.progress = "unavailable"
            tile.picture = QPixmap(_picture(tile.algorithm))
        # An untouched example gives way to each algorithm's own, so every one suits it.
        own = bool(shown.reads) and experiment.project.example is None and len(dataset.table) > 0
        first = [name for name in MODULES if own and algorithm_named(name).worth_trying(dataset)]
        self._groups = {_purpose(dataset): first}
        self._groups |= {h: [n for n in names if n not in first] for h, names in FAMILIES.items()}
        spare = self.parentWidget().width() - 9 * GAP  # type: ignore[union-attr]
        self._across = min(ACROSS, spare // (WIDTH + GAP))
        self.search.clear()
        self._arrange()
        window = self.parentWidget().window()  # type: ignore[union-attr]
        room = window.geometry().bottom() - corner.y() - 2 * GAP
        height = self._grid.sizeHint().height() + 24 * GAP
        width = self._across * (WIDTH + GAP) + 9 * GAP
        self.setGeometry(corner.x(), corner.y(), width, min(room, height))
        self.show()
        self.search.setFocus()
        self._light(self.tiles[shown.name])

    def _found(self, text: str) -> list[str]:
        """Those with every word; where it is part of the name, first."""
        typed, named, described = [_words(word) for word in text.split()], [], []
        for heading, family in FAMILIES.items():
            for one in map(algorithm_named, family):
                names = _words(f"{one.title} {one.name} {one.also_called}")
                if all(word in names for word in typed):
                    named.append(one.name)
                elif all(word in names + _words(one.summary + heading) for word in typed):
                    described.append(one.name)

        def rank(name: str) -> tuple[bool, bool, bool]:
            """A whole word comes first: "EM" is also in "ensemble", and "AR" in "linear".

            Of two titles that begin alike, the model that trains comes before the exercise.
            """
            one = algorithm_named(name)
            whole = _words(text) in map(_words, f"{one.title} {one.also_called}".split())
            begun = _words(one.title).startswith(_words(text))
            return not begun, not whole, begun and one.constructive

        named.sort(key=rank)
        return named + described

    def _arrange(self) -> None:
        text = self.search.text().strip()
        groups = {"Found": self._found(text)} if text else self._groups
        for widget in (*self._headings, *self.tiles.values()):
            self._grid.removeWidget(widget)
            widget.hide()
        self.rows, line = [], 0
        for heading, (title, names) in zip(self._headings, groups.items(), strict=False):
            if not names:
                continue
            heading.setText(title)
            self._grid.addWidget(heading, line, 0, 1, self._across)
            heading.show()
            for start in range(0, len(names), self._across):
                line += 1
                self.rows.append([self.tiles[name] for name in names[start : start + self._across]])
                for place, tile in enumerate(self.rows[-1]):
                    self._grid.addWidget(tile, line, place)
                    tile.show()
            line += 1
        self._light(self.rows[0][0] if self.rows else None)

    def _light(self, tile: AlgorithmTile | None) -> None:
        self.current = tile
        for each in self.tiles.values():
            each.lit = each is tile
            each.update()
        self.summary.setText(tile.summary if tile else "No algorithm has those words.")

    def _move(self, down: int, right: int) -> None:
        if self.current is None:
            return
        line = next(index for index, row in enumerate(self.rows) if self.current in row)
        if down:
            row = self.rows[(line + down) % len(self.rows)]
            tile = row[min(self.rows[line].index(self.current), len(row) - 1)]
        else:
            order = [tile for row in self.rows for tile in row]
            tile = order[(order.index(self.current) + right) % len(order)]
        self._light(tile)
        self._scroll.ensureWidgetVisible(tile, 0, 6 * GAP)

    def _choose(self, name: str) -> None:
        self.hide()
        self.chosen.emit(name)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() in MOVES:
            self._move(*MOVES[Qt.Key(event.key())])
            return True
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current:
            self._choose(self.current.algorithm.name)
            return True
        return False
