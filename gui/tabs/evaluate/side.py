"""The Evaluate tab's controls: the split, early stopping, the cover and studies to try."""

from collections.abc import Sequence
from dataclasses import replace

from chalkstep.engine.algorithms import MODULES, algorithm_named
from chalkstep.engine.algorithms.shared.settings import PATIENCE
from chalkstep.engine.base.settings import Ui
from chalkstep.engine.data.preparation import Preparation
from chalkstep.engine.data.series import in_time_order
from chalkstep.engine.features.evaluate.pages.judge import Assessment
from chalkstep.engine.features.evaluate.pages.page import PART_NAMES
from chalkstep.engine.session.frame import Frame
from chalkstep.gui.base.theme import GAP
from chalkstep.gui.base.widgets import Scroller, column, holder, label, push_button, row
from chalkstep.gui.panels.controls import Choice, Number, Switch
from chalkstep.gui.panels.fixes import FixButtons

SPLITS = ((100, 0, 0), (60, 20, 20), (70, 15, 15), (50, 25, 25), (80, 20, 0), (80, 0, 20))
SPLIT = Ui("Train / validation / test", "The percentage of the rows that goes to each part.")
PART = Ui("Rows to look at", "The part that the confusion matrix and baseline are about.", "view")
NO_SPLIT = "Choose a split, to score the model on rows that it has not learnt from."
STOP_EARLY = replace(PATIENCE, label="Stop early after", names={0: "never"})


def _named(splits: Sequence[tuple[int, int, int]]) -> dict[object, str]:
    names: dict[object, str] = {split: " / ".join(map(str, split)) for split in splits}
    return names | {SPLITS[0]: "no split"}


class Side(Scroller):
    """In the order of the work, from the top. Each control is shown only where it applies."""

    def __init__(self) -> None:
        super().__init__()
        declared = Preparation.declared()
        self.split = Choice(SPLIT, _named(SPLITS))
        self.stratified = Switch(declared["stratified"])
        self.deal = push_button(
            "Deal again", "Deal the rows into the parts anew, and start again.", wrap=True
        )
        self.patience = Number(STOP_EARLY, whole=True)
        self.best = push_button(
            "Go to the best model",
            "Go to where the validation loss was lowest: the timeline's star.",
            wrap=True,
        )
        self.part = Choice(PART, {})
        self.uncover = push_button(
            "Uncover the test score", "Do this once, when all is decided.", wrap=True
        )
        self.warning = label(style="error", wrap=True)
        self.studies: list[FixButtons] = []
        self._parts: tuple[str, ...] = ()
        self._held_out = False
        self.advice = label(NO_SPLIT, "muted", wrap=True)
        self._stopping = holder(column(self.patience, self.best))
        dealing = column(self.split, self.advice, row(self.stratified, self.deal))
        controls = holder(column(dealing, self._stopping, column(self.part, self.uncover), gap=4))
        for widget in (self.advice, self._stopping, self.part, self.uncover):
            widget.hide()  # until a frame says that they apply
        trials = column(label("Things to try", "muted"))
        layout = column(controls, self.warning, None, trials, gap=3)
        layout.setContentsMargins(GAP, GAP, 2 * GAP, GAP)
        self.hold(layout)
        for name in MODULES:
            for heading, fixes in algorithm_named(name).studies.items():
                self.studies.append(buttons := FixButtons(row() if heading else column(), heading))
                trials.addWidget(buttons)
                buttons.show_fixes(tuple(replace(fix, algorithm=name) for fix in fixes))

    def show_split(self, preparation: Preparation, classes: bool) -> None:
        self.split.offer(_named((*SPLITS, preparation.split)))
        self.split.show_value(preparation.split)
        self.stratified.show_value(preparation.stratified)
        dealt = preparation.holds_out and not in_time_order(preparation)
        self.stratified.setVisible(classes and dealt)
        self.deal.setVisible(dealt)
        self._held_out = preparation.holds_out

    def show_verdict(self, frame: Frame, verdict: Assessment) -> None:
        track = frame.track  # a model that is solved at once has nowhere to stop
        watched = bool(track and track.best is not None and (track.trains or track.furthest))
        self.advice.setVisible(bool(verdict.parts) and not self._held_out)
        self.part.setVisible(len(verdict.parts) > 1)
        self._stopping.setVisible(watched)
        if verdict.parts != self._parts:
            self._parts = verdict.parts
            self.part.offer({part: PART_NAMES[part] for part in verdict.parts})
        self.part.show_value(verdict.part)
        self.uncover.setVisible(verdict.covered)
        self.warning.setText(verdict.warning)
