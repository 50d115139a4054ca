"""The Prepare tab: the steps on the left; before, after and the arithmetic on the right."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QGridLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QWidget,
)

from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.settings import Ui
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.rules import MOST_NAME
from chalkstep.engine.data.sources import check_formula, respelt
from chalkstep.engine.features.prepare.steps import (
    DERIVED,
    FEATURES,
    OUTLIERS,
    STEPS,
    Preview,
    Previewer,
)
from chalkstep.engine.features.prepare.study import StepPage, StepRequest
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus, Panel, Scene
from chalkstep.engine.session.frame import Frame
from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.playback import Playback
from chalkstep.gui.base.theme import GAP
from chalkstep.gui.base.widgets import (
    Card,
    ListButton,
    Scroller,
    column,
    fix_size,
    holder,
    label,
    row,
)
from chalkstep.gui.panels.banner import Banner
from chalkstep.gui.panels.controls import Choice
from chalkstep.gui.panels.settings_form import SettingsForm
from chalkstep.gui.panels.working import WorkingCard
from chalkstep.gui.plot.scene_view import SceneView
from chalkstep.gui.plot.sheet import drawing_area
from chalkstep.gui.runtime.controller import Controller
from chalkstep.gui.runtime.worker import Report, Reporter
from chalkstep.gui.tabs.prepare.formula_box import FormulaBox
from chalkstep.gui.tabs.tab import Tab

COLUMN = Ui("Column shown", "The column in the pictures and the arithmetic.", "view")
RULE = Ui("For this column", "A rule for the column shown alone.")


class StepButton(ListButton):
    """A step's name, with what it did at the other end."""

    def __init__(self, number: int, title: str) -> None:
        tip = f"Step {number}: see the data before and after it"
        outcome = label(style="muted")
        place = label(str(number), "muted")
        fix_size(place, 16)
        super().__init__(title, tip, place, label(title), None, outcome)
        self.outcome = outcome


class InlineChoice(Choice):
    """A choice with its label beside it."""

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui, {})
        layout = self.layout()
        assert isinstance(layout, QBoxLayout)
        layout.setDirection(QBoxLayout.Direction.LeftToRight)
        layout.setSpacing(2 * GAP)
        fix_size(self.combo, 190)

    def retitle(self, title: str) -> None:
        heading = self.findChild(QLabel)
        assert heading is not None
        heading.setText(title)
        self.combo.setAccessibleName(title)


