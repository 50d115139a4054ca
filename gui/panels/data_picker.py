"""The popup for choosing data: generated sets as thumbnails, bundled tables, and files."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QToolButton, QWidget

from engine.data.bundled import BUNDLED
from engine.data.generated import MOST_POINTS, RECIPES, generate
from engine.scene.canvas import bare_canvas
from engine.scene.geometry import View
from engine.scene.marks import Points
from engine.settings import Ui
from gui import theme
from gui.panels.controls import Number
from gui.views.mapping import Mapping
from gui.views.markers import PointPainter
from gui.widgets import column, label, literal, row

THUMBNAIL = 46
ACROSS = 5
LIMITS = {"size": (1, MOST_POINTS), "noise": (0, 100), "seed": (0, 2**31)}


def thumbnail(name: str) -> QPixmap:
    dataset = generate(name)
    scene = bare_canvas(dataset, dataset.natural_task, None)
    window = View(THUMBNAIL, THUMBNAIL).fit(scene.bounds, scene.aspect)
    mapping = Mapping(window, QRectF(0, 0, THUMBNAIL, THUMBNAIL))
    pixmap = QPixmap(2 * THUMBNAIL, 2 * THUMBNAIL)
    pixmap.setDevicePixelRatio(2)
    pixmap.fill(theme.current().window)
    points = scene.marks[0]
    assert isinstance(points, Points)
    size = 11 if len(points.xy) <= 4 else 6 if len(points.xy) <= 50 else 4
    with QPainter(pixmap) as painter:
        PointPainter().paint(painter, replace(points, size=size), mapping)
    return pixmap


class DataPicker(QFrame):
    """Stays open while a set is tuned, so that the canvas behind shows each change."""

    generated = Signal(object, int)  # a data set, and a gesture or 0
    bundled = Signal(str)
    open_asked = Signal()
    blank_asked = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self._name: str | None = None
        self._values: dict[str, float] = {"size": 0, "noise": 0.0, "seed": 0}
        self.thumbnails: dict[str, QToolButton] = {}
        grid = QGridLayout()
        grid.setSpacing(0)
        for index, (name, recipe) in enumerate(RECIPES.items()):
            button = QToolButton()
            button.setText(recipe.title)
            button.setCheckable(True)
            button.setFont(theme.font(11))
            button.setFixedWidth(82)
            button.setIconSize(QSize(THUMBNAIL, THUMBNAIL))
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.clicked.connect(lambda _=False, name=name: self._pick(name))
            grid.addWidget(button, *divmod(index, ACROSS))
            self.thumbnails[name] = button
        self._draw_thumbnails()

        self.controls = {
            "size": Number(
                Ui("Points", "How many points.", slider=(2, 100_000), log=True), whole=True
            ),
            "noise": Number(Ui("Noise", "How far points stray.", slider=(0, 1)), whole=False),
            "seed": Number(Ui("Seed", "Each seed draws other points.", slider=(0, 30)), whole=True),
        }
        for key, control in self.controls.items():
            control.box.setFixedWidth(62)
            control.edited.connect(lambda value, gesture, key=key: self._tune(key, value, gesture))
        self._error = label(style="error")

        tables = QGridLayout()
        tables.setSpacing(0)
        self.tables = {name: QPushButton(literal(table.title)) for name, table in BUNDLED.items()}
        for index, (name, push) in enumerate(self.tables.items()):
            push.setObjectName("listed")
            push.setToolTip(f"<p>{BUNDLED[name].credit}</p>")
            push.clicked.connect(lambda _=False, name=name: self.bundled.emit(name))
            tables.addWidget(push, *divmod(index, 2))
        self.open, self.blank = QPushButton("Open a file…"), QPushButton("Empty canvas")
        for push in (self.open, self.blank, *self.tables.values()):
            push.released.connect(self.hide)
        self.open.clicked.connect(self.open_asked)
        self.blank.clicked.connect(self.blank_asked)
        self.setLayout(
            column(
                row(label("Generated points", "heading"), None, self._error),
                grid,
                row(*self.controls.values(), gap=3),
                label("Bundled data", "heading"),
                tables,
                row(self.open, self.blank, None),
                gap=2,
                margin=3,
            )
        )

    def show_current(self, title: str) -> None:
        """Mark the generated set with this title, if there is one."""
        name = next((name for name, recipe in RECIPES.items() if recipe.title == title), None)
        if name != self._name or name is None:
            self._adopt(name)

    def _adopt(self, name: str | None) -> None:
        self._name = name
        if name:
            self._values |= {"size": RECIPES[name].size, "noise": RECIPES[name].noise}
        for each, button in self.thumbnails.items():
            button.setChecked(each == name)
        for key, control in self.controls.items():
            control.setEnabled(name is not None)
            control.show_value(self._values[key])

    def _pick(self, name: str) -> None:
        self._adopt(name)
        self._emit(0)

    def _tune(self, key: str, value: str | float, gesture: int) -> None:
        low, high = LIMITS[key]
        try:
            number = float(value) if key == "noise" else int(value)
        except ValueError:
            number = -1
        valid = low <= number <= high
        name = self.controls[key].ui.label
        self._error.setText("" if valid else f"{name} must be a number from {low:,} to {high:,}.")
        if valid:
            self._values[key] = number
            self._emit(gesture)
        self.controls[key].show_value(self._values[key])

    def _emit(self, gesture: int) -> None:
        if self._name:
            size, noise, seed = self._values.values()
            self.generated.emit(generate(self._name, int(size), noise, int(seed)), gesture)

    def _draw_thumbnails(self) -> None:
        for name, button in self.thumbnails.items():
            button.setIcon(QIcon(thumbnail(name)))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._draw_thumbnails()
