"""Turns what the user does into changes of the document and intents for the engine."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from chalkstep.engine.algorithms import algorithm_named
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.base.settings import Settings
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.canvas import QUERY
from chalkstep.engine.contract.editing import Editing
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.data import editing
from chalkstep.engine.data.continuity import continues
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.default_axes import editing_axes, telling_axes
from chalkstep.engine.data.headings import with_headings
from chalkstep.engine.data.plane import Axes, Shown, shown_columns
from chalkstep.engine.scene.marks import Focus
from chalkstep.engine.session.experiment import Experiment, example_for, project_of
from chalkstep.engine.session.frame import Frame
from chalkstep.engine.session.query import Query, asked_columns
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.snapshot import Snapshot
from chalkstep.engine.timeline.playback import Playback
from chalkstep.gui.plot.scene_view import SceneView, gestures
from chalkstep.gui.runtime import transport
from chalkstep.gui.runtime.document import Document
from chalkstep.gui.runtime.request_queue import RequestQueue
from chalkstep.gui.runtime.worker import Intent, Light, Reply, Report, Request, Worker

NO_COLUMNS = Notice(
    "Points can be added and moved only while the canvas shows the table’s own columns.",
    (Fix("Show columns", command="columns"),),
    trouble=False,
)


class Controller(QObject):
    """Knows what the user has asked for, which may be ahead of what the worker has done."""

    experiment_changed = Signal(bool)  # whether it is another picture, to be framed anew
    model_shown = Signal()  # another model than before; it follows `experiment_changed`
    emptied = Signal()  # the user has cleared the canvas, to draw on it
    noticed = Signal(object)  # a Notice that does not come from the run

    def __init__(self, name: str, request: Callable[[list[Intent]], Request]) -> None:
        super().__init__()
        project = example_for(algorithm_named(name))
        self._model, first = project.model, project.model.snapshot
        self.requests = RequestQueue(Worker(first), partial(self._watching, request))
        self.tell = self.requests.tell
        self.document = Document(Experiment(project), self.tell)
        self.document.setParent(self)
        self.settings: Settings = first.settings
        self.axes: Axes = first.axes
        self.drawing = False  # true while a click on the canvas is changing the data
        self.fault = ""  # the report on the last unexpected exception
        self.drawn_class: Callable[[], int] = lambda: 0  # that new points get
        self._drawn_by: tuple[object, int] = None, 0  # and the gesture at which that began
        self._asked_model = self._model
        self._shown_data = self._asked_data = self._drawn_data = self.dataset
        self.requests.replied.connect(self._note_reply)
        self.document.changed.connect(self._follow_document)
        self.document.noticed.connect(self.noticed)
        self.tell(partial(self.document.stage.show, project))

    @property
    def experiment(self) -> Experiment:
        return self.document.experiment

    @property
    def algorithm(self) -> AnyAlgorithm:
        return self.document.model.algorithm

    @property
    def dataset(self) -> Dataset:
        return self.document.dataset

    @property
    def snapshot(self) -> Snapshot:
        """The model on show, as of the latest frame."""
        return self.document.model.snapshot

    def _watching(self, make: Callable[[list[Intent]], Request], intents: list[Intent]) -> Request:
        """Take a snapshot with each frame, so that autosave never has to interrupt play."""
        request, stage = make(intents), self.document.stage
        self._asked_data, self._asked_model = self.dataset, self.document.model

        def report(session: Session, playback: Playback, frame: Frame) -> Report:
            made = request.reporter(session, playback, frame) if request.reporter else Report(frame)
            stage.publish(session, playback)
            return made

        return replace(request, reporter=report)

    @property
    def frame_is_current(self) -> bool:
        """Whether the frame that has just come is of the model on show."""
        return self._asked_model is self.document.model

    @property
    def has_points(self) -> bool:
        """Whether the canvas shows the table's rows, for the tools to edit."""
        return self.algorithm.has_points(self.dataset)

    def behind(self) -> bool:
        """Whether a change of the data has yet to be drawn."""
        return self._drawn_data is not self.dataset and not self.requests.idle

    def link(self, view: SceneView) -> None:
        """Have a view's selections, drags and buttons go to the algorithm."""
        view.view_changed.connect(self.requests.refresh)
        view.behind = self.behind

        def if_current(slot: Callable[..., None]) -> Callable[..., None]:
            # A picture of the model before stays up for a moment, and a drag may outlast it.
            def passed_on(*values: object) -> None:
                drawn_by, since = self._drawn_by
                if drawn_by is self.document.model and view.gesture > since:
                    slot(*values)

            return passed_on

        view.selected.connect(if_current(self.select))
        view.dragged.connect(if_current(self.drag))
        view.changes_asked.connect(if_current(partial(self.change_settings, made=True)))

    def _note_reply(self, reply: Reply) -> None:
        if reply.report or not self.requests.behind:
            self._drawn_data = self._asked_data
        if reply.report and self._asked_model is not self._drawn_by[0]:
            self._drawn_by = self._asked_model, next(gestures)

    @property
    def task(self) -> Task:
        return self.algorithm.task(self.settings, self.dataset)

    def choose_algorithm(
        self, name: str, changes: Mapping[str, Any] | None = None, data: Dataset | str | None = None
    ) -> None:
        """Go to an algorithm's model, or begin one, perhaps on built-in `data`.

        The user's data stays. An untouched example gives way, unless `changes` are meant for it.
        """
        algorithm, document = algorithm_named(name), self.document
        document.leaving.emit()
        if data:
            document.present(example_for(algorithm, changes, data))
            return
        here = changes is not None and bool(algorithm.reads) and algorithm.suits(self.dataset)
        project = document.project if here else self.experiment.project_for(algorithm)
        with document.together(f"choosing {algorithm.title}"):
            if here and changes:
                document.begin_model(algorithm)
            else:
                document.choose(algorithm, project)
            if changes:
                self.change_settings(changes)
            if not len(self.dataset.table) and self.dataset.drawn and self.has_points:
                self._edit(editing.ready_to_draw_on(self.dataset, self.task), "")

    def load_own(
        self, dataset: Dataset, name: str, changes: Mapping[str, Any] | None = None
    ) -> None:
        """The user's own data, for the algorithm on show or for another that takes over."""
        if name == self.algorithm.name and not changes:
            self.document.load(dataset, own=True)
            return
        algorithm = algorithm_named(name)
        start = Snapshot.unstarted(algorithm, dataset, algorithm.settings.checked(changes or {}))
        self.document.present(project_of(start, own=True))

    def load_example(self) -> None:
        if self.algorithm.reads:
            self.choose_algorithm(self.algorithm.name, dict(self.settings), self.algorithm.example)

    def change_settings(
        self, changes: Mapping[str, Any], gesture: int = 0, *, made: bool = False, label: str = ""
    ) -> None:
        """`made` says that they were typed or drawn, and so are work."""

        def change(session: Session, playback: Playback) -> None:
            usual = session.algorithm.pace_for(session.settings)
            session.change(changes, gesture or None)
            if (pace := session.algorithm.pace_for(session.settings)) != usual:
                playback.pace = pace
            if session.running and not session.running.ended:
                playback.resume_if_ran_out()

        revision = Light(change, revises=True)
        self.document.act(revision, label, gesture, made=made, latest_only=bool(gesture))

    def change_preparation(self, changes: Mapping[str, Any], gesture: int = 0) -> bool:
        """Prepare or split the same table in another way. False if that changes nothing."""
        dataset = self.dataset
        preparation = dataset.preparation.changed(changes)
        changed = dataset.preparation.differences(preparation)
        if changed:
            first = preparation.declared()[next(iter(changed))]
            after = replace(dataset, preparation=preparation)
            self.document.edit(after, f"changing {first.label}", gesture, own=first.made)
        return bool(changed)

    def move_run(self, name: str, intent: Intent) -> None:
        """Carry out one of the timeline's commands. Those that forget the run can be undone."""
        if name != "end":
            self.leave_query()
        if name in transport.RESTARTS:
            self.document.act(intent, transport.RESTART_NAMES[name])
        else:
            self.tell(intent)

    def choose_axes(self, axes: Axes) -> None:
        self.axes = axes
        self.tell(Light(lambda session, _: setattr(session, "axes", axes)))
        self.experiment_changed.emit(True)

    def select(self, focus: Focus | None) -> None:
        self.tell(Light(lambda session, _: setattr(session, "focus", focus)), key="select")

    @property
    def recast(self) -> Dataset:
        """The data as the model reads it, or as it stands if it cannot be read so."""
        try:
            return self.algorithm.recast(self.settings, self.dataset)
        except InputError:
            return self.dataset

    @property
    def query_columns(self) -> list[int]:
        """Those that a query has an entry for. With none, there can be no query."""
        return asked_columns(self.recast, self.task) if self.algorithm.reads else []

    @property
    def query(self) -> Query:
        """The pinned query, or else the one that pinning would begin with."""
        return self.document.project.query or Query.typical(self.recast, self.query_columns)

    def pin_query(self, query: Query, label: str, gesture: int = 0) -> None:
        """Pin or change the query, and show its working."""
        self.document.pin(query, label, gesture)
        self.select(QUERY)

    def unpin_query(self) -> None:
        self.document.pin(None, "unpinning the query")
        self.leave_query()

    def leave_query(self) -> None:
        """Deselect the query, so that “This step” is about the run again."""

        def leave(session: Session, _: Playback) -> None:
            if session.focus and session.focus.kind == QUERY.kind:
                session.focus = None

        self.tell(leave)

    def move_query(self, xy: tuple[float, float], gesture: int = 0) -> None:
        if shown := self._editable_columns():
            moved = self.query.moved(self.dataset, self.task, shown, xy)
            self.pin_query(moved, "placing the query", gesture)

    def drag(self, handle: Focus, xy: tuple[float, float], gesture: int) -> None:
        if handle == QUERY:
            self.move_query(xy, gesture)
            return
        algorithm = self.algorithm
        if isinstance(algorithm, Editing) and (
            after := algorithm.rewritten(self.dataset, handle, xy[0])
        ):
            self._edit(after, "typing in a cell")
            return

        def drag(session: Session, playback: Playback) -> None:
            session.drag(handle, xy, gesture)
            if session.running and not session.running.ended:
                playback.resume_if_ran_out()

        # A stroke across a diagram needs every place; a handle needs only the latest.
        stroke = not handle.key and not self.has_points
        self.document.act(drag, gesture=gesture, made=True, latest_only=not stroke)

    def point_at(self, xy: tuple[float, float] | None) -> None:
        if self.algorithm.follows_pointer:
            self.tell(Light(lambda session, _: setattr(session, "pointer", xy)), key="pointer")

    def set_pace(self, pace: int) -> None:
        self.tell(lambda _, playback: setattr(playback, "pace", pace), key="pace")

    def apply_fix(self, fix: Fix) -> None:
        if fix.command == "undo":
            self.document.undo()
        elif fix.command == "report":
            QGuiApplication.clipboard().setText(self.fault)
        elif fix.command == "columns":
            self.choose_axes(editing_axes(self.dataset, self.task, self.axes))
        else:
            with self.document.together(f"“{fix.label}”"):
                self._mend(fix)

    def _mend(self, fix: Fix) -> None:
        if fix.sample:
            self.document.load(
                editing.sample_rows(self.dataset, fix.sample), own=self.document.project.own
            )
        if fix.target is not None:
            from chalkstep.engine.data.cell_editing import set_role  # it loads the reader

            self._edit(set_role(self.dataset, fix.target, "target"), "")
        if fix.text is not None:
            from chalkstep.engine.data.cell_editing import set_kind

            self._edit(set_kind(self.dataset, fix.text, "text"), "")
        if fix.command == "numbers":
            from chalkstep.engine.data.numeric_targets import with_numeric_targets

            self._edit(with_numeric_targets(self.dataset), "")
        if fix.command == "headings":
            self._edit(with_headings(self.dataset), "")
        if fix.preparation:
            self.change_preparation(fix.preparation)
        if fix.algorithm or fix.data:
            self.choose_algorithm(fix.algorithm or self.algorithm.name, fix.changes, fix.data)
        elif fix.changes:
            self.change_settings(fix.changes)
        if fix.command == "example":
            self.load_example()
        elif fix.command == "bring-back" and self.experiment.aside:
            self.document.bring_back(self.experiment.aside[0])
        elif fix.command in transport.RESTARTS:
            self.move_run(fix.command, transport.INTENTS[fix.command])

    def add_points(self, xy: Floats, label: int, gesture: int) -> None:
        if shown := self._editable_columns():
            after = editing.add_points(self.dataset, shown, xy, label)
            self.drawing = True
            self._edit(after, "adding a point" if len(xy) == 1 else "adding points", gesture)
            self.drawing = False

    def move_point(self, point: int, xy: tuple[float, float], gesture: int) -> None:
        if shown := self._editable_columns():
            after = editing.move_point(self.dataset, shown, point, xy)
            self._edit(after, "moving a point", gesture)

    def erase_points(self, ids: Ints, gesture: int = 0) -> None:
        after = editing.erase_points(self.dataset, ids)
        if len(after.table) < len(self.dataset.table):
            self._edit(after if len(after.table) else self._drawable(after), "erasing", gesture)

    def clear_points(self) -> None:
        """Erase every point, in view or not. The run begins again with the next ones."""
        if len(self.dataset.table):
            with self.document.together("clearing the points"):
                self._edit(self._drawable(editing.cleared(self.dataset)), "")
                self.move_run("reset", transport.INTENTS["reset"])
            self.emptied.emit()

    def empty_canvas(self) -> None:
        self.document.load(editing.blank(self.task))
        self.emptied.emit()

    def _drawable(self, empty: Dataset) -> Dataset:
        """The data without its rows, keeping its classes or gaining some if they are needed."""
        had = self.dataset.classes if self.dataset.natural_task == "classification" else None
        return editing.ready_to_draw_on(empty, self.task, had)

    def _edit(self, dataset: Dataset, label: str, gesture: int = 0) -> None:
        if dataset is not self.dataset:
            self.document.edit(dataset, label, gesture)

    def _editable_columns(self) -> Shown | None:
        shown = shown_columns(self.dataset, self.task, self.axes)
        if shown is None:
            self.noticed.emit(NO_COLUMNS)
        return shown

    def _follow_document(self) -> None:
        model, dataset = self.document.model, self.dataset
        other_model, self._model = model is not self._model, model
        before, self._shown_data = self._shown_data, dataset
        if other_model:
            snapshot = model.snapshot
            before, self.settings = snapshot.dataset, snapshot.settings_in_force
            self.axes = snapshot.axes
        elif continues(before, dataset):
            self.experiment_changed.emit(False)
            return
        same_columns = _columns_of(before) == _columns_of(dataset)
        self.choose_axes(self.axes if same_columns else telling_axes(dataset, self.task))
        if other_model:
            self.model_shown.emit()


def _columns_of(dataset: Dataset) -> object:
    return dataset.table.names, dataset.features, dataset.targets
