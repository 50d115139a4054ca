"""Turns what the user does into changes of the document and intents for the engine."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtGui import QGuiApplication

from engine.algorithms import algorithm_named
from engine.algorithms.contract import Notice
from engine.arrays import Floats, Ints
from engine.data import editing
from engine.data.catalogue import load_data
from engine.data.dataset import Dataset, Task
from engine.data.plane import Axes, Shown, shown_columns
from engine.data.telling import editing_axes, telling_axes
from engine.errors import Fix
from engine.frame import Frame
from engine.saving.snapshot import Snapshot, capture
from engine.scene.marks import Focus
from engine.session import Session
from engine.settings import Settings
from engine.timeline.playback import Playback
from gui import transport
from gui.conductor import Conductor
from gui.document import Document
from gui.views.scene_view import SceneView, gestures
from gui.worker import Intent, Reply, Report, Request, Worker

DISPLACED = Notice(
    "This data has taken the place of your own.", (Fix("Bring mine back", command="undo"),), False
)
NO_COLUMNS = Notice(
    "Points can be added and moved only while the canvas shows the table’s own columns.",
    (Fix("Show columns", command="columns"),),
    trouble=False,
)


class Controller(QObject):
    """Knows what the user has asked for, which may be ahead of what the worker has done."""

    experiment_changed = Signal(bool)  # whether it is another picture, to be framed anew
    noticed = Signal(object)  # a Notice that does not come from the run

    def __init__(self, name: str, request: Callable[[list[Intent]], Request]) -> None:
        super().__init__()
        self.algorithm = algorithm_named(name)
        self.settings: Settings = self.algorithm.settings()
        self.document = Document(load_data(self.algorithm.example))
        self.axes: Axes = None
        self.fault = ""  # the report on the last unexpected exception
        self.drawn_class: Callable[[], int] = lambda: 0  # that new points get
        self._experiment = object()  # another for each one that is opened
        self._shown: tuple[object, Snapshot | None] = None, None
        self.conductor = Conductor(Worker(name, self.dataset), partial(self._watching, request))
        self._drawn_by: tuple[object, int] = None, 0  # and the gesture at which that began
        self._asked_data = self._drawn_data = self.dataset
        self.conductor.replied.connect(self._note_reply)
        self.tell = self.conductor.tell
        self.document.changed.connect(self._data_changed)
        self.choose_axes(telling_axes(self.dataset, self.task))

    @property
    def dataset(self) -> Dataset:
        return self.document.dataset

    @property
    def snapshot(self) -> Snapshot | None:
        """The experiment as of the latest frame, if it has had one."""
        experiment, snapshot = self._shown
        return snapshot if experiment is self._experiment else None

    def _watching(self, make: Callable[[list[Intent]], Request], intents: list[Intent]) -> Request:
        """Take a snapshot with each frame, so that autosave never has to interrupt play."""
        request, experiment = make(intents), self._experiment
        self._asked_data = self.dataset

        def report(session: Session, playback: Playback, frame: Frame) -> Report:
            self._shown = experiment, capture(session, playback.pace)
            return request.reporter(session, playback, frame) if request.reporter else Report(frame)

        return replace(request, reporter=report)

    def take_over(self, opened: Session, pace: int, *, example: bool = False) -> None:
        """Drop the present experiment, undo history and all, for one that was opened or is new."""
        self.algorithm, self.settings, self.axes = opened.algorithm, opened.settings, opened.axes
        self.document.begin(opened.dataset, example=example)
        self._experiment = object()

        def become(session: Session, playback: Playback) -> None:
            playback.pause()
            playback.pace = pace
            session.become(opened)

        self.tell(become)
        self.experiment_changed.emit(True)

    @property
    def has_points(self) -> bool:
        """Whether the canvas shows the table's rows, for the tools to edit."""
        return self.algorithm.has_points(self.dataset)

    def behind(self) -> bool:
        """Whether a change of the data has yet to be drawn."""
        return self._drawn_data is not self.dataset and not self.conductor.idle

    def link(self, view: SceneView) -> None:
        """Have a view's selections, drags and buttons go to the algorithm."""
        view.view_changed.connect(self.conductor.refresh)
        view.behind = self.behind

        def if_current(slot: Callable[..., None]) -> Callable[..., None]:
            # A picture of the algorithm before stays up for a moment, and a drag may outlast it.
            def passed_on(*values: object) -> None:
                drawn_by, since = self._drawn_by
                if drawn_by is self.algorithm and view.gesture > since:
                    slot(*values)

            return passed_on

        view.selected.connect(if_current(self.select))
        view.dragged.connect(if_current(self.drag))
        view.changes_asked.connect(if_current(self.change_settings))

    def _note_reply(self, reply: Reply) -> None:
        self._drawn_data = self._asked_data
        if reply.report and reply.report.frame.algorithm is not self._drawn_by[0]:
            self._drawn_by = reply.report.frame.algorithm, next(gestures)

    @property
    def task(self) -> Task:
        return self.algorithm.task(self.settings, self.dataset)

    def choose_algorithm(
        self, name: str, changes: Mapping[str, Any] | None = None, data: str | None = None
    ) -> None:
        """Switch algorithm. The user's data stays; an untouched example gives way to the new."""
        self.algorithm = algorithm = algorithm_named(name)
        untouched = self.document.version.example and changes is None
        changes = algorithm.kept_from(self.settings) if changes is None else changes
        self.settings = algorithm.settings.checked(changes)
        before = self.dataset
        with QSignalBlocker(self.document):
            if data:
                self.document.replace(load_data(data), example=True)
            elif untouched or not algorithm.suits(self.dataset):
                self.load_example()
        dataset = self.dataset

        def choose(session: Session, playback: Playback) -> None:
            playback.pause()
            session.choose(name, changes, dataset)
            playback.pace, session.pointer = algorithm.pace_for(session.settings), None

        self.tell(choose)
        self.choose_axes(telling_axes(dataset, self.task))
        if dataset is not before and self.document.just_displaced:
            self.noticed.emit(DISPLACED)

    def load_example(self) -> None:
        if self.algorithm.reads:
            self.document.replace(load_data(self.algorithm.example), example=True)

    def change_settings(self, changes: Mapping[str, Any], gesture: int = 0) -> None:
        def change(session: Session, playback: Playback) -> None:
            usual = session.algorithm.pace_for(session.settings)
            session.change(changes, gesture or None)
            if (pace := session.algorithm.pace_for(session.settings)) != usual:
                playback.pace = pace
            if session.running and not session.running.ended:
                playback.resume_if_ran_out()

        self.tell(change, key=("settings", gesture) if gesture else None)

    def change_preparation(self, changes: Mapping[str, Any], gesture: int = 0) -> bool:
        """Prepare or split the same table in another way. False if that changes nothing."""
        dataset, axes = self.dataset, self.axes
        preparation = dataset.preparation.changed(changes)
        if preparation == dataset.preparation:
            return False
        self.document.replace(replace(dataset, preparation=preparation), gesture)
        if axes:
            self.choose_axes(axes)
        return True

    def choose_axes(self, axes: Axes) -> None:
        self.axes, self._axes_for = axes, _columns_of(self.dataset)
        self.tell(lambda session, _: setattr(session, "axes", axes))
        self.experiment_changed.emit(True)

    def select(self, focus: Focus | None) -> None:
        self.tell(lambda session, _: setattr(session, "focus", focus), key="select")

    def drag(self, handle: Focus, xy: tuple[float, float], gesture: int) -> None:
        def drag(session: Session, playback: Playback) -> None:
            session.drag(handle, xy, gesture)
            if session.running and not session.running.ended:
                playback.resume_if_ran_out()

        # A stroke across a diagram needs every place; a handle needs only the latest.
        stroke = not handle.key and not self.has_points
        self.tell(drag, key=None if stroke else ("drag", gesture))

    def point_at(self, xy: tuple[float, float] | None) -> None:
        if self.algorithm.follows_pointer:
            self.tell(lambda session, _: setattr(session, "pointer", xy), key="pointer")

    def set_pace(self, pace: int) -> None:
        self.tell(lambda _, playback: setattr(playback, "pace", pace), key="pace")

    def apply_fix(self, fix: Fix) -> None:
        if fix.sample:
            self.document.replace(editing.sample_rows(self.dataset, fix.sample))
        if fix.preparation:
            self.change_preparation(fix.preparation)
        if fix.algorithm or fix.data:
            self.choose_algorithm(fix.algorithm or self.algorithm.name, fix.changes, fix.data)
        elif fix.changes:
            self.change_settings(fix.changes)
        if fix.command == "example":
            self.load_example()
        elif fix.command == "undo":
            self.document.undo()
        elif fix.command == "columns":
            self.choose_axes(editing_axes(self.dataset, self.task, self.axes))
        elif fix.command == "report":
            QGuiApplication.clipboard().setText(self.fault)
        elif fix.command:
            self.tell(transport.INTENTS[fix.command])

    def add_points(self, xy: Floats, label: int, gesture: int) -> None:
        if shown := self._editable_columns():
            self.document.edit(editing.add_points(self.dataset, shown, xy, label), gesture)

    def move_point(self, point: int, xy: tuple[float, float], gesture: int) -> None:
        if shown := self._editable_columns():
            self.document.edit(editing.move_point(self.dataset, shown, point, xy), gesture)

    def erase_points(self, ids: Ints, gesture: int = 0) -> None:
        before = self.dataset
        after = editing.erase_points(before, ids)
        if len(after.table) < len(before.table):
            self.document.edit(after, gesture)

    def clear_points(self) -> None:
        """Erase every point, in view or not. The run begins again with the next ones."""
        dataset = self.dataset
        if len(dataset.table):
            self.document.edit(editing.cleared(dataset))
            self.tell(transport.INTENTS["reset"])

    def empty_canvas(self) -> None:
        self.document.replace(editing.blank(self.task))

    def _editable_columns(self) -> Shown | None:
        shown = shown_columns(self.dataset, self.task, self.axes)
        if shown is None:
            self.noticed.emit(NO_COLUMNS)
        return shown

    def _data_changed(self, edited: bool, gesture: int) -> None:
        dataset = self.dataset

        def edit(session: Session, playback: Playback) -> None:
            session.edit_points(dataset, gesture or None)
            playback.resume_if_ran_out()

        def load(session: Session, playback: Playback) -> None:
            playback.pause()
            session.load(dataset)

        self.tell(edit if edited else load, key=("data", edited))
        if edited:
            self.experiment_changed.emit(False)
        else:
            same_columns = self._axes_for == _columns_of(dataset)
            self.choose_axes(self.axes if same_columns else telling_axes(dataset, self.task))
            if self.document.just_displaced:
                self.noticed.emit(DISPLACED)


def _columns_of(dataset: Dataset) -> object:
    return dataset.table.names, dataset.features, dataset.targets
