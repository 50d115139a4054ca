"""The model being run: an algorithm, data, settings and a selection, turned into frames."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol

from chalkstep.engine.algorithms import algorithm_named
from chalkstep.engine.base.errors import InputError, OvertakenError
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.base.hand_in import NO_TABLE
from chalkstep.engine.base.settings import Settings
from chalkstep.engine.contract.canvas import QUERY
from chalkstep.engine.contract.editing import Editing
from chalkstep.engine.contract.jobs import make_job
from chalkstep.engine.contract.presentation import FORECAST, TABLE
from chalkstep.engine.contract.records import Edit, Job, Moment, Notice
from chalkstep.engine.data.continuity import continues
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.plane import Axes
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.grid import table_scene
from chalkstep.engine.scene.marks import CANVAS, Focus, Scene
from chalkstep.engine.session.answering import Asked
from chalkstep.engine.session.cover import TUNED, Cover
from chalkstep.engine.session.dormant import Dormant
from chalkstep.engine.session.frame import Frame, canvas_notes, track_of, waiting_canvas
from chalkstep.engine.session.held_out import mentioning_held_out
from chalkstep.engine.session.notices import notice_at, run_notes
from chalkstep.engine.session.placing import Placing
from chalkstep.engine.session.query import Answer, Query
from chalkstep.engine.session.series_picture import forecast_scene
from chalkstep.engine.timeline.checkpoints import Stop
from chalkstep.engine.timeline.events import Event, describe
from chalkstep.engine.timeline.record import Record
from chalkstep.engine.timeline.timeline import Timeline

NO_MODEL = Answer(note="The prediction appears once there is a model.")


class Compared(Protocol):
    """A model's comparison, as it is kept while the Compare tab is busy with another."""

    @property
    def begun(self) -> bool: ...
    @property
    def work(self) -> object: ...
    @property
    def touched(self) -> bool: ...
    @property
    def snapshots(self) -> tuple[Any, ...]: ...
    def moved_to(self, dataset: Dataset) -> "Compared | None": ...


@dataclass(frozen=True, eq=False)
class _Grip:
    """Where a drag last was, and the run as it left it."""

    gesture: int
    xy: tuple[float, float]
    stop: Stop
    phase: int


