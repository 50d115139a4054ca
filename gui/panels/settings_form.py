"""A form built from an algorithm's declared settings."""

import re
from collections.abc import Mapping
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.settings import Settings, Ui
from chalkstep.gui.base.widgets import IconButton, column, holder, label
from chalkstep.gui.panels.controls import (
    Choice,
    ChoiceOrTyped,
    Control,
    Listed,
    Number,
    Switch,
    Typed,
)

KEPT_FORMS = 8
BOOK = Ui(
    "As in", "Sets the conventions below as this book or course has them.", "view", convention=True
)


def _alternatives(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Annotated:
        return _alternatives(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [kind for option in get_args(annotation) for kind in _alternatives(option)]
    return [annotation]


def control_for(annotation: Any, ui: Ui) -> Control:
    kinds = _alternatives(annotation)
    if int in kinds or float in kinds:
        return Number(ui, whole=float not in kinds)
    if choices := [
        value for kind in kinds if get_origin(kind) is Literal for value in get_args(kind)
    ]:
        named = {value: ui.names.get(value, str(value)) for value in choices}
        return ChoiceOrTyped(ui, named) if ui.example else Choice(ui, named)
    if bool in kinds:
        return Switch(ui)
    return Typed(ui) if str in kinds else Listed(ui)


def _all_of(controls: Mapping[str, Control], book: Choice | None) -> list[Control]:
    return [book, *controls.values()] if book else [*controls.values()]


class Drawer(QWidget):
    """Controls folded away under a heading."""

    def __init__(self, heading: str, tip: str) -> None:
        super().__init__()
        self.button = IconButton("next", text=heading)
        self.button.setToolTip(tip)
        self.button.clicked.connect(self._fold)
        self.controls = column(gap=3)
        self.contents = holder(self.controls)
        self.contents.hide()
        self.setLayout(column(self.button, self.contents, gap=2))

    def _fold(self) -> None:
        opening = self.contents.isHidden()
        self.contents.setVisible(opening)
        self.button.show_icon("down" if opening else "next")


class SettingsForm(QWidget):
    """The few settings that matter, and the rest folded away."""

    changed = Signal(object, int)  # the changes, and a gesture or 0

    def __init__(self) -> None:
        super().__init__()
        self.controls: dict[str, Control] = {}
        self.typed = False  # the latest change came from a box, and not a slider or a list
        self._settings: Settings | None = None
        self._classes: int | None = None
        self._unused: tuple[str, ...] = ()
        self._main = column(gap=3)
        self._more = Drawer("More settings", "Show or hide the settings that are needed less often")
        self.conventions = Drawer("Conventions", "Show or hide the choices in which books differ")
        self.drawers, self.more = (self._more, self.conventions), self._more.button
        self.book: Choice | None = None
        self._kept: dict[type[Settings], tuple[dict[str, Control], Choice | None]] = {}
        self._book = ""  # the last chosen, of several that may agree
        self.error = label(style="error", wrap=True)
        self.error.hide()
        self.setLayout(column(self._main, column(*self.drawers), gap=3))

    def show_settings(self, settings: Settings) -> None:
        if settings == self._settings:
            return
        if type(settings) is not type(self._settings):
            self._lay_out(settings)
        self._settings = settings
        self._show_values(settings)

    def show_classes(self, count: int, unused: tuple[str, ...] = ()) -> None:
        """Leave out the settings that mean nothing with this many classes, and the `unused`."""
        if (count, unused) != (self._classes, self._unused):
            self._classes, self._unused = count, unused
            if self._settings is not None:
                self._show_values(self._settings)

    def _show_values(self, settings: Settings) -> None:
        for key, control in self.controls.items():
            control.show_value(getattr(settings, key))
            applies = control.ui.applies(settings, self._classes)
            control.setVisible(applies and key not in self._unused)
        shown = [control.ui for control in self.controls.values() if not control.isHidden()]
        self.conventions.setVisible(any(ui.convention for ui in shown))
        if self.book:
            books = settings.books()
            same = [book for book, own in books.items() if own.items() <= dict(settings).items()]
            self.book.show_value(self._book if self._book in same else next(iter(same), None))

    def _place_of(self, ui: Ui) -> QVBoxLayout:
        if ui.convention:
            return self.conventions.controls
        return self._more.controls if ui.folded else self._main

    def _lay_out(self, settings: Settings) -> None:
        """Making controls is most of a change of model, so those of the last few are kept."""
        self._put_error_away()
        for control in _all_of(self.controls, self.book):
            control.blockSignals(True)  # or a half-typed value is sent as its box disappears
            control.hide()
            control.drop_entry()
            self._place_of(control.ui).removeWidget(control)
        kind = type(settings)
        own = self._kept.pop(kind) if kind in self._kept else self._build(kind)
        self._kept[kind] = self.controls, self.book = own
        if len(self._kept) > KEPT_FORMS:
            for control in _all_of(*self._kept.pop(next(iter(self._kept)))):
                control.deleteLater()
        for control in _all_of(self.controls, self.book):
            first = control.ui.folded and control.ui.role == "start"  # an exercise begins with it
            self._place_of(control.ui).insertWidget(0 if first else -1, control)
            control.blockSignals(False)
        if self.book:
            self.book.show()
        self._more.setVisible(self._more.controls.count() > 0)

    def _build(self, kind: type[Settings]) -> tuple[dict[str, Control], Choice | None]:
        controls, book = {}, None
        if kind.presets:
            book = Choice(BOOK, {name: name for name in kind.books()})
            book.combo.setPlaceholderText("your own mixture")
            book.edited.connect(self._follow_book)
        for key, ui in kind.declared().items():
            if ui.hidden:
                continue
            controls[key] = control = control_for(kind.model_fields[key].annotation, ui)
            control.edited.connect(
                lambda value, gesture, key=key: self._ask(self.controls[key], {key: value}, gesture)
            )
        return controls, book

    def _follow_book(self, book: str) -> None:
        if self._settings is not None and self.book:
            self._book = book
            self._ask(self.book, self._settings.books()[book], 0)

    def _ask(self, control: Control, changes: Mapping[str, Any], gesture: int) -> None:
        if self._settings is None:
            return
        self._put_error_away()
        key, value = next(iter(changes.items()))
        try:
            self._settings = self._settings.changed(changes)
        except InputError as error:
            self.error.setText(control.refusal or re.sub(f"^{key}", control.ui.label, str(error)))
            layout = self._place_of(control.ui)
            layout.insertWidget(layout.indexOf(control) + 1, self.error)
            self.error.show()
        else:
            taken = {key: getattr(self._settings, key) for key in changes}
            own = isinstance(control, ChoiceOrTyped) and taken[key] not in control.named
            self.typed = own or (isinstance(control, Typed) and not isinstance(value, int | float))
            self.changed.emit(taken, gesture)
        self._show_values(self._settings)

    def _layouts(self) -> tuple[QVBoxLayout, ...]:
        return self._main, *(drawer.controls for drawer in self.drawers)

    def _put_error_away(self) -> None:
        for layout in self._layouts():
            layout.removeWidget(self.error)
        self.error.hide()
