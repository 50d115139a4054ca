"""The Tune tab's choices: the method, the settings to search, and the folds."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QLabel

from chalkstep.engine.base.arithmetic import plural_of
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.settings import Ui
from chalkstep.engine.features.evaluate.search import Setup
from chalkstep.engine.features.tune.explain import PURPOSES
from chalkstep.engine.features.tune.knobs import Knob, Shape, knobs_of, unused_in
from chalkstep.engine.features.tune.plan import Plan
from chalkstep.gui.base.theme import GAP
from chalkstep.gui.base.widgets import ListButton, Scroller, column, holder, label
from chalkstep.gui.panels.controls import Choice, Number, Switch, Typed

METHODS = {
    "folds": "Cross-validate",
    "grid": "Grid search",
    "random": "Random search",
    "sizes": "Learning curve",
}
SETTINGS = (
    Ui("Search", "The setting to search. The others stay as they are in the Train tab.", "view"),
    Ui("Together with", "A second setting turns the curve into a heat map.", "view"),
)
VALUES = Ui(
    "Values",
    "With commas between them; two hidden layers are written like 8-4. "
    "Empty the box to get the proposed values back.",
    "view",
)
STRATIFIED = Ui("Stratified", "Gives every fold, and the split, the same mix of classes.")


class Values(Typed):
    """The values for the setting chosen above it, which serves as its label."""

    def arrange(self) -> None:
        self.setLayout(column(self.box))


class TuneSide(Scroller):
    """Reports only plans that are valid, and says what is wrong with any other."""

    planned = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._plan = Plan()
        self._searched: list[Knob] = []
        self.methods = {method: self._method_button(method) for method in METHODS}
        group = QButtonGroup(self)
        for button in self.methods.values():
            group.addButton(button)
        self.settings = [Choice(ui, {}) for ui in SETTINGS]
        self.values = [Values(VALUES) for _ in SETTINGS]
        for place, (setting, values) in enumerate(zip(self.settings, self.values, strict=True)):
            setting.edited.connect(lambda key, _, place=place: self._choose(place, key))
            values.edited.connect(lambda text, _, place=place: self._type(place, text))
        declared = Plan.declared()
        self.numbers = {
            key: Number(declared[key], whole=True) for key in ("tries", "folds", "steps")
        }
        for key, number in self.numbers.items():
            number.edited.connect(lambda value, _, key=key: self.ask({key: value}))
        self._steps = self.numbers["steps"].findChildren(QLabel)[0]
        self.stratified = Switch(STRATIFIED)
        self.error = label(style="error", wrap=True)
        self.error.hide()
        self._search = holder(column(*map(column, self.settings, self.values), gap=2))
        methods, numbers = column(*self.methods.values(), gap=0), self.numbers.values()
        self._form = holder(column(self.error, self._search, *numbers, self.stratified, gap=2))
        layout = column(methods, self._form, None, gap=2)
        layout.setContentsMargins(0, 0, 2 * GAP, GAP)
        self.hold(layout)

    def _method_button(self, method: str) -> ListButton:
        title = METHODS[method]
        button = ListButton(title, f"<p>{PURPOSES[method]}</p>", label(title))
        button.clicked.connect(partial(self.ask, {"method": method}))
        return button

    def show_usable(self, usable: bool) -> None:
        self.setEnabled(usable)
        self._form.setVisible(usable)

    def show_plan(self, plan: Plan, setup: Setup, shape: Shape) -> None:
        self._plan, algorithm = plan, setup.algorithm
        self.methods[plan.method].setChecked(True)
        unused = unused_in(setup)
        searched = plan.searched(setup.settings, shape, unused)
        self._searched = knobs = list(searched)
        usable = knobs_of(setup.settings, unused)
        labels: dict[object, str] = {key: knob.ui.label for key, knob in usable.items()}
        others = {key: text for key, text in labels.items() if key != knobs[0].key}
        for place, offered in enumerate((labels, {None: "nothing else", **others})):
            knob = knobs[place] if place < len(knobs) else None
            self.settings[place].offer(offered)
            self.settings[place].show_value(knob and knob.key)
            self.values[place].show_value(", ".join(searched[knob]) if knob else "")
            self.values[place].setVisible(knob is not None)
        self._search.setVisible(plan.searches)
        filled = plan.changed({"steps": plan.steps_for(algorithm)})
        for key, number in self.numbers.items():
            number.show_value(getattr(filled, key))
        self.numbers["tries"].setVisible(plan.method == "random")
        self._steps.setText(f"{plural_of(algorithm.step_name).capitalize()} per fit")
        self.numbers["steps"].setVisible(not algorithm.constructive)
        self.stratified.show_value(setup.dataset.preparation.stratified)
        self.stratified.setVisible(setup.task == "classification")

    def ask(self, changes: Mapping[str, Any]) -> None:
        try:
            self._plan = self._plan.changed(changes)
            self.error.hide()
        except InputError as error:
            self.error.setText(str(error)[0].upper() + str(error)[1:])
            self.error.show()
        self.planned.emit(self._plan)

    def _choose(self, place: int, key: str | None) -> None:
        keys: list[str | None] = [knob.key for knob in self._searched]
        keys[place : place + 1] = [key]
        self.ask({"varying": list(dict.fromkeys(filter(None, keys)))})

    def _type(self, place: int, text: str) -> None:
        typed = dict(self._plan.typed) | {self._searched[place].key: text}
        self.ask({"typed": tuple(typed.items())})
