"""A run saved on one computer passes through its stored states on one that rounds otherwise."""

import json
import math
from dataclasses import replace
from itertools import count, pairwise
from zipfile import ZipFile

import numpy as np
import pytest

from chalkstep.engine.algorithms import algorithm_named
from chalkstep.engine.algorithms.tsne import similarities
from chalkstep.engine.contract.learning import DivergedError
from chalkstep.engine.saving.opening import open_experiment
from chalkstep.engine.timeline import timeline as timelines
from chalkstep.engine.timeline.timeline import Timeline
from tests.engine.checks import fingerprint
from tests.engine.files import save
from tests.engine.format_1 import FOLDER, copy_of, recorded
from tests.engine.tally import Tally
from tests.engine.test_timeline import change, timeline_of
from tests.support import dataset, result, run


class Drifting(Tally):
    """Every part comes out a little otherwise, and it may end where the first computer went on."""

    def __init__(self, ending=None):
        self.ending = ending

    def advance(self, state, job, count):
        if self.ending == "diverged" and state.step % 7 == 3:
            raise DivergedError(0)
        state, curve = super().advance(state, job, 1)
        status = "converged" if self.ending == "converged" and state.step % 7 == 3 else state.status
        return replace(state, total=state.total + 1e-3, status=status), curve


@pytest.fixture(autouse=True)
def _a_checkpoint_after_every_part(monkeypatch):
    clock = count()
    monkeypatch.setattr(timelines, "perf_counter", lambda: next(clock) * 0.01)


@pytest.fixture
def record():
    """Of a run with two live edits, rewound, as a file gives it."""
    timeline = timeline_of(ballast=100)
    for rate in (2.0, 0.5):
        timeline.forward(60)
        change(timeline, rate=rate)
    timeline.forward(60)
    timeline.go(1, 60)
    record = timeline.record(16)
    return replace(record, stored=frozenset(stop.place for stop in stops_of(record)))


def stops_of(record):
    return (record.stop, *record.waypoints)


def states_of(record):
    return {stop.place: stop.state for stop in stops_of(record) if stop.place in record.stored}


def by_phases(timeline):
    timeline.next_phase()


def by_parts(timeline):
    timeline.forward(1)


@pytest.mark.parametrize("ending", [None, "converged", "diverged"])
def test_every_way_to_a_stored_place_shows_the_stored_state(record, ending):
    timeline, states = Timeline(Drifting(ending), record), states_of(record)
    assert len(states) > 16 and record.frontier in states
    for move in (by_phases, by_parts):
        timeline.go(0, 0)
        seen = {}
        while timeline.stop.place < record.frontier:
            assert not timeline.ended
            move(timeline)
            seen[timeline.stop.place] = timeline.stop.state
        # Playing does not pause between an edit and the part after it.
        assert all(seen[place] is states[place] for place in states.keys() - {(1, 60), (2, 120)})
    while timeline.stop.tick:
        timeline.previous_phase()
        assert timeline.stop.state is states.get(timeline.stop.place, timeline.stop.state)
    for place, state in states.items():
        timeline.go(*place)
        assert timeline.stop.state is state
    timeline.go(0, 0)
    timeline.forward(180)
    assert timeline.stop.state is states[record.frontier]


def test_between_stored_places_the_state_does_not_depend_on_the_way_there(record):
    played, sought = Timeline(Drifting(), record), Timeline(Drifting(), record)
    played.go(0, 0)
    for step in range(1, 60):
        played.forward(math.inf, step)
        sought.seek(math.inf)
        sought.seek(step)
        assert fingerprint(played.stop.state) == fingerprint(sought.stop.state)


def test_stored_states_outlast_thinning_and_being_set_aside(record, monkeypatch):
    monkeypatch.setattr(timelines, "BUDGET_BYTES", 250_000)
    states = states_of(record)
    for waypoints in (0, 16, 0, 16):
        timeline = Timeline(Drifting(), record)
        timeline.seek(math.inf)
        timeline.forward(500)
        assert timeline.checkpoints.nbytes <= 250_000
        record = timeline.record(waypoints)
    timeline = Timeline(Drifting(), record)
    for place, state in states.items():
        timeline.go(*place)
        assert timeline.stop.state is state


