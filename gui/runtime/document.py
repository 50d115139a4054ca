"""The open experiment and its undo history. Every change that the user makes comes through here."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from chalkstep.engine.algorithms import MODULES, algorithm_named, stand_in
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.data.continuity import continues
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.session.experiment import Experiment, project_of
from chalkstep.engine.session.model import Extra, Model
from chalkstep.engine.session.project import Project
from chalkstep.engine.session.query import Query
from chalkstep.engine.session.reverting import Change
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.slide import Slide
from chalkstep.engine.session.snapshot import Snapshot, capture
from chalkstep.engine.session.stage import Stage, catch_up
from chalkstep.engine.session.undo_history import Action, UndoHistory
from chalkstep.engine.timeline.playback import Playback
from chalkstep.gui.runtime.worker import Intent, Light

BRING_BACK = Fix("Bring it back", command="bring-back")
SHOWING = -1  # as a gesture, so that a whole run of slides is one step to undo


class Document(QObject):
    """What is shown changes at once. What happens to a run is sent to the worker, in order."""

    gathering = Signal()  # the model is about to be left or saved: note how it is looked at
    leaving = Signal()  # the user is about to go elsewhere: enter what is half typed
    changed = Signal()  # the data, the model on show, or what is kept with them
    pinned = Signal()  # the query was pinned, changed or unpinned
    acted = Signal()  # what can be undone has changed
    noticed = Signal(object)

    def __init__(self, experiment: Experiment, tell: Callable[[Intent, object], None]) -> None:
        super().__init__()
        self.history, self._tell = UndoHistory(experiment), tell
        self.stage = Stage(experiment.model)  # used on the worker alone
        self._joint: Action | None = None

    @property
    def experiment(self) -> Experiment:
        return self.history.experiment

    @property
    def project(self) -> Project:
        return self.experiment.project

    @property
    def model(self) -> Model:
        return self.experiment.model

    @property
    def dataset(self) -> Dataset:
        return self.project.dataset

    def begin(self, experiment: Experiment) -> None:
        """Drop everything, history and all, for an experiment that was opened or is new."""
        self.history = UndoHistory(experiment)
        self._show_as_it_is()

    @contextmanager
    def together(self, label: str, gesture: int = 0) -> Iterator[None]:
        """Make one action of all the changes within."""
        outer, self._joint = self._joint, self._action(label, gesture)
        try:
            yield
        finally:
            self._joint = outer
            if outer is None:
                self.history.forget_idle()
                self.acted.emit()

    def act(
        self,
        intent: Intent,
        label: str = "",
        gesture: int = 0,
        *,
        made: bool = False,
        latest_only: bool = False,
    ) -> None:
        """Change the model on show. What is `made` by hand is work even on an example."""
        action = self._action(label, gesture)
        if made or self.project.holds_work or self.project.loan:
            self.model.asked += 1
        self._send(action, intent, made=made, key=(action, "act") if latest_only else None)

    def edit(self, dataset: Dataset, label: str, gesture: int = 0, *, own: bool = True) -> None:
        """Change the data. Unless `own`, that is a mere choice, such as a split."""
        action, old = self._action(label, gesture), self.project
        rows_only = continues(old.dataset, dataset)
        query = old.query and old.query.following(old.dataset.table, dataset.table)
        project = replace(old, dataset=dataset, own=old.own or own, example=None, query=query)
        self.history.rearrange(self.experiment.showing(project))

        def follow(session: Session, playback: Playback) -> None:
            session.query = query
            session.follow(dataset, gesture or None)
            if rows_only:
                playback.resume_if_ran_out()
            else:
                playback.pause()

        self._send(action, Light(follow, revises=True), key=(action, "data"))
        self.changed.emit()

    def pin(self, query: Query | None, label: str, gesture: int = 0) -> None:
        """Change the data's query, or unpin it. An example with a query no longer gives way."""
        if query == self.project.query:
            return
        self._action(label, gesture)
        project = replace(self.project, query=query, example=None)
        self.history.rearrange(self.experiment.showing(project))
        self._tell(lambda session, _: setattr(session, "query", query), (project.cover, "query"))
        self.pinned.emit()

    def load(self, dataset: Dataset, gesture: int = 0, *, own: bool = False) -> None:
        """Other data for the algorithm on show, which keeps its settings."""
        if not self.model.algorithm.reads:  # it has no use for data, so another takes over
            others = stand_in(dataset.natural_task), *map(algorithm_named, MODULES)
            other = next(one for one in others if one.reads and one.suits(dataset))
            self.present(project_of(Snapshot.unstarted(other, dataset, other.settings()), own=own))
            return
        self.leaving.emit()
        self.gathering.emit()
        project = project_of(self.model.snapshot.moved_to(dataset), own=own)
        project.model.panel = self.model.panel

        def inherit(session: Session, playback: Playback) -> None:
            # The snapshot above may have been older than the settings.
            project.model.snapshot = capture(session, playback.pace).moved_to(dataset)
            self.stage.show(project, session, playback)

        self._go(self.experiment.loading(project), f"loading {dataset.name}", gesture, inherit)

    def present(self, project: Project, *, quietly: bool = False) -> None:
        """Other data, with a model of its own."""
        self.leaving.emit()
        label = f"loading {project.title}"
        self._go(self.experiment.loading(project), label, quietly=quietly)

    def show_slide(self, project: Project) -> None:
        """A slide's copy, or the work to go back to. Even mere play is set aside."""
        self.leaving.emit()
        gesture = 0 if self.history.future else SHOWING
        self._go(self.experiment.showing_slide(project), "showing slides", gesture, quietly=True)

    def arrange(self, slides: tuple[Slide, ...], label: str) -> None:
        """Change the slides, or their order."""
        with self.together(label):
            self.history.rearrange(replace(self.experiment, slides=slides))

    def lend(self, slide: Slide) -> None:
        """If a slide's copy is on show, it is this slide's from now on."""
        if self.project.loan:
            project = replace(self.project, loan=slide.copy().loan)
            self.history.experiment = self.experiment.showing(project)

    def choose(self, algorithm: AnyAlgorithm, project: Project | None) -> None:
        """Show an algorithm's model in a project, or else on its own example."""
        experiment = self.experiment.choosing(algorithm, project)
        if experiment.model is self.model:
            return

        def shared() -> Mapping[str, object]:
            return project.shared_with(algorithm) if project else {}

        self._go(experiment, f"choosing {algorithm.title}", shared=shared)

    def begin_model(self, algorithm: AnyAlgorithm) -> None:
        """Show a new model on this data, unless that algorithm is on show already."""
        before = self.experiment
        if algorithm is not self.model.algorithm:
            with self.together(f"choosing {algorithm.title}"):
                self.history.rearrange(before.making_room(algorithm.name))
                self.choose(algorithm, self.project)
            self._tell_of_earlier(before)

    def replace_run(self, intent: Intent, label: str, gesture: int = 0) -> None:
        """Put another run in the place of the one on show. If that is work, it is set aside."""
        before, model, past = self.experiment, self.model, self.history.past
        again = bool(gesture and past and past[-1].gesture == gesture)
        with self.together(label, gesture):
            if not again and (model.snapshot.trained or model.snapshot.made):
                spare = Model(replace(model.snapshot, comparison=None), spare=True)
                spare.filed = model.filed
                self.history.rearrange(before.with_aside(spare))
                self._tell(partial(self.stage.copy_to, spare), None)
            self.act(intent)
        self._tell_of_earlier(before)

    def _tell_of_earlier(self, before: Experiment) -> None:
        if len(self.experiment.aside) > len(before.aside):
            model = self.experiment.aside[0].model
            text = f"Your earlier model ({model.algorithm.title}, {model.progress}) is set aside."
            self.noticed.emit(Notice(text, (BRING_BACK,), trouble=False))

    def bring_back(self, project: Project) -> None:
        self.leaving.emit()
        self._go(self.experiment.showing(project), f"going to {project.title}")

    def discard(self, *projects: Project) -> None:
        what = projects[0].title if len(projects) == 1 else "the work set aside"
        self._action(f"discarding {what}")
        for project in projects:
            self.history.rearrange(self.experiment.without(project))
        self.changed.emit()

    def keep(self, title: str, extra: Extra, label: str = "") -> None:
        """Keep a tab's choices or findings with the model. With a label, that can be undone."""
        model = self.model
        if label:
            self._action(label).extras.setdefault(model, model.extras)
        model.extras = {**model.extras, title: extra}
        self.acted.emit()

    def keep_with_data(self, name: str, extra: Extra, label: str = "") -> None:
        """The same, for what is about all the models on this data."""
        project = replace(self.project, extras={**self.project.extras, name: extra})
        if label:
            self._action(label).rearranges = True
        self.history.experiment = self.experiment.showing(project)
        self.acted.emit()

    def undo(self) -> None:
        self.gathering.emit()
        self._turn(self.history.undo())

    def redo(self) -> None:
        self.gathering.emit()
        self._turn(self.history.redo())

    def _turn(self, action: Action | None) -> None:
        if action is None:
            return
        changes = list(action.changes.items())

        def revert(session: Session, playback: Playback) -> None:
            for model, change in changes:
                if not change.idle:
                    self.stage.enter(model, session, playback)
                    change.revert(session, playback)
            playback.resume_if_ran_out()

        for model, _ in changes:
            model.asked += 1
        self._tell(revert, None)
        for model, _ in changes:
            self._tell(partial(self._finish, model, model.asked), None)
        self._show_as_it_is()

    def _show_as_it_is(self) -> None:
        project = self.project

        def show(session: Session, playback: Playback) -> None:
            self.stage.show(project, session, playback)
            session.follow(project.dataset)

        self._tell(show, None)
        self.changed.emit()
        self.acted.emit()

    def _action(self, label: str, gesture: int = 0) -> Action:
        action = self._joint or self.history.begin(label, gesture)
        self.acted.emit()
        return action

    def _go(
        self,
        experiment: Experiment,
        label: str,
        gesture: int = 0,
        enter: Intent | None = None,
        shared: Callable[[], Mapping[str, object]] = dict,
        *,
        quietly: bool = False,
    ) -> None:
        """Show another model. `shared` is asked on the worker, once the last one is put away."""
        self.gathering.emit()
        action, left, project = self._action(label, gesture), self.project, experiment.project
        self.history.rearrange(experiment)

        def arrive(session: Session, _: Playback) -> None:
            if notice := catch_up(session, project.dataset, shared()):
                self.noticed.emit(notice)

        if enter:  # new data, with which there is nothing to catch up
            self._tell(Light(enter, revises=True), (action, "load"))
        else:
            self._tell(Light(partial(self.stage.show, project), revises=True), None)
            self._send(action, Light(arrive), made=project.example == "" and project.holds_work)
        self.changed.emit()
        if left.cover is not project.cover and left.holds_work and not quietly:
            text = f"Your work on “{left.title}” is set aside. Saving keeps it too."
            self.noticed.emit(Notice(text, (BRING_BACK,), trouble=False))

    def _send(
        self, action: Action, intent: Intent, *, made: bool = False, key: object = None
    ) -> None:
        model = self.model
        change = action.changes.setdefault(model, Change())
        change.asked += 1
        piece, asked = change.asked, model.asked

        def carry_out(session: Session, playback: Playback) -> None:
            try:
                change.make(partial(intent, session, playback), session, playback, made=made)
            finally:
                change.done = piece
                self._finish(model, asked, session, playback)

        light = isinstance(intent, Light) and replace(intent, intent=carry_out)
        self._tell(light or carry_out, key)

    def _finish(self, model: Model, asked: int, session: Session, playback: Playback) -> None:
        self.stage.publish(session, playback)
        model.done = asked
