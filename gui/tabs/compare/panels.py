"""The starting points above the runs, and the selected run's settings beside them."""

from collections.abc import Mapping, Sequence
from html import escape

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from chalkstep.engine.algorithms import MODULES, algorithm_named
from chalkstep.engine.base.settings import Ui
from chalkstep.engine.features.compare.report import Entry
from chalkstep.engine.features.compare.starts import Start
from chalkstep.gui.base.theme import GAP
from chalkstep.gui.base.widgets import (
    Scroller,
    column,
    empty,
    holder,
    label,
    literal,
    push_button,
    row,
)
from chalkstep.gui.panels.controls import Choice, Switch
from chalkstep.gui.panels.settings_form import SettingsForm

FORKED = "Change a setting or move a point, then play."


class StartBar(QWidget):
    """One button for each starting point, and those that add a run."""

    chosen = Signal(str)

    def __init__(self, commands: Mapping[str, QAction]) -> None:
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        self._starts: Sequence[Start] = ()
        self._row = row(gap=0)
        starts = holder(self._row)
        starts.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.back = push_button(
            "Back", "Bring back the comparison that this one replaced.", wrap=True
        )
        self.hold_out = push_button(
            "Hold out 25%", "Keep a quarter of the rows for validation, and begin again.", wrap=True
        )
        self.add = push_button(
            "Add a run", "Add a run with the selected one's settings.", wrap=True
        )
        self.fork = push_button("Fork here", commands["fork"].toolTip(), wrap=True)
        self.fork.clicked.connect(commands["fork"].trigger)
        self.back.hide()
        layout = row(
            label("Compare", "muted"), starts, self.back, self.hold_out, self.add, self.fork
        )
        layout.setStretch(1, 1)
        layout.setContentsMargins(2 * GAP, 0, 0, 0)
        self.setLayout(layout)

    def show_starts(self, starts: Sequence[Start], chosen: str) -> None:
        if starts is not self._starts:
            self._starts = starts
            empty(self._row)
            self.buttons = {start.title: self._button(start) for start in starts}
            self._row.addStretch(1)
        for title, one in self.buttons.items():
            one.setChecked(title == chosen)

    def _button(self, start: Start) -> QToolButton:
        made = QToolButton()
        made.setText(literal(start.title))
        made.setCheckable(True)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        made.setToolTip(f"<nobr>{escape(start.tip)}</nobr>")
        made.clicked.connect(lambda: self.chosen.emit(start.title))
        self._row.addWidget(made)
        return made


class RunPanel(Scroller):
    """The selected run: its algorithm, its settings, and what can be done with it."""

    def __init__(self) -> None:
        super().__init__()
        self.algorithm = Choice(Ui("Algorithm", "What this run uses."), {})
        self.title, self.hint = label(style="heading"), label(FORKED, "muted", wrap=True)
        self.form = SettingsForm()
        self.picture = Choice(Ui("Show", "What every run's picture is of.", "view"), {})
        self.alone = Switch(
            Ui("Edit points in one run", "Otherwise every run gets each edit.", "live")
        )
        self.share = push_button(
            "Use the shared points", "Drop this run's own edits to the points.", wrap=True
        )
        self.take = push_button(
            "Open in Train", "Go on with a copy of this run in the Train tab.", wrap=True
        )
        self.remove = push_button("Remove", "Take this run out of the comparison.", wrap=True)
        self._offered: tuple[object, object] = (), ()
        layout = column(
            column(self.title, self.hint, row(self.take, self.remove)),
            self.algorithm,
            self.form,
            self.picture,
            column(self.alone, self.share, gap=2),
            None,
            gap=3,
        )
        layout.setContentsMargins(GAP, GAP, 2 * GAP, GAP)
        self.hold(layout)

    def show_entry(self, entry: Entry, runs: int, *, alone: bool) -> None:
        algorithm, settings, dataset = entry.frame.algorithm, entry.frame.settings, entry.dataset
        panels = algorithm.canvas_for(dataset), *algorithm.panels_for(settings, dataset)
        if (offered := ((algorithm, dataset.layout), panels)) != self._offered:
            self._offered = offered
            self.picture.offer({panel.key: panel.title for panel in panels})
            self.algorithm.offer(
                {
                    other.name: other.title
                    for other in map(algorithm_named, MODULES)
                    if other is algorithm
                    or (other.suits(dataset) and bool(other.reads) == bool(algorithm.reads))
                }
            )
        fork = entry.fork
        self.title.setText(f"Run {entry.letter}" + (f", forked from {fork.parent}" if fork else ""))
        self.hint.setVisible(fork is not None)
        self.algorithm.show_value(algorithm.name)
        self.form.show_settings(settings)
        unused = algorithm.unused_settings(dataset)
        self.form.show_classes(algorithm.class_count(settings, dataset), unused)
        self.picture.show_value(entry.panel.key)
        self.alone.show_value(alone)
        self.alone.setVisible(algorithm.has_points(dataset))
        self.share.setVisible(entry.own_points)
        self.remove.setEnabled(runs > 1)
