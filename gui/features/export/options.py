"""The Export dialog's form, which shows only the options of the chosen kind of export."""

from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from chalkstep.engine.features.export.animation import MOST_FRAMES
from chalkstep.engine.features.export.orders import SUFFIXES, Kind, Order
from chalkstep.engine.features.export.pictures import ARITHMETIC, CURVE, Picture
from chalkstep.engine.features.export.variants import MOST_VARIANTS
from chalkstep.engine.features.export.worksheet import MOST_ROWS
from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.marks import CANVAS
from chalkstep.engine.session.slide import Slide
from chalkstep.engine.session.snapshot import Snapshot
from chalkstep.gui.base.widgets import column, holder, label

KINDS: dict[Kind, tuple[str, str]] = {
    "picture": ("Picture", "SVG and PDF stay sharp at any size."),
    "animation": ("Animation", f"A GIF of the run, in at most {MOST_FRAMES} frames."),
    "worksheet": ("Worksheet", "The next steps to work by hand, and a second PDF of answers."),
    "handout": ("Handout", "A PDF of chosen steps or slides: pictures, working and tables."),
    "page": ("Web page", "One HTML file to step through on a phone, with no install or network."),
    "data": (
        "Data with results",
        "A CSV file of every row with its prediction, or with its cluster counted from 0.",
    ),
    "history": ("History", "A CSV file of the curve, step by step."),
    "latex": ("This step as LaTeX", "The formulas and their numbers. It needs amsmath."),
    "script": ("Python script", "The same experiment, to run without Chalkstep."),
}
MOST_STEPS = 2**31 - 1
TAKEN_AWAY: tuple[Kind, ...] = ("handout", "page")
SLIDES = "slides"  # either of those has options of its own when it is of the slides
LAST_KIND = "export kind"


@dataclass(frozen=True, eq=False)
class Offer:
    """What the window held when the dialog opened."""

    snapshot: Snapshot
    shown: Mapping[str, tuple[str, Picture]]  # taken as they are on screen, with their titles
    cameras: Mapping[str, Rect | None]
    furthest: int
    slides: tuple[Slide, ...] = ()


