import math
import random
from dataclasses import replace
from itertools import count, pairwise

import numpy as np
import pytest

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.contract.jobs import make_job
from chalkstep.engine.contract.learning import DivergedError
from chalkstep.engine.contract.records import Edit
from chalkstep.engine.data.editing import add_points, erase_points, move_point
from chalkstep.engine.timeline import timeline as timeline_module
from chalkstep.engine.timeline.checkpoints import Checkpoints, Stop
from chalkstep.engine.timeline.events import Patch
from chalkstep.engine.timeline.history import CAPACITY, CurveValues
from chalkstep.engine.timeline.pace import PACES
from chalkstep.engine.timeline.timeline import Timeline
from tests.engine.checks import fingerprint
from tests.engine.tally import Revealed, Tally, TallySettings
from tests.support import dataset

POINTS = dataset(np.arange(12).reshape(6, 2))  # three parts a step
TALLY = Tally()


def timeline_of(algorithm=TALLY, **settings):
    return Timeline(algorithm, make_job(algorithm, POINTS, TallySettings(**settings), 0))


def change(timeline, **changes):
    job = timeline.stop.job
    timeline.edit(job.dataset, job.settings.changed(changes))


def position(timeline):
    return (*timeline.stop.place, timeline.phase)


def random_points(rng, data):
    ids = data.table.ids
    place = rng.random(), rng.random()
    return rng.choice(
        [
            add_points(data, (0, 1), np.array([place] * rng.randint(1, 3)), 0),
            move_point(data, (0, 1), rng.choice(ids), place),
            erase_points(data, np.array(rng.sample(list(ids), rng.randrange(len(ids))))),
        ]
    )


def straight(first, script, end):
    """Every state up to a place and the curve, a part at a time and without a timeline."""
    job, state, place = first, TALLY.start(first), (0, 0)
    states, curve = {place: state}, {0: state.total}
    while place < end:
        segment, tick = place
        if segment < len(script) and script[segment][0] == tick:
            _, data, settings, edits = script[segment]
            old, job = job, make_job(TALLY, data, settings, 0)
            state = replace(state, part=min(state.part, TALLY.parts(job) - 1), status="running")
            state = TALLY.adapt(state, old, job)
            for edit in edits:
                state = TALLY.apply(state, job, edit)
            place = segment + 1, tick
        else:
            state, values = TALLY.advance(state, job, 1)
            curve |= dict(enumerate(values, state.step))
            place = segment, tick + 1
        states[place] = state
    return states, curve, job


@pytest.mark.parametrize("seed", range(30))
def test_any_wandering_shows_what_a_straight_run_would(seed, monkeypatch):
    rng, clock = random.Random(seed), count()
    # Chunks and checkpoints fall at random, and there is room for only a few of the latter.
    monkeypatch.setattr(timeline_module, "perf_counter", lambda: next(clock) * pace + seed)
    monkeypatch.setattr(timeline_module, "BUDGET_BYTES", 40_000)
    pace = rng.choice([1e-4, 3e-3, 1e-2])
    timeline = timeline_of(goal=rng.choice([40, 1e30]), limit=rng.choice([30, 70, 1e30]))
    first, data, script = timeline.first.job, POINTS, []

    def edit():
        nonlocal first, data, script
        settings, edits = timeline.stop.job.settings, ()
        match rng.randrange(4):
            case 0:
                data = random_points(rng, data)
            case 1:
                settings = settings.changed({"batch": rng.randint(1, 4), "rate": rng.random() * 3})
            case 2:
                settings = settings.changed({"goal": rng.uniform(20, 200), "limit": 90.0})
            case 3:
                edits = (Edit("total", (), (rng.uniform(0, 50),)),)
        tick = timeline.stop.tick - (timeline.phases[timeline.phase] in ("look", "think"))
        script = script[: timeline.stop.segment]
        timeline.edit(data, settings, *edits)
        if script and script[-1][0] == tick:
            edits = script.pop()[3] + edits
        if tick or edits:
            script.append((tick, data, settings, edits))
        else:
            first = make_job(TALLY, data, settings, 0)

    def reset():
        nonlocal timeline, script
        if rng.random() < 0.2:
            timeline, script = Timeline(TALLY, first), []

    moves = [
        edit,
        edit,
        reset,
        lambda: timeline.next_phase(),  # noqa: PLW0108 (a reset replaces the timeline)
        lambda: timeline.previous_phase(),  # noqa: PLW0108
        lambda: timeline.previous_step(),  # noqa: PLW0108
        lambda: timeline.forward(math.inf, timeline.next_step()),
        lambda: timeline.forward(rng.randint(1, 25)),
        lambda: timeline.forward(20, seconds=0),
        lambda: timeline.seek(rng.uniform(0, 1.5 * timeline.furthest)),
    ]
    for _ in range(100):
        rng.choice(moves)()
        states, _, job = straight(first, script, timeline.stop.place)
        state = timeline.stop.state
        if state.status == "diverged":
            state = replace(state, status="running")
            with pytest.raises(DivergedError):
                TALLY.advance(state, job, 1)
        assert fingerprint(state) == fingerprint(states[timeline.stop.place])
        assert fingerprint(timeline.stop.job) == fingerprint(job)
        assert 0 <= timeline.phase < len(timeline.phases) and len(timeline.events) == len(script)
        _, curve, _ = straight(first, script, timeline.frontier)
        assert dict(zip(timeline.history.steps, timeline.history.values, strict=True)) == curve


