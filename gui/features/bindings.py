"""What the commands of `actions` do. Those of the File menu are in `files`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import get_args

from PySide6.QtCore import QSettings

from chalkstep.engine.data.editing import MOST_DRAWN_CLASSES
from chalkstep.gui import tabs
from chalkstep.gui.base import theme
from chalkstep.gui.base.actions import ZOOMS, connect_actions
from chalkstep.gui.base.screen import keep_on_screen
from chalkstep.gui.panels.keys import KeysDialog
from chalkstep.gui.plot.canvas import Canvas, Tool
from chalkstep.gui.runtime import transport
from chalkstep.gui.window import Window

EXPORTS = "export", "copy-picture", "copy-latex"


def bind_commands(window: Window) -> None:
    commands, canvas, speed = window.commands, window.canvas, window.bar.speed
    slots: dict[str, Callable[[], object]] = {
        "data": partial(_show_picker, window),
        "homework": partial(_set_homework, window),
        "quit": window.close,
        "undo": window.document.undo,
        "redo": window.document.redo,
        "fork": partial(_fork, window),
        "deselect": partial(_escape, window),
        "query": partial(_switch_query, window),
        "keys": lambda: KeysDialog(window, commands).show(),
        "clear": window.controller.clear_points,
        "faster": lambda: speed.setValue(speed.value() + 1),
        "slower": lambda: speed.setValue(speed.value() - 1),
        "fit": lambda: canvas.look_at(None),
        "next-tab": partial(_turn_tab, window, 1),
        "tab-before": partial(_turn_tab, window, -1),
        "dark": lambda: _switch_theme(dark=commands["dark"].isChecked()),
    }
    slots |= {name: partial(canvas.zoom, factor) for name, factor in ZOOMS.items()}
    slots |= {name: partial(window.move_run, name) for name in transport.INTENTS}
    slots |= {name: partial(_export, window, name) for name in EXPORTS}
    slots |= {tool: partial(_use_tool, canvas, tool) for tool in get_args(Tool)}
    for index in range(MOST_DRAWN_CLASSES):
        slots[f"class-{index + 1}"] = partial(window.top.classes.choose, index)
    connect_actions(commands, slots)
    commands["snap"].toggled.connect(canvas.snap)
    commands["present"].toggled.connect(window.presenter.present)
    commands["present"].toggled.connect(window.notes.present)
    commands["present"].toggled.connect(lambda _: canvas.setFocus())
    commands["present"].toggled.connect(commands["side"].setEnabled)
    commands["side"].toggled.connect(partial(window.presenter.want_side, "asked"))
    commands["side"].setEnabled(False)
    commands["point"].setChecked(True)
    commands["dark"].setChecked(theme.current().dark)


def _show_picker(window: Window) -> None:
    window.picker.show_current(window.document.dataset)
    window.picker.move(window.top.mapToGlobal(window.top.rect().bottomLeft()))
    window.picker.show()
    keep_on_screen(window.picker)


def _fork(window: Window) -> None:
    window.tab(tabs.COMPARE).fork()
    window.open_tab(tabs.COMPARE)


def _escape(window: Window) -> None:
    if window.requests.slow:
        window.requests.worker.cancel()
    window.controller.select(None)
    window.commands["present"].setChecked(False)


def _switch_query(window: Window) -> None:
    """Unpin the query, or pin it: under the pointer, or else at typical values to type over."""
    controller, place = window.controller, window.canvas.pointed_place
    if window.document.project.query:
        controller.unpin_query()
    elif place and controller.has_points:
        controller.move_query(place)
    else:
        controller.pin_query(controller.query, "pinning the query")
        if window.query_bar.isVisible():
            window.query_bar.begin_typing()
    window.commands["query"].setChecked(bool(window.document.project.query))


def _turn_tab(window: Window, by: int) -> None:
    window.tabs.setCurrentIndex((window.tabs.currentIndex() + by) % window.tabs.count())


def _switch_theme(*, dark: bool) -> None:
    QSettings().setValue("dark", dark)
    theme.apply(theme.DARK if dark else theme.LIGHT)


def _export(window: Window, name: str) -> None:
    from chalkstep.gui.features.export.commands import perform

    perform(window, name)


def _set_homework(window: Window) -> None:
    from chalkstep.gui.features.homework.dialog import HomeworkDialog

    if snapshot := window.controller.snapshot:
        file = window.windowFilePath()
        HomeworkDialog(window, snapshot, Path(file) if file else None).open()


def _use_tool(canvas: Canvas, tool: Tool) -> None:
    canvas.tool = tool
    canvas.update()