def test_an_edit_in_the_past_drops_the_stored_states_after_it(record):
    timeline = Timeline(Tally(), record)
    timeline.seek(5)
    change(timeline, rate=10.0)
    timeline.forward(165)
    assert timeline.stop.state.total == 15 + 1650
    assert max(timeline.record().stored) <= (0, 15)


def test_changing_the_last_edit_again_begins_from_the_stored_model():
    timeline = timeline_of()
    timeline.forward(30)
    change(timeline, rate=2.0)
    again = Timeline(Drifting(), timeline.record())
    change(again, rate=3.0)
    assert again.stop.state.total == 30


def test_waypoints_come_most_needed_first_and_do_not_dwindle():
    timeline = timeline_of()
    timeline.forward(960)
    for trip in range(30):
        timeline.seek(trip * 37 % 320)
        record = timeline.record(16)
        assert len(record.waypoints) >= 16 and record.waypoints[1].place == record.frontier
        for kept, widest in ((6, 400), (18, 120)):
            ticks = sorted([0, *(stop.tick for stop in record.waypoints[:kept])])
            assert max(b - a for a, b in pairwise(ticks)) <= widest
        timeline = Timeline(Tally(), record)


def other_ties(monkeypatch):
    """The last of equally near neighbours count, so even the number of pairs differs."""
    nearest = similarities._nearest
    monkeypatch.setattr(
        similarities, "_nearest", lambda x, k, _: len(x) - 1 - nearest(x[::-1], k, "first")[::-1]
    )


def test_a_map_of_format_1_opens_where_ties_fall_otherwise(monkeypatch, tmp_path):
    other_ties(monkeypatch)
    opened = open_experiment(copy_of("t-sne-tied", tmp_path))
    with ZipFile(FOLDER / "t-sne-tied.chalk") as archive:
        shape = f'"start.alike.pairs", "shape": [{len(opened.session.moment().state.alike.p)},'
        assert b'"start.alike.pairs", "shape": [' in archive.read("cache/states.json")
        assert shape.encode() not in archive.read("cache/states.json")
    assert not opened.replayed
    assert result(opened.session) == recorded("t-sne-tied")["opened"]["result"]


@pytest.mark.parametrize("name", ["t-sne", "cnn", "autoencoder", "transformer"])
def test_the_cache_of_format_1_is_used_where_a_replay_would_differ(name, tmp_path):
    assert not open_experiment(copy_of(name, tmp_path)).replayed


def test_the_cache_of_format_1_is_used_for_a_network_with_rivals(tmp_path):
    opened = open_experiment(copy_of("network-compare", tmp_path))
    assert not opened.replayed and opened.session.moment().state.rivals


def stored_places(path):
    with ZipFile(path) as archive:
        return {(s, tick) for s, tick, _ in json.loads(archive.read("cache/states.json"))["stops"]}


def test_a_map_keeps_its_states_through_saving_again_and_the_file_does_not_swell(
    monkeypatch, tmp_path
):
    points, path = np.random.default_rng(0).integers(0, 3, (40, 14)), tmp_path / "map.chalk"
    session = run("t-sne", dataset(points), 200, perplexity=4)
    session.timeline.seek(120)
    session.timeline.previous_phase()
    save(session, path)
    maps, places = {}, stored_places(path)
    assert {(0, 119), (0, 120), (0, 200)} < places
    for place in places:
        session.timeline.go(*place)
        maps[place] = session.timeline.stop.state.xy

    algorithm = algorithm_named("t-sne")
    advance = algorithm.advance
    monkeypatch.setattr(
        algorithm, "advance", lambda state, *a: advance(replace(state, xy=state.xy * 1.001), *a)
    )
    for _ in range(3):
        opened = open_experiment(path)
        timeline = opened.session.timeline
        assert not opened.replayed and opened.notes == ()
        timeline.go(0, 0)
        for place in sorted(places):
            timeline.forward(math.inf, place[1])
            assert np.array_equal(timeline.stop.state.xy, maps[place])
        save(opened.session, path)
    assert places <= stored_places(path) and len(stored_places(path)) < len(places) + 6
