"""A form built from an algorithm's declared settings."""

from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.settings import Settings, Ui
from chalkstep.gui.base.widgets import IconButton, column, empty, holder, label
from chalkstep.gui.panels.controls import Choice, Control, Listed, Number, Switch, Typed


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
        return Choice(ui, {value: ui.names.get(value, str(value)) for value in choices})
    if bool in kinds:
        return Switch(ui)
    return Typed(ui) if str in kinds else Listed(ui)


class SettingsForm(QWidget):
    """The few settings that matter, and the rest folded away."""

    changed = Signal(object, int)  # the changes, and a gesture or 0

    def __init__(self) -> None:
        super().__init__()
        self.controls: dict[str, Control] = {}
        self.typed = False  # the latest change came from a box, and not a slider or a list
        self._settings: Settings | None = None
        self._classes: int | None = None
        self._main, self._folded = column(gap=3), column(gap=3)
        self._drawer = holder(self._folded)
        self._drawer.hide()
        self.more = IconButton("next", text="More settings")
        self.more.setToolTip("Show or hide the settings that are needed less often")
        self.more.clicked.connect(self._fold)
        self.error = label(style="error", wrap=True)
        self.error.hide()
        self.setLayout(column(self._main, self.more, self._drawer, gap=3))

    def show_settings(self, settings: Settings) -> None:
        if settings == self._settings:
            return
        if type(settings) is not type(self._settings):
            self._build(settings)
        self._settings = settings
        self._show_values(settings)

    def show_classes(self, count: int) -> None:
        """Leave out the settings that mean nothing with this many classes."""
        if count != self._classes:
            self._classes = count
            if self._settings is not None:
                self._show_values(self._settings)

    def _show_values(self, settings: Settings) -> None:
        for key, control in self.controls.items():
            control.show_value(getattr(settings, key))
            control.setVisible(control.ui.applies(settings, self._classes))

    def _build(self, settings: Settings) -> None:
        for control in self.controls.values():
            control.blockSignals(True)  # or a half-typed value is sent as its box disappears
        self._put_error_away()
        empty(self._main)
        empty(self._folded)
        self.controls = {}
        for key, ui in settings.declared().items():
            if ui.hidden:
                continue
            control = control_for(type(settings).model_fields[key].annotation, ui)
            control.edited.connect(lambda value, gesture, key=key: self._ask(key, value, gesture))
            (self._folded if ui.folded else self._main).addWidget(control)
            self.controls[key] = control
        self.more.setVisible(self._folded.count() > 0)

    def _ask(self, key: str, value: object, gesture: int) -> None:
        if self._settings is None:
            return
        control = self.controls[key]
        try:
            self._settings = self._settings.changed({key: value})
        except InputError as error:
            self._put_error_away()
            self.error.setText(control.refusal or str(error).replace(key, control.ui.label, 1))
            layout = self._folded if control.ui.folded else self._main
            layout.insertWidget(layout.indexOf(control) + 1, self.error)
            self.error.show()
        else:
            self._put_error_away()
            self.typed = isinstance(control, Typed) and not isinstance(value, int | float)
            self.changed.emit({key: getattr(self._settings, key)}, gesture)
        self._show_values(self._settings)

    def _put_error_away(self) -> None:
        self._main.removeWidget(self.error)
        self._folded.removeWidget(self.error)
        self.error.hide()

    def _fold(self) -> None:
        opening = self._drawer.isHidden()
        self._drawer.setVisible(opening)
        self.more.show_icon("down" if opening else "next")