def test_phases_forward_and_back_visit_the_same_positions():
    timeline = timeline_of(goal=9)
    timeline.forward(2)
    change(timeline, rate=2.0)
    timeline.go(0, 0, phase=0)
    visited = [position(timeline)]
    while not timeline.ended:
        timeline.next_phase()
        visited.append(position(timeline))
    assert visited[:4] == [(0, 0, 0), (0, 1, 0), (0, 1, 1), (0, 1, 2)]
    assert len(set(visited)) == len(visited) == 2 + 3 * 6
    for expected in reversed(visited):
        assert position(timeline) == expected
        timeline.previous_phase()
    assert position(timeline) == (0, 0, 0)


def test_a_step_on_finishes_this_step_and_a_step_back_undoes_it():
    timeline = timeline_of()
    timeline.forward(5)
    assert (timeline.next_step(), timeline.steps) == (2, 5 / 3)
    timeline.next_phase()  # the last part of step 2, not yet shown to its end
    assert (timeline.next_step(), timeline.steps) == (2, 5 / 3)
    timeline.forward(math.inf, timeline.next_step())
    assert position(timeline) == (0, 6, 2) and timeline.next_step() == 3
    for tick in (3, 0, 0):
        timeline.previous_step()
        assert timeline.stop.tick == tick


def test_seeking_finds_whole_steps_though_their_length_changes():
    timeline = timeline_of()
    for batch in (1, 6, 3, 2):
        timeline.forward(8)
        change(timeline, batch=batch)
    timeline.forward(4)
    for step in range(int(timeline.furthest) + 1):
        timeline.seek(step)
        assert (timeline.stop.state.step, timeline.stop.state.part) == (step, 0)
        assert timeline.stop.state.total == timeline.history.values[step]
    timeline.seek(math.inf)
    assert timeline.stop.place == timeline.frontier == (4, 36)


def test_an_edit_within_a_part_goes_in_before_it():
    timeline = timeline_of()
    timeline.forward(4)
    timeline.previous_phase()
    change(timeline, rate=10.0)
    assert position(timeline) == (1, 4, 1) and timeline.stop.state.total == 13


def test_an_edit_drops_the_future_and_edits_in_a_row_become_one():
    timeline = timeline_of()
    timeline.forward(30)
    timeline.seek(2)
    change(timeline, rate=5.0)
    change(timeline, rate=0.25)
    assert [event.label for event in timeline.events] == ["rate → 0.25"]
    assert timeline.furthest == 2 and list(timeline.history.steps) == [0, 1, 2]


def test_a_setting_changed_after_rewinding_is_not_called_an_edit_of_points():
    timeline = timeline_of()
    moved = move_point(POINTS, (0, 1), 1, (9, 9))
    timeline.forward(3)
    timeline.edit(moved, TallySettings())
    timeline.forward(6)
    timeline.seek(0)
    timeline.forward(6)
    timeline.edit(moved, TallySettings(rate=2))
    assert [event.label for event in timeline.events] == ["points edited", "rate → 2"]


def test_a_refused_edit_changes_nothing():
    timeline = timeline_of()
    timeline.forward(9)
    timeline.seek(1)
    with pytest.raises(InputError):
        timeline.edit(erase_points(POINTS, POINTS.table.ids), TallySettings())
    assert (position(timeline), timeline.furthest, timeline.events) == ((0, 3, 2), 3, [])


@pytest.mark.parametrize("limit", [0, 1, 5, 21, 1000])
def test_divergence_stops_at_the_last_good_part_and_an_edit_revives_it(limit):
    timeline = timeline_of(limit=limit + 0.5)
    timeline.forward(math.inf)
    assert timeline.ended and timeline.stop.state.status == "diverged"
    assert timeline.stop.tick == timeline.stop.state.total == limit
    if limit:
        timeline.go(0, limit - 1)
        assert timeline.stop.state.status == "running"
    timeline.seek(math.inf)
    timeline.next_phase()
    assert timeline.stop.state.status == "diverged" and timeline.stop.tick == limit
    change(timeline, rate=-1.0)
    timeline.forward(2)
    assert (timeline.stop.state.status, timeline.stop.state.total) == ("running", limit - 2)