class Options(QWidget):
    """Says `changed` whenever `order` would be another."""

    changed = Signal()

    def __init__(self, offer: Offer) -> None:
        super().__init__()
        self._offer, snapshot = offer, offer.snapshot
        algorithm, step = snapshot.algorithm, snapshot.algorithm.step_name_for(snapshot.settings)
        panels = {p.key: p.title for p in algorithm.panels_for(snapshot.settings, snapshot.dataset)}
        pictures = {CANVAS.key: algorithm.canvas_for(snapshot.dataset).title} | panels
        views = {key: title for key, (title, _) in offer.shown.items()}
        views |= pictures
        views |= {panel.key: panel.title for panel in (CURVE, ARITHMETIC)}
        beside = {key: f"{title}, and the arithmetic" for key, title in panels.items()}

        self.kind = self._choice({kind: title for kind, (title, _) in KINDS.items()})
        self.view = self._choice(views)
        self.format = self._choice({end: end[1:].upper() for end in SUFFIXES["picture"]})
        self.filmed = self._choice(pictures)
        self.beside = self._choice({"": "Nothing"} | beside)
        self.source = self._choice({SLIDES: "The slides", "run": "The run"})
        self.source.setCurrentIndex(0 if offer.slides else 1)
        self.second = self._choice(panels | {"": "Nothing"})
        self.title = self._field("the algorithm’s name")
        self.chosen_steps = self._field("0, 1, 2 and the one shown")
        self.chosen_slides = self._field("all of them")
        self.first = self._number(0, MOST_STEPS, 0, "the start")
        self.last = self._number(0, MOST_STEPS, offer.furthest, "the end")
        self.steps = self._number(0, 50, 0, "automatic")
        self.variants = self._number(1, MOST_VARIANTS, 1)
        self.sample = self._number(1, MOST_ROWS, 1, "all of them")
        self.sample.setSuffix(", sampled and rounded")
        self.caption, self.dark = QCheckBox("Captions"), QCheckBox("Dark theme")
        self.caption.setChecked(True)
        self.caption.setToolTip("Keep the sentence under each picture")
        self.dark.setToolTip("Light on dark, for dark slides")
        self.about = label(style="muted", wrap=True)

        sampled: tuple[Kind, ...] = ("worksheet",) if "table" in algorithm.reads else ()
        decked = (*TAKEN_AWAY, SLIDES) if offer.slides else ()
        stretched = "animation", "page"
        rows: list[tuple[str, str, QWidget, tuple[str, ...]]] = [
            ("Title", "The heading at the top", self.title, (*TAKEN_AWAY, SLIDES)),
            ("Of", "The lecture's slides, or the model on show", self.source, decked),
            ("Slides", "Their numbers, such as 1, 3-5", self.chosen_slides, (SLIDES,)),
            ("Steps", "Such as 0, 1, 5-7, where 0 is the start", self.chosen_steps, ("handout",)),
            ("Beside the canvas", "A second picture", self.second, TAKEN_AWAY),
            ("View", "Which picture to export", self.view, ("picture",)),
            ("Format", "PNG is pixels; SVG and PDF are vectors", self.format, ("picture",)),
            ("View", "Which picture to film", self.filmed, ("animation",)),
            ("Beside it", "A second picture in each frame", self.beside, ("animation",)),
            (f"From {step}", "Where it begins", self.first, stretched),
            (f"To {step}", "Where it ends", self.last, stretched),
            (f"{step.capitalize()} count", "How much to work by hand", self.steps, ("worksheet",)),
            ("Variants", "Sheets with different numbers", self.variants, ("worksheet",)),
            ("Rows", "A few rows are easier to work by hand", self.sample, sampled),
        ]
        self._rows: dict[QWidget, tuple[str, ...]] = {}
        for title, tip, widget, kinds in rows:
            widget.setToolTip(tip)
            widget.setAccessibleName(title)
            self._rows[holder(column(label(title), widget))] = kinds
        for box in (self.caption, self.dark):
            box.toggled.connect(self.changed)
            self._rows[box] = ("picture", "animation")
        self.kind.setAccessibleName("What to export")
        self.kind.setToolTip("The kind of file to make")
        top = column(label("What to export", "heading"), self.kind, self.about)
        self.setLayout(column(top, *self._rows, None, gap=3))
        self.setFixedWidth(230)
        self.kind.setCurrentIndex(max(0, self.kind.findData(QSettings().value(LAST_KIND))))
        self.kind.currentIndexChanged.connect(self._show_kind)
        self.source.currentIndexChanged.connect(self._show_kind)
        self._show_kind()

    @property
    def order(self) -> Order:
        kind: Kind = self.kind.currentData()
        view = (self.filmed if kind == "animation" else self.view).currentData()
        beside = self.beside
        deck: tuple[Slide, ...] = ()
        if kind in TAKEN_AWAY:
            view, beside = CANVAS.key, self.second
            deck = self._offer.slides if self.source.currentData() == SLIDES else ()
        return Order(
            kind,
            view=view,
            camera=self._offer.cameras.get(view),
            dark=self.dark.isChecked() and kind in ("picture", "animation"),
            caption=self.caption.isChecked(),
            beside=beside.currentData() or None,
            first=self.first.value(),
            last=self.last.value() or None,
            steps=self.steps.value() or None,
            variants=self.variants.value(),
            sample=self.sample.value() if self.sample.value() > 1 else None,
            deck=deck,
            chosen=(self.chosen_slides if deck else self.chosen_steps).text().strip() or None,
            title=self.title.text(),
        )

    @property
    def suffix(self) -> str:
        kind = self.order.kind
        return str(self.format.currentData()) if kind == "picture" else SUFFIXES[kind][0]

    def _show_kind(self) -> None:
        kind = self.order.kind
        QSettings().setValue(LAST_KIND, kind)
        self.about.setText(KINDS[kind][1])
        for widget, kinds in self._rows.items():
            widget.setVisible((SLIDES if self.order.deck else kind) in kinds)

    def _choice(self, titles: Mapping[str, str]) -> QComboBox:
        box = QComboBox(maxVisibleItems=16)
        for key, title in titles.items():
            box.addItem(title, key)
        box.currentIndexChanged.connect(self.changed)
        return box

    def _field(self, if_empty: str) -> QLineEdit:
        field = QLineEdit(placeholderText=if_empty)
        field.textChanged.connect(self.changed)
        return field

    def _number(self, least: int, most: int, value: int, for_least: str = "") -> QSpinBox:
        box = QSpinBox(minimum=least, maximum=most, value=value)
        box.setSpecialValueText(for_least)
        box.setMinimumHeight(26)
        box.valueChanged.connect(self.changed)
        return box
