"""A run that can be stepped, rewound and edited on the way.

Live edits cut the run into segments. Going back replays from a checkpoint through the same
`advance`, so what was on screen comes back exactly. On another processor it may not, so a run from
a file passes through the states stored there, whatever the replay gives on reaching their places.
"""

import math
from dataclasses import replace
from time import perf_counter
from typing import Any

from chalkstep.engine.base.settings import Settings
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.editing import Editing
from chalkstep.engine.contract.jobs import make_job
from chalkstep.engine.contract.learning import DivergedError
from chalkstep.engine.contract.records import Edit, Job, Status
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.timeline.checkpoints import BUDGET_BYTES, Checkpoints, Stop
from chalkstep.engine.timeline.checks import Checks, next_check, watches
from chalkstep.engine.timeline.events import Event, Patch, Segment, describe
from chalkstep.engine.timeline.history import CurveValues
from chalkstep.engine.timeline.record import Record
from chalkstep.engine.timeline.stopping import Wait, wait_in

CHUNK_SECONDS = 0.008  # the longest call to `advance`, and the work between checkpoints
GAP_SECONDS = 0.05  # a longer replay, as in a reopened run, leaves checkpoints behind it
ASIDE_BYTES = 4 * 2**20  # for the checkpoints of a run that is one of many