def test_recorded_events_replay_to_the_same_state():
    rng, timeline, data = random.Random(0), timeline_of(), POINTS
    for _ in range(8):
        timeline.forward(rng.randint(1, 9))
        data = random_points(rng, data)
        timeline.edit(data, TallySettings(rate=rng.random()), Edit("total", (), (1.0,)))
    timeline.forward(5)
    again = timeline_of()
    again.forward(500)  # a future that the first event must drop
    for event in timeline.events:
        again.replay(event)
    again.go(*timeline.frontier)
    assert fingerprint(again.stop) == fingerprint(timeline.stop)
    assert list(again.history.values) == list(timeline.history.values)


def test_a_constructive_run_is_known_whole_and_keeps_its_place_through_edits():
    timeline = timeline_of(Revealed(), goal=12)
    assert (position(timeline), timeline.furthest) == ((0, 0, 0), 4)
    timeline.go(0, 5, phase=1)
    change(timeline, goal=18.0)
    assert (position(timeline), timeline.furthest, timeline.events) == ((0, 5, 1), 6, [])
    timeline.seek(6)
    change(timeline, goal=30.0)
    assert timeline.ended and timeline.stop.tick == 30


def test_thinning_keeps_to_the_budget_and_leaves_no_long_gap():
    first = timeline_of().first
    checkpoints, ticks = Checkpoints(first, budget=2_000_000), 10_000
    for tick in range(1, ticks + 1):
        state = replace(first.state, ballast=np.zeros(2000))
        checkpoints.add(Stop(0, tick, first.job, state), seconds=1.0)
        assert checkpoints.nbytes <= 2_000_000
    kept = sorted({checkpoints.before((0, tick)).tick for tick in range(ticks + 1)})
    gaps = [b - a for a, b in pairwise(kept)]
    assert 80 < len(kept) < 2_000_000 / 16_000 and (kept[0], kept[-1]) == (0, ticks)
    assert max(gaps) < 3 * ticks / len(kept) and gaps[-10:] == [1] * 10
    checkpoints.forget_after((0, 0))
    assert checkpoints.nbytes == 0 and checkpoints.last is first


def test_an_array_shared_by_checkpoints_is_charged_once():
    first = timeline_of().first
    checkpoints, shared = Checkpoints(first), np.zeros(1_000_000)
    for tick in range(1, 11):
        checkpoints.add(Stop(0, tick, first.job, replace(first.state, ballast=shared[tick:])))
    assert shared.nbytes < checkpoints.nbytes < 1.01 * shared.nbytes


def test_the_curve_stays_small_true_and_complete_to_its_end():
    history, step, rng = CurveValues(0.0), 0, random.Random(0)
    while step < 300_000:
        size = rng.randint(0, 3000)
        step += size
        history.record(step, -np.arange(step - size + 1, step + 1.0))
        history.record(step // 2, np.ones(3))  # replayed steps change nothing
        assert len(history.steps) <= CAPACITY + 1 and history.steps[[0, -1]].tolist() == [0, step]
        assert np.array_equal(history.values, -history.steps)
    assert len(history.steps) >= CAPACITY / 2 and len(set(np.diff(history.steps[:-1]))) == 1


def test_patches_rebuild_any_edited_table_and_hold_only_the_change():
    rng, old = random.Random(1), dataset([[0, np.nan], [1, 2], [3, 4]])
    for _ in range(200):
        new = random_points(rng, random_points(rng, old))
        for a, b in ((old.table, new.table), (new.table, old.table)):
            patch = Patch.between(a, b)
            assert fingerprint(patch.apply(a) if patch else a) == fingerprint(b)
        old = new
    large = dataset(np.zeros((10_000, 2)))
    assert Patch.between(large.table, move_point(large, (0, 1), 7, (1, 1)).table).values.size == 2


def test_paces_rise_and_are_put_in_words():
    for parts in (1, 25, 1000):
        speeds = [pace.parts_per_second(parts) for pace in PACES]
        assert speeds == sorted(speeds)
    words = [PACES[i].describe("epoch", "batch", 25) for i in (0, 4, 7, -1)]
    assert words == ["0.25 phases/s", "4 batches/s", "10 epochs/s", "flat out"]


def test_replaying_a_short_run_again_and_again_asks_for_no_more_work_each_time():
    asked = []

    class Watched(Tally):
        def advance(self, state, job, count):
            asked.append(count)
            return super().advance(state, job, count)

    timeline = timeline_of(Watched(), goal=30)
    for _ in range(30):
        timeline.go(0, 0)
        timeline.forward(math.inf)
    assert timeline.stop.tick == 30
    assert max(asked) <= 4 * 30  # some algorithms set aside memory for all that is asked