class Picture(Card):
    """A titled view that is a plot or a diagram, as its scene needs."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self._diagram = Panel(title, title, "diagram")
        self.view = SceneView(self._diagram)
        self.heading = label(title, "heading")
        self.heading.setContentsMargins(2 * GAP, GAP, 0, 0)
        layout = column(self.heading, self.view, gap=0, margin=1)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    @property
    def room(self) -> View:
        area = drawing_area(self._diagram, self.view.room)
        return View(int(area.width()), int(area.height()))

    def show_scene(self, scene: Scene) -> None:
        self.view.set_panel(replace(self._diagram, kind="plot") if scene.axes else self._diagram)
        self.view.show_scene(scene)


class Prepare(Tab):
    """Every option but scaling belongs to the data set, so changing one can be undone."""

    covers_canvas, draws = True, False

    def __init__(self, controller: Controller, commands: Mapping[str, QAction]) -> None:
        super().__init__(controller, commands)
        self.step = OUTLIERS
        self.preview: Preview | None = None
        self._column: int | None = None
        self._idle: dict[str, tuple[str, ...]] = {}  # of each step, when it was last on show
        self._focus: Focus | None = None
        self._notice: Notice | None = None  # from the window
        self._previewer = Previewer()  # used on the worker alone
        self._build_side()
        self._build_main()

    def _build_side(self) -> None:
        self.steps = {title: StepButton(number, title) for number, title in enumerate(STEPS, 1)}
        group = QButtonGroup(self)
        for title, button in self.steps.items():
            group.addButton(button)
            button.clicked.connect(partial(self.open_step, title))
        self.form, self.formula = SettingsForm(), FormulaBox(self._derive)
        self.form.changed.connect(self._change)
        self.ticks = QListWidget()
        self.ticks.setObjectName("ticks")
        self.ticks.setAccessibleName("Columns to learn from")
        self.ticks.setToolTip("A column without a tick is left out of every step.")
        self.ticks.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.ticks.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.ticks.setMinimumHeight(70)
        self.ticks.itemChanged.connect(self._tick)
        steps = column(*self.steps.values(), gap=0)
        ticking = column(label(self.ticks.accessibleName()), self.ticks)
        ticking.setStretch(1, 1)
        self._ticking = holder(ticking)
        layout = column(steps, self.form, self.formula, self._ticking, None, gap=3)
        layout.setStretchFactor(self._ticking, 100)
        layout.setContentsMargins(0, 0, 2 * GAP, GAP)
        self.side = Scroller(layout)

    def _build_main(self) -> None:
        self.before, self.after, self.table = map(Picture, ("Before", "After", "Rows"))
        for picture in (self.before, self.after, self.table):
            picture.view.setMinimumHeight(120)  # as under a lesson's card
            picture.view.view_changed.connect(self.controller.requests.refresh)
            picture.view.changes_asked.connect(self._change)
        self.table.view.selected.connect(self.controller.select)
        self.title = label(style="heading")
        card = WorkingCard(self.title)
        self.working, self.offers = card.working, card.offers
        self.offers.chosen.connect(self._take_offer)
        self._card, self._grid = card, QGridLayout()
        grid = self._grid
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2 * GAP)
        for place, widget in enumerate((self.before, self.after, self.table, card)):
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            grid.addWidget(widget, *divmod(place, 2))
        for side in (0, 1):
            grid.setColumnStretch(side, 1)
            grid.setRowStretch(side, 1)
            grid.setRowMinimumHeight(side, 160)  # in a short window, the tab scrolls instead
        self.banner = Banner()
        self.banner.fixes.chosen.connect(self.controller.apply_fix)
        layout = column(self.banner, self._build_strip(), grid, gap=2)
        layout.setStretch(2, 1)
        self.main = Scroller(layout)

    def _build_strip(self) -> QWidget:
        """Above the pictures: the column that they show, its own rule, and the outcome."""
        self.chooser, self.rule = InlineChoice(COLUMN), InlineChoice(RULE)
        self.chooser.edited.connect(self._choose_column)
        self.rule.edited.connect(self._choose_rule)
        self.summary = label(style="muted", wrap=True)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy = self.chooser.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # or the pictures would jump from step to step
        self.chooser.setSizePolicy(policy)
        layout = row(self.chooser, self.rule, self.summary, gap=4)
        layout.setStretchFactor(self.summary, 1)
        return holder(layout)

    def open_step(self, title: str) -> None:
        self.step, self._column = title, None
        self.rule.hide()  # until it is this step's
        self.show_experiment(reframe=True)
        self.redraw()

    def reporter(self) -> Reporter:
        request = StepRequest(self.step, self._column, self.before.room, self.table.room)
        previewer = self._previewer

        def report(session: Session, playback: Playback, frame: Frame) -> Report:
            preview = previewer.preview(session, request)
            formulas = preview.page.explanation.formulas
            return Report(frame, (preview, session.focus), formulas=formulas)

        return report

    def show_notice(self, notice: Notice) -> None:
        self._notice = replace(notice, fixes=tuple(f for f in notice.fixes if not f.command))
        self.banner.repeat(self._notice)

    def show_experiment(self, reframe: bool) -> None:
        if reframe:
            self._notice = None
        self.steps[self.step].setChecked(True)
        self.title.setText(self.step)
        self._show_form()
        self.formula.setVisible(self.step == DERIVED)
        self._ticking.setVisible(self.step == FEATURES)
        if self.step == FEATURES:
            self._show_ticks()

    def _show_form(self) -> None:
        controller, step = self.controller, STEPS[self.step]
        idle = self._idle.get(self.step, ())
        self.form.show_settings(
            step.form(controller.dataset.preparation, controller.settings, idle)
        )
        self.form.setVisible(bool(step.options))

    def _show_ticks(self) -> None:
        dataset, ticks = self.controller.recast, self.ticks
        every, unused = dataset.table.names, set(dataset.preparation.unused)
        names = [every[index] for index in dataset.offered(self.controller.task).features]
        names += dict(dataset.preparation.derived)
        with QSignalBlocker(ticks):
            if names != [ticks.item(place).text() for place in range(ticks.count())]:
                ticks.clear()
                ticks.addItems(names)
            for place, name in enumerate(names):
                state = Qt.CheckState.Unchecked if name in unused else Qt.CheckState.Checked
                ticks.item(place).setCheckState(state)

    def show_frame(self, frame: Frame, payload: Any, glide_ms: int) -> None:
        preview, self._focus = payload
        trouble = frame.notice if frame.notice and frame.notice.trouble else None
        self.banner.show_notice(self._notice or trouble)
        if preview is self.preview or preview.request.step != self.step:
            return
        self.preview, page = preview, preview.page
        self._show_pictures(page)
        self.working.show_explanation(page.explanation)
        self.offers.show_fixes(page.offers)
        self._idle[self.step] = page.idle
        self._show_form()
        self.rule.setVisible(page.rule is not None)
        if page.rule:
            self.rule.retitle(page.rule.label or RULE.label)
            self.rule.offer({words: words for words in page.rule.choices})
            self.rule.show_value(page.rule.chosen)
        if self.step == DERIVED:
            self.formula.show_column(page.formula)
        self.chooser.offer({index: preview.names[index] for index in page.columns})
        self.chooser.show_value(page.column)
        self.chooser.setVisible(bool(page.columns))
        self.summary.setText(preview.summary)
        for title, button in self.steps.items():
            button.outcome.setText(preview.outcomes.get(title, ""))

    def _show_pictures(self, page: StepPage) -> None:
        """A step with nothing to work on has only its words."""
        pictures = self.before, self.after, self.table
        if page.empty != self.before.isHidden():
            self._grid.removeWidget(self._card)
            if page.empty:
                self._grid.addWidget(self._card, 0, 0, 2, 2)
            else:
                self._grid.addWidget(self._card, 1, 1)
        self.after.heading.setText(page.after_title)
        for picture, scene in zip(pictures, (page.before, page.after, page.table), strict=True):
            picture.setHidden(page.empty)
            picture.show_scene(scene)

    def _choose_column(self, index: int) -> None:
        self._column = index
        self.redraw()

    def _choose_rule(self, words: str) -> None:
        if self.preview and self.preview.page.rule:
            self._change(self.preview.page.rule.choices[words])

    def _derive(self, name: str, formula: str) -> None:
        dataset = self.controller.recast
        formula = respelt(formula, dataset.table)
        name = name or formula[:MOST_NAME].strip()
        check_formula(dataset, self.controller.task, name, formula)
        changes = dataset.preparation.with_rule("derived", name, formula)
        self._change(changes)
        self._choose_column(len(dataset.table.columns) + list(dict(changes["derived"])).index(name))

    def _tick(self, item: QListWidgetItem) -> None:
        others = [
            name for name in self.controller.dataset.preparation.unused if name != item.text()
        ]
        ticked = item.checkState() == Qt.CheckState.Checked
        self._change({"unused": others if ticked else [*others, item.text()]})

    def _change(self, changes: Mapping[str, Any], gesture: int = 0) -> None:
        controller, preparation = self.controller, self.controller.dataset.preparation
        if "scaling" in changes:
            controller.change_settings(changes, gesture)
        elif preparation.changed(changes) != preparation:
            if self.preview and self.step != FEATURES:  # the column on show stays
                self._column = self.preview.page.column
            controller.change_preparation(changes, gesture)
        controller.select(self._focus)

    def _take_offer(self, fix: Fix) -> None:
        if fix.changes or fix.preparation:
            self._change(fix.changes or fix.preparation)
            return
        self._column = None
        if fix.data and not fix.algorithm:  # the algorithm keeps its settings
            self.controller.document.load(load_data(fix.data))
        else:
            self.controller.apply_fix(fix)


TAB = Prepare