class Timeline:
    """The position is `stop` and `phase`. Event i leads from segment i to segment i + 1.

    A run made `aside`, as one of many, keeps few checkpoints, and a validation curve only if it
    is to stop early.
    """

    def __init__(
        self, algorithm: AnyAlgorithm, start: Job[Any] | Record, *, aside: bool = False
    ) -> None:
        """Begin a job, or take up a recorded run without working anything out again."""
        self.algorithm, self._aside = algorithm, aside
        self.patience = 0  # steps without a better validation loss that end the run; 0 is never
        self._keep_last = False
        if isinstance(start, Record):
            self._stand_at(start.first, float(start.values[0]))
            self.resume(start)
        else:
            self._begin(start)

    def _begin(self, job: Job[Any]) -> None:
        state = self.algorithm.start(job)
        stop = Stop(0, 0, job, state)
        self._stand_at(stop, self.algorithm.measure(state, job))
        self._check(state, job)
        if self.algorithm.constructive:
            while not self._finished(stop):
                stop = self._onward(stop, math.inf)
            self.rewind()

    def _stand_at(self, first: Stop, measure: float) -> None:
        self.first = self.stop = self._latest = first  # the latest stop known
        self.phase = 0
        self._before = self.stop, self.stop  # a stop, and the one a part earlier
        self.events: list[Event] = []
        self.segments = [Segment(0, 0, 0, self.algorithm.parts(first.job))]
        self.history = CurveValues(measure)
        self.opening: dict[int, float] = {}  # the losses of the first step's parts that were seen
        self.checkpoints = self._no_checkpoints()
        self.checks = Checks()
        self.frontier = (0, 0)  # the furthest place reached
        self._diverged: set[tuple[int, int]] = set()
        # How many parts fit in one call. An edit can change the cost, so each segment has its own.
        self._speeds: dict[int, float] = {}  # parts a second, by segment
        self._unsaved_seconds = 0.0

    @property
    def phases(self) -> tuple[str, ...]:
        return self.algorithm.phases(self.stop.state, self.stop.job)

    @property
    def ended(self) -> bool:
        """Whether there is nothing after this position."""
        over = self._finished(self.stop) or self._stopped(self.stop)
        return over and self.phase == len(self.phases) - 1

    @property
    def best(self) -> int | None:
        """The step with the lowest validation loss since the points were last edited."""
        edits = zip(self.events, self.segments[1:], strict=True)
        since = max((after.step + 1 for event, after in edits if event.patch), default=0)
        return self.checks.between(since).best

    @property
    def wait(self) -> Wait | None:
        """Once early stopping has waited in vain, or training is over. An edit begins it anew."""
        if not self.patience:
            return None
        checks = self.checks.between(self.segments[-1].step + bool(self.events))
        end = self._latest.state.step if self._finished(self._latest) else None
        return wait_in(checks, self.patience, end, keep_last=self._keep_last)

    @property
    def kept(self) -> int | None:
        """The step on which early stopping leaves the run."""
        return wait.kept if (wait := self.wait) else None

    @property
    def stopped_early(self) -> bool:
        return self.stop.state.status == "running" and self._stopped(self.stop)

    @property
    def status(self) -> Status:
        return "finished" if self.stopped_early else self.stop.state.status

    def stop_early(self, settings: Settings | None) -> None:
        """Go by the patience in these settings from now on. None lets the run go on."""
        self.patience = (settings and settings.value_for("patience")) or 0
        self._keep_last = settings is not None and settings.value_for("keep") == "last"
        if not self._watches(self.stop.job):
            self.checks = Checks()
        elif self.patience and not len(self.checks):  # the steps so far went unwatched
            shown, step = (self.stop, self.phase), 0
            while step <= self.furthest:
                self.seek(step)
                self._check(self.stop.state, self.stop.job)
                step = next_check(step)
            self.stop, self.phase = shown

    @property
    def steps(self) -> float:
        """The position along the curve. A part counts once its last phase is showing."""
        return self.segments[self.stop.segment].steps_at(self.stop.tick - self._within_part())

    @property
    def shown(self) -> Stop:
        """The stop whose model is on screen: a part changes the model only in its last phase."""
        if not self._within_part():
            return self.stop
        if self._before[0] is not self.stop:
            self._before = self.stop, self._replay((self.stop.segment, self.stop.tick - 1))
        return self._before[1]

    @property
    def furthest(self) -> float:
        return self.segments[-1].steps_at(self.frontier[1])

    def go(self, segment: int, tick: int, phase: int | None = None) -> None:
        """Show a place, at its last phase unless one is given."""
        self.stop = self._replay((segment, tick))
        last = len(self.phases) - 1
        self.phase = last if phase is None else min(phase, last)

    def rewind(self) -> None:
        self.go(0, 0, phase=0)

    def seek(self, step: float) -> None:
        """Go to the end of a step already reached; from the furthest on, to the furthest place."""
        if step >= self.furthest:
            self.go(*self.frontier)
            return
        step = max(0, int(step))
        ends = [event.tick for event in self.events] + [self.frontier[1]]
        for index, (segment, end) in enumerate(zip(self.segments, ends, strict=True)):
            if segment.tick_of(step) <= end:
                self.go(index, max(segment.tick, segment.tick_of(step)))
                return

    def forward(self, parts: float, step: float = math.inf, seconds: float = math.inf) -> None:
        """Run on for some parts, stopping early at a step, after a time, or where the run ends.

        If early stopping ends it, the position goes back to the step that is kept.
        """
        deadline = perf_counter() + 0.7 * seconds  # later, another chunk would overrun
        stop, goal = self.stop, self.stop.tick + parts
        while stop.tick < goal and stop.state.step < step:
            segment = self.segments[stop.segment]
            if self._finished(stop) or self._stopped(stop, onward=stop is self.stop):
                break
            limit = goal if math.isinf(step) else min(goal, segment.tick_of(int(step)))
            stop = self._onward(stop, limit, min(seconds, CHUNK_SECONDS))
            if perf_counter() >= deadline:
                break
        self.stop = stop
        self.phase = len(self.phases) - 1
        if not self._keep_last and self._stopped(stop, onward=True) and (wait := self.wait):
            self.seek(wait.best)

    def next_phase(self) -> None:
        if self.phase < len(self.phases) - 1:
            self.phase += 1
        elif not (self._finished(self.stop) or self._stopped(self.stop, onward=True)):
            before = self.stop
            self.stop = self._onward(before, before.tick + 1)
            if self.stop.place != before.place:
                self.phase, self._before = 0, (self.stop, before)

    def previous_phase(self) -> None:
        segment, tick = self.stop.place
        if self.phase:
            self.phase -= 1
        elif tick > self.segments[segment].tick:
            self.go(segment, tick - 1)
        elif segment:
            self.go(segment - 1, tick)

    def next_step(self) -> float:
        """The step that "one step on" leads to: this one's end, if that is still to come."""
        unfinished = self.phase < len(self.phases) - 1 and not self.stop.state.part
        return float(self.stop.state.step + (not unfinished))

    def previous_step(self) -> None:
        state = self.stop.state
        if state.step == state.part == 0:
            self.rewind()
        else:
            self.seek(state.step - (not state.part))

    def edit(
        self,
        dataset: Dataset,
        settings: Settings,
        edit: Edit | None = None,
        gesture: int | None = None,
    ) -> None:
        """Change points, live settings or the model here, dropping what came later.

        In the middle of a part, the change goes in before it and the same phase is shown again.
        Nothing changes if this raises InputError.
        """
        redo, phase, began = self._within_part(), self.phase, perf_counter()
        base = self.shown
        edits: tuple[Edit, ...] = (edit,) if edit else ()
        if base.segment and base.tick == self.segments[base.segment].tick:
            # No training since the last edit, so the two become one.
            earlier = self.events[base.segment - 1].edits
            same = {(new.kind, new.key) for new in edits}
            edits = tuple(old for old in earlier if (old.kind, old.key) not in same) + edits
            base = self._replay((base.segment - 1, base.tick))
        job = make_job(self.algorithm, dataset, settings, base.job.seed, like=base.job)
        after = self._carry_over(base, job, edits) if base.tick or edits else None
        if after is None:
            self._work_out_again(job)
            return
        patch = Patch.between(base.job.dataset.as_given.table, dataset.table)
        label = describe(base.job.settings, settings, patch, edits)
        self._forget_after(base)
        self._fill_gap(base, 0.0)  # the next edit may begin from it again
        self._append(Event(base.tick, settings, patch, edits, label, gesture), after, began)
        if redo:
            self.go(after.segment, after.tick + 1, phase)

    def replay(self, event: Event) -> None:
        """Run to a recorded event and make it again, as when a saved run is opened."""
        self.go(len(self.events), event.tick)
        began = perf_counter()
        after = self._cross(self.stop, event)
        self._forget_after(self.stop)
        self._append(event, after, began)

    def record(self, waypoints: int = 0) -> Record:
        """With the stops before the position, at the frontier and from a file; more if asked."""
        kept, (segment, tick) = self.checkpoints, self.stop.place
        before = self.shown if self._within_part() else kept.before((segment, max(0, tick - 1)))
        stops = before, self._latest, *kept.stored.values(), *kept.spread(waypoints)
        return Record(
            self.first,
            tuple(self.events),
            tuple(self.segments),
            self.history.steps,
            self.history.values,
            self.history.more,
            self.frontier,
            tuple(self._diverged),
            self.stop,
            self.phase,
            tuple({stop.place: stop for stop in stops}.values()),
            self.checks,
            frozenset(kept.stored),
        )

    def resume(self, record: Record) -> None:
        """Become a recorded run that began as this one did, without replaying it."""
        self.events, self.segments = list(record.events), list(record.segments)
        self.history.steps, self.history.values = record.steps, record.values
        self.history.more = record.more
        self.checks = record.checks if len(record.checks) else self.checks
        self.frontier, self._diverged = record.frontier, set(record.diverged)
        self.stop = self.first = record.first
        self.checkpoints = self._no_checkpoints()
        self.checkpoints.take_up((*record.waypoints, record.stop), record.stored, GAP_SECONDS)
        self._latest = self.checkpoints.last
        self.go(*record.stop.place, record.phase)

    def restart(self) -> None:
        self._begin(self.first.job)

    def _no_checkpoints(self) -> Checkpoints:
        return Checkpoints(self.first, budget=ASIDE_BYTES if self._aside else BUDGET_BYTES)

    def _finished(self, stop: Stop) -> bool:
        return stop.state.status != "running" and stop.segment == len(self.events)

    def _watches(self, job: Job[Any]) -> bool:
        stopping = bool(self.patience)
        return (stopping or not self._aside) and watches(self.algorithm, job, stopping=stopping)

    def _stopped(self, stop: Stop, *, onward: bool = False) -> bool:
        wait = self.wait if stop.segment == len(self.events) else None
        return wait is not None and wait.stops(stop.state, onward=onward)

    def _check(self, state: Any, job: Job[Any]) -> None:
        if self._watches(job):
            self.checks = self.checks.including(self.algorithm, state, job)

    def _fill_gap(self, stop: Stop, seconds: float) -> None:
        if self.checkpoints.before(stop.place).place < stop.place:
            self.checkpoints.add(stop, seconds)

    def _append(self, event: Event, after: Stop, began: float) -> None:
        state, parts = after.state, self.algorithm.parts(after.job)
        self.events.append(event)
        self.segments.append(Segment(after.tick, state.step, state.part, parts))
        self._speeds.pop(after.segment, None)
        self.frontier, self._latest = after.place, after
        self.stop, self.phase = after, 0
        self._unsaved_seconds += perf_counter() - began
        self._save(after)

    def _save(self, stop: Stop) -> None:
        self.checkpoints.add(stop, self._unsaved_seconds)
        self._unsaved_seconds = 0.0

    def _within_part(self) -> bool:
        begun = self.stop.tick > self.segments[self.stop.segment].tick
        return begun and self.phase < len(self.phases) - 1

    def _work_out_again(self, job: Job[Any]) -> None:
        """Start afresh. A constructive run returns to the same place, or to the end if there."""
        tick, phase, ended = self.stop.tick, self.phase, self.ended and self.stop.tick
        redo = self.algorithm.constructive or self.stop.tick == self._within_part()
        self._begin(job)
        if self.algorithm.constructive and ended:
            self.go(*self.frontier)
        elif redo:
            self.go(0, tick, phase)
        if (wait := self.wait) and (ended or self.stop.state.step > wait.last):
            self.seek(wait.kept)

    def _forget_after(self, stop: Stop) -> None:
        del self.events[stop.segment :], self.segments[stop.segment + 1 :]
        self.history.forget_after(stop.state.step)
        self.opening = {part: loss for part, loss in self.opening.items() if part <= stop.tick}
        self.checks = self.checks.between(0, stop.state.step)
        self.checkpoints.forget_after(stop.place)
        self._diverged = {place for place in self._diverged if place <= stop.place}

    def _replay(self, place: tuple[int, int]) -> Stop:
        """The stop at a place, or where the run ends if that comes first."""
        stop = self.checkpoints.before(place)
        if stop.place <= self.stop.place <= place:
            stop = self.stop
        began = perf_counter()
        while stop.place < place:
            if self._finished(stop):
                break
            stop = self._onward(stop, place[1])
            if (seconds := perf_counter() - began) > GAP_SECONDS:
                self._fill_gap(stop, seconds)
                began += seconds
        return self._flagged(stop)

    def _onward(self, stop: Stop, limit: float, room: float = CHUNK_SECONDS) -> Stop:
        """Cross the next event if it is due; otherwise do one chunk of work towards a tick."""
        stored, known = self.checkpoints.next_stored(stop.place), self.frontier[1]
        if stop.segment < len(self.events):
            event = self.events[stop.segment]
            if event.tick == stop.tick:
                crossed = stored and stored.place == (stop.segment + 1, stop.tick)
                return stored if stored and crossed else self._cross(stop, event)
            limit, known = min(limit, event.tick), event.tick
        if stored:
            limit = min(limit, stored.tick)
        if self._watches(stop.job):
            limit = min(limit, self.segments[stop.segment].tick_of(next_check(stop.state.step)))
        chunk = max(1, int(self._speeds.get(stop.segment, 0) * room))
        if chunk < (segment := self.segments[stop.segment]).parts:
            # A seek lands where a step ends, so that is the place for a long step's checkpoint.
            limit = min(limit, segment.tick_of(stop.state.step + 1))
        count = int(min(chunk, limit - stop.tick))
        began = perf_counter()
        try:
            after = self._advance(stop, count)
        except DivergedError as error:
            after = self._advance(stop, error.good) if error.good else stop
            if after.tick >= known:
                self._diverged.add(after.place)
        seconds, done = perf_counter() - began, after.tick - stop.tick
        if done == chunk or seconds > room:  # a chunk grows at most fourfold
            self._speeds[stop.segment] = done / max(seconds, room / 4, 1e-6)
        if after.tick < known:
            after = self._going_on(after, after.tick if done else min(known, stop.tick + count))
        if stored and after.place == stored.place:
            after = stored
        if after.place > self._latest.place:
            self._latest = after
        if after.place > self.frontier:
            self._check(after.state, after.job)
            self.frontier = after.place
            self._unsaved_seconds += seconds
            if self._unsaved_seconds > CHUNK_SECONDS:
                self._save(after)
        return self._flagged(after)

    def _going_on(self, stop: Stop, tick: int) -> Stop:
        """A replay that ends sooner than the run did goes on; if it cannot, it marks time."""
        if stop.state.status == "running" and tick == stop.tick:
            return stop
        segment = self.segments[stop.segment]
        step, part = divmod(tick - segment.tick_of(0), segment.parts)
        state = replace(stop.state, step=step, part=part, status="running")
        return replace(stop, tick=tick, state=state)

    def _advance(self, stop: Stop, count: int) -> Stop:
        state, curve = self.algorithm.advance(stop.state, stop.job, count)
        self.history.record(state.step, curve)
        if not state.step and (loss := self.algorithm.part_loss(state)) is not None:
            self.opening[state.part] = loss
        tick = self.segments[stop.segment].tick_of(state.step) + state.part
        return Stop(stop.segment, tick, stop.job, state)

    def _flagged(self, stop: Stop) -> Stop:
        if stop.place not in self._diverged:
            return stop
        return replace(stop, state=replace(stop.state, status="diverged"))

    def _cross(self, stop: Stop, event: Event) -> Stop:
        dataset = stop.job.dataset.as_given
        if event.patch:
            dataset = replace(dataset, table=event.patch.apply(dataset.table))
        job = make_job(self.algorithm, dataset, event.settings, stop.job.seed, like=stop.job)
        after = self._carry_over(stop, job, event.edits)
        if after is None:
            raise RuntimeError("a recorded edit no longer applies")
        return after

    def _carry_over(self, stop: Stop, job: Job[Any], edits: tuple[Edit, ...]) -> Stop | None:
        if job.data.task != stop.job.data.task or job.data.names != stop.job.data.names:
            return None
        part = min(stop.state.part, self.algorithm.parts(job) - 1)
        running = replace(stop.state, part=part, status="running")
        state = self.algorithm.adapt(running, stop.job, job)
        if state is None:
            return None
        for edit in edits:
            if not isinstance(self.algorithm, Editing):
                return None
            state = self.algorithm.apply(state, job, edit)
        return Stop(stop.segment + 1, stop.tick, job, state)