class Session:
    """`dataset` always has the latest points, even while the timeline shows earlier ones."""

    def __init__(
        self,
        name: str,
        dataset: Dataset,
        changes: Mapping[str, Any] | None = None,
        seed: int = 0,
        *,
        start: bool = True,
    ) -> None:
        self.algorithm = algorithm_named(name)
        self.dataset = dataset
        self.seed = seed
        self.timeline: Timeline | None = None
        self.problem: InputError | None = None
        self.axes: Axes = None
        self.focus: Focus | None = None
        self.pointer: tuple[float, float] | None = None
        self.cover = Cover()
        self.query: Query | None = None  # like the cover, it belongs to the data set
        self.made = False  # something in it was typed, drawn or painted
        self.comparison: Compared | None = None
        self.dormant: Dormant | None = None
        self._settings: Settings = self.algorithm.settings.checked(changes or {})
        self._stalled: Timeline | None = None  # the last run, while no new one can start
        self._grip: _Grip | None = None
        self._views: Mapping[str, View] = {}
        self._placing: Placing | None = None
        if start:
            self.reset()

    @property
    def settings(self) -> Settings:
        """The settings in force at the position shown."""
        if self.timeline is None or self.problem:
            return self._settings
        kept: Settings = self.timeline.stop.job.settings
        return kept.viewed_as(self._settings)

    @property
    def latest_settings(self) -> Settings:
        """The settings last chosen, with which a reset would begin."""
        return self._settings

    def resume(self, dataset: Dataset, settings: Settings, waiting: bool) -> None:
        """Take up a saved run's latest data and settings, which it may be `waiting` to use."""
        self.dataset = dataset
        self._settings = settings
        if self.timeline:
            self.timeline.stop_early(settings)
        if waiting:
            self._edit(settings, None, None)

    def take_up(self, run: Record) -> None:
        self.timeline, self.problem = Timeline(self.algorithm, run), None

    def become(self, other: "Session") -> None:
        """Turn into another session, for all who hold this one."""
        vars(self).update(vars(other))

    @property
    def running(self) -> Timeline | None:
        """The timeline, unless the present data or settings cannot be trained on."""
        return None if self.problem else self.timeline

    @property
    def overtaken(self) -> bool:
        """Whether it has the latest data and settings, but gave up working out their model."""
        return isinstance(self.problem, OvertakenError)

    def make_good(self) -> None:
        """Work out the model that was given up, if there is one."""
        if self.overtaken:
            self.problem = None
            self._edit(self._settings, None, None)

    def start_with(self, settings: Settings, seed: int) -> None:
        """Begin a run that owes nothing to the present one."""
        self._settings, self.focus = settings, None
        self.reset(seed)

    def follow(self, dataset: Dataset, gesture: int | None = None) -> None:
        """Go on with edited rows, or start again if the data has changed in more than its rows."""
        if dataset is self.dataset:
            return
        if continues(self.dataset, dataset):
            self.edit_points(dataset, gesture)
        else:
            self.load(dataset)

    def load(self, dataset: Dataset) -> None:
        """Start again on other data."""
        if dataset.table.names != self.dataset.table.names:
            self.axes = None
        self.dataset, self.focus = dataset, None
        self.reset()

    def reset(self, seed: int | None = None) -> None:
        """Start again from the same starting weights, or with a seed, from new ones."""
        old = (self.timeline or self._stalled) if seed is None else None
        self.seed = self.seed if seed is None else seed
        self.timeline, self.problem, self._stalled = None, None, None
        try:
            job = make_job(self.algorithm, self.dataset, self._settings, self.seed)
            self.timeline = Timeline(self.algorithm, job)
        except InputError as error:
            self.problem, self._stalled = error, old
            return
        self.timeline.stop_early(self._settings)
        if old:
            _set_start_by_hand(self.timeline, old)

    def uncover(self) -> None:
        """Show the test rows and their score from now on."""
        if timeline := self.running:
            self.cover.lift(self.algorithm.name, self.moment().job, timeline.shown.place)

    def tuned(self) -> bool:
        """Whether the test score was uncovered for another model than this one."""
        if (timeline := self.running) is None:
            return False
        job = replace(timeline.stop.job, settings=self.settings)
        return self.cover.watch(self.algorithm.name, job, timeline.shown.place)

    def reseed(self) -> None:
        """Draw a new start, even where the old one was fixed or placed by hand."""
        self._settings = self._settings.changed(self.algorithm.random_start(self._settings))
        self.reset(self.seed + 1)

    def change(self, changes: Mapping[str, Any], gesture: int | None = None) -> None:
        """Change settings. Raises InputError, changing nothing, if they are not valid."""
        before = self.settings
        after = before.changed(changes)
        changed = [after.declared()[key] for key in before.differences(after)]
        effects = {ui.effect for ui in changed}
        if not effects:
            return
        was_kept = self.timeline is not None and self.timeline.steps == self.timeline.kept
        if self.timeline:
            self.timeline.stop_early(after)
        if effects == {"view"}:
            self._settings = self._settings.changed(changes)
            if any(ui.role in ("patience", "keep") for ui in changed):
                self._go_to_kept(onward=was_kept)
            return
        self._settings = after
        if "restart" in effects and not self.algorithm.constructive:
            self.reset()
        else:
            self._edit(after, None, gesture)

    def _go_to_kept(self, *, onward: bool) -> None:
        """Go back to the step that early stopping now keeps, or if need be `onward` to it."""
        timeline = self.running
        if timeline and (kept := timeline.kept) is not None and (onward or timeline.steps > kept):
            timeline.seek(kept)

    def edit_points(self, dataset: Dataset, gesture: int | None = None) -> None:
        """Go on from here with edited rows of the same table."""
        self._settings = self.settings
        self.dataset = dataset
        self._edit(self._settings, None, gesture)

    def drag(self, handle: Focus, xy: tuple[float, float], gesture: int | None = None) -> None:
        """Pass on a drag of one of the algorithm's own marks.

        A gesture is made on a picture, which may be older than the model, and is ignored if the
        present picture has no such handle.
        """
        if (timeline := self.running) is None or not isinstance(self.algorithm, Editing):
            return
        moment = self.moment()
        grip = self._grip if self._grip and self._grip.gesture == gesture else None
        undisturbed = grip and (grip.stop, grip.phase) == (timeline.stop, timeline.phase)
        if gesture and not undisturbed:
            scenes = self._scenes(moment, self._views).values()
            if not any(scene.has_handle(handle) for scene in scenes):
                return
        moment = replace(moment, dragged_from=grip.xy if grip else None)
        change = self.algorithm.react(moment, handle, xy)
        if isinstance(change, Edit):
            self._settings = self.settings
            self._edit(self._settings, change, gesture)
        elif change:
            self.change(change, gesture)
        if gesture and self.timeline:
            self._grip = _Grip(gesture, xy, self.timeline.stop, self.timeline.phase)

    def _edit(self, settings: Settings, edit: Edit | None, gesture: int | None) -> None:
        if self.timeline is None:
            self.reset()
            return
        try:
            self.timeline.edit(self.dataset, settings, edit, gesture)
            self.problem = None
        except InputError as error:  # the run waits, and goes on once the data is usable again
            self.problem = error

    def moment(self) -> Moment[Any, Any]:
        return self._moment()[0]

    def _moment(self) -> tuple[Moment[Any, Any], Asked | None]:
        timeline = self.running
        if timeline is None:
            raise self.problem or RuntimeError("there is no run")
        job = replace(timeline.stop.job, settings=self.settings)
        state, placing = timeline.stop.state, self._placed(job)
        asked = None
        if self.query and self.algorithm.reads:
            asked = Asked(self.query, self.dataset, self.algorithm, job, timeline.shown.state)
        looking = self.focus, self._views, self.pointer, asked.x if asked else None
        moment = Moment(job, state, timeline.phases, timeline.phase, placing.plane, *looking)
        return placing.viewed(self.algorithm, moment, asked), asked

    def on_screen(self) -> Moment[Any, Any]:
        """The moment to score and predict with; not one to draw or explain.

        Its state is the model as drawn, which in the middle of a part is not yet updated.
        """
        moment = self.moment()
        return replace(moment, state=self.timeline.shown.state) if self.timeline else moment

    def _placed(self, job: Job[Any]) -> Placing:
        old, covered = self._placing, self.cover.hides(job)
        if old and (old.job.data, old.axes, old.covered) == (job.data, self.axes, covered):
            return old
        self._placing = Placing(job, self.axes, covered)
        return self._placing

    def _scenes(self, moment: Moment[Any, Any], views: Mapping[str, View]) -> dict[str, Scene]:
        algorithm = self.algorithm
        keys = [panel.key for panel in (CANVAS, *algorithm.panels) if panel.key in views]
        scenes = {key: algorithm.draw(key, moment, views[key]) for key in keys}
        if FORECAST.key in views and self.timeline:
            shown = algorithm, self.timeline.shown.state, moment.job, views[FORECAST.key]
            scenes[FORECAST.key] = forecast_scene(*shown, covered=self.cover.hides(moment.job))
        if TABLE.key in views:  # for a film, as the window has a widget for it
            first = next(iter(algorithm.tables(moment)), NO_TABLE)
            scenes[TABLE.key] = table_scene(first, views[TABLE.key])
        return scenes

    def frame(
        self, views: Mapping[str, View], *, explained: bool = True, brief: bool = False
    ) -> Frame:
        """The explanation, and a scene for each panel with a view; if `brief`, only the canvas."""
        algorithm, timeline = self.algorithm, self.running
        if timeline is None:
            task = algorithm.task(self._settings, self.dataset)
            view = views.get(CANVAS.key, View())
            why = str(self.problem or "")
            canvas = waiting_canvas(algorithm, self.dataset, self._settings, self.axes, view, why)
            scenes = {CANVAS.key: canvas}
            notice = Notice(str(self.problem), self.problem.fixes if self.problem else ())
            summary = Explanation(algorithm.summary)
            answer = NO_MODEL if self.query else None
            return Frame(algorithm, self._settings, task, scenes, summary, notice, answer=answer)
        self._views = views
        moment, asked = self._moment()
        if brief:
            views = {key: replace(views[key], brief=True) for key in views if key == CANVAS.key}
        scenes = self._scenes(moment, views)
        scenes = self._placed(moment.job).completed(algorithm, moment, scenes, asked)
        notes = canvas_notes(moment, timeline, scenes.get(CANVAS.key))
        about_data = run_notes(algorithm, moment.state, moment.job)
        if self.tuned():
            about_data = (Notice(TUNED), *about_data)
        if not explained:
            explanation = Explanation(algorithm.summary)
        elif asked and moment.selected(QUERY.kind) is not None:
            explanation = asked.working(moment)
        else:
            explanation = algorithm.explain(moment)
        if algorithm.canvas == CANVAS:
            explanation = mentioning_held_out(explanation, moment)
        last = moment.phase == len(moment.phases) - 1 or moment.state.status == "running"
        return Frame(
            algorithm,
            moment.job.settings,
            moment.job.data.task,
            scenes,
            explanation,
            notice_at(moment, timeline) if last else None,
            moment.phases,
            moment.phase,
            track_of(timeline),
            notes,
            data_notes=about_data,
            answer=asked.answer if asked else None,
            pieces=algorithm.pieces(moment.state, moment.job),
        )


def _set_start_by_hand(new: Timeline, old: Timeline) -> None:
    """Give a new run the weights that were typed before the old one's first step, if they fit."""
    edits = tuple(edit for event in old.events if not event.tick for edit in event.edits)
    if not edits:
        return
    was, job = old.first.job, new.first.job
    other_start = job.settings.key_for("start") in was.settings.differences(job.settings)
    if other_start or was.data.names != job.data.names:
        return
    before, now = (
        _form(run.algorithm.result(run.first.state, run.first.job)) for run in (old, new)
    )
    if before == now:
        label = describe(job.settings, job.settings, None, edits)
        new.replay(Event(0, job.settings, None, edits, label))


def _form(result: object) -> object:
    """The lengths of the lists in a result, which say how many weights there are and where."""
    if isinstance(result, dict):
        return {key: _form(value) for key, value in result.items() if isinstance(value, list)}
    return [_form(item) for item in result] if isinstance(result, list) else None
