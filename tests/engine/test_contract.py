"""What every registered algorithm must do. Run one algorithm's checks with `-k its-name`."""

import json
import math
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Literal, get_args, get_origin

import numpy as np
import pytest

from engine.algorithms import MODULES, algorithm_named
from engine.algorithms.contract import DivergedError
from engine.data.catalogue import data_names, load_data
from engine.data.dataset import Dataset
from engine.data.editing import add_points, erase_points, move_point, sample_rows
from engine.data.generated import generate
from engine.data.table import Column, Table
from engine.errors import InputError
from engine.explanation import Worked
from engine.scene.geometry import View
from engine.scene.marks import CANVAS, Button, Focus
from engine.session import Session
from tests.engine.checks import check_scene, check_text, check_worked, fingerprint, leaves
from tests.support import dataset, quick_example, result

pytestmark = [
    pytest.mark.parametrize("name", MODULES),
    pytest.mark.filterwarnings("ignore:path is deprecated"),  # how ziamath finds its font
]

XY = np.random.default_rng(1).normal(size=(12, 2))
AB = list("AB" * 6)
GAPS = np.where(np.arange(24).reshape(12, 2) % 7 == 3, np.nan, XY)
AWKWARD = {
    "no points": erase_points(dataset(XY, AB), np.arange(1, 13)),
    "one point": dataset([[1, 2]], ["A"]),
    "two points": dataset([[1, 2], [2, 1]], ["A", "B"]),
    "identical points": dataset([[1.5, 2.5]] * 12, AB),
    "all zeros": dataset([[0, 0]] * 12, AB),
    "duplicates with different labels": dataset(np.repeat(XY[:6], 2, axis=0), AB),
    "two distinct points": dataset([[0, 0.5], [1, 1.5]] * 6, AB),
    "points on a line": dataset(XY[:, :1] * (1, 2), AB),
    "constant first column": dataset(XY * (0, 1) + 3, AB),
    "constant last column": dataset(XY * (1, 0) + 3, AB),
    "one feature": dataset(XY[:, 0], AB),
    "no target": dataset(XY),
    "one class": dataset(XY, ["A"] * 12),
    "erased class": erase_points(dataset(XY, list("ABC" * 4)), np.arange(1, 13, 3)),
    "many classes": dataset(np.vstack([XY, -XY]), [f"c{i % 20}" for i in range(24)]),
    "missing coordinates": dataset(GAPS, AB),
    "missing labels": dataset(XY, [None, None, *AB[2:]]),
    "empty column": dataset(XY * (np.nan, 1), AB),
    "huge values": dataset(XY * 1e12, AB),
    "huge offset": dataset(XY + 1e12, AB),
    "tiny values": dataset(XY * 1e-12, AB),
    "constant target": dataset(XY, [2.5] * 12),
    "missing targets": dataset(XY, GAPS[:, 1]),
    "huge targets": dataset(XY, XY[:, 0] * 1e12 + 0.5),
    "tiny targets": dataset(XY, XY[:, 0] * 1e-12),
    "several targets": dataset(XY, XY**2),
    "tied distances": dataset([[i % 4, i // 4] for i in range(12)], AB),
}


def mixed():
    """A table as users bring them: wide, unevenly scaled, with a category and gaps."""
    rng = np.random.default_rng(2)
    numbers = rng.normal((40, 0, 9000), (10, 0.1, 2000), (14, 3))
    numbers[3, 0] = np.nan
    columns = [Column(f"<b>{i}", "number", numbers[:, i].copy()) for i in range(3)]
    columns.insert(1, Column("colour", "category", np.arange(14.0) % 3, ("blue", "green", "red")))
    columns.append(Column("bought", "category", (numbers[:, 1] > 0) * 1.0, ("no", "yes")))
    return Dataset("mixed", Table.of(columns), (0, 1, 2, 3), (4,))


@cache
def example(name):
    data = load_data(quick_example(algorithm_named(name)))
    return sample_rows(data, 24) if has_records(data) and len(data.table) > 24 else data


def has_records(data):
    """Whether rows can come and go, as those of a picture or a text cannot."""
    return data.layout.kind in ("table", "images")


def mixed_if_suited(name):
    return mixed() if algorithm_named(name).suits(mixed()) else example(name)


def variants(name):
    """Each choice and each end of each slider, one at a time."""
    settings = algorithm_named(name).settings
    for key, ui in settings.declared().items():
        kind = settings.model_fields[key].annotation
        literals = [k for k in (kind, *get_args(kind)) if get_origin(k) is Literal]
        values = [value for literal in literals for value in get_args(literal)]
        values += [True, False] if kind is bool else []
        values += ui.slider or ()
        shown = {other: allowed[0] for other, allowed in ui.when.items()}
        default = getattr(settings(), key)
        yield from (shown | {key: value} for value in values if value != default)


def sessions(name, varied=True):
    """Runs on several kinds of data, and under each variant of the settings."""
    assert Session(name, example(name)).problem is None
    others = [mixed(), generate("xor"), generate("blobs", 12), generate("sine", 11)]
    cases = [(data, {}) for data in (example(name), *others)]
    cases += [(example(name), changes) for changes in variants(name)] if varied else []
    for data, changes in cases:
        print("Case:", data.name, changes)  # shown when a check fails
        session = Session(name, data, changes, seed=3)
        if session.running:
            yield session


def frame_of(session):
    panels = {panel.key: View(430, 230) for panel in session.algorithm.panels}
    return session.frame({CANVAS.key: View(600, 520), **panels})


def checked_frame(session):
    """The frame on show, after checking all that the user could read, see or press in it."""
    frame = frame_of(session)
    check_text(frame.explanation.sentence)
    for line in frame.explanation.lines:
        check_text(str(line))
        if isinstance(line, Worked):
            check_worked(line)
    for formula in frame.explanation.formulas:
        assert "<svg" in typeset(formula)
    for scene in frame.scenes.values():
        check_scene(scene)
        for button in (mark for mark in scene.marks if isinstance(mark, Button)):
            session.settings.changed(button.changes)
    if frame.notice:
        check_text(frame.notice.text)
        assert "\n" not in frame.notice.text
        for fix in frame.notice.fixes:
            assert fix.changes or fix.algorithm or fix.sample or fix.command
            other = fix.algorithm and algorithm_named(fix.algorithm).settings()
            (other or session.settings).changed(fix.changes)
    if frame.track:
        assert np.isfinite(frame.track.values).all()
    return frame


@cache
def typeset(formula):
    import ziamath

    return ziamath.Latex(formula).svg()


def walk(session, parts):
    """Stop at every phase of the start and of the next parts."""
    timeline = session.timeline
    goal = timeline.stop.tick + parts
    while timeline.stop.tick <= goal:
        if not 16 <= timeline.phase < len(timeline.phases) - 4:  # an episode's middle repeats
            yield timeline.stop.place, timeline.phase
        if timeline.ended:
            return
        timeline.next_phase()


def pickable(frame, wanted=lambda mark: mark.pick):
    """Everything that a click could select, with a place where it is."""
    found = {}
    for mark in (m for scene in frame.scenes.values() for m in scene.marks if wanted(m)):
        keys = range(len(getattr(mark, "xy", [0]))) if mark.keys is None else mark.keys
        for key in keys:
            found[Focus(mark.pick, tuple(np.atleast_1d(key).tolist()))] = None
    return list(found)


def live_edits(session):
    """Make one edit of each kind in turn."""
    shown = session.moment().plane.shown or (0, 1)
    ids = session.dataset.table.ids
    if shown and session.dataset.layout.kind == "table":
        session.edit_points(add_points(session.dataset, shown, np.array([[0.3, -0.7]] * 7), 1))
        yield
        session.edit_points(move_point(session.dataset, shown, ids[0], (1.25, 0.5)))
        yield
    for key, ui in session.settings.declared().items():
        if ui.effect == "live" and ui.slider:
            session.change({key: ui.slider[0] or ui.slider[1]})
            yield
    frame = frame_of(session)
    handles = pickable(frame, lambda mark: mark.drag)[:1]
    for handle in handles + [Focus(s.click) for s in frame.scenes.values() if s.click]:
        session.drag(handle, (0.4, 0.6))
        yield
    if has_records(session.dataset):
        session.edit_points(erase_points(session.dataset, ids[1:2]))
        yield


def test_a_gesture_moves_only_handles_that_the_picture_has(name, monkeypatch):
    session, heard = Session(name, example(name)), []
    monkeypatch.setattr(type(session.algorithm), "react", lambda *given: heard.append(given[2]))
    for _ in range(2):
        frame = frame_of(session)
        handles = pickable(frame, lambda mark: mark.drag)[:3]
        for handle in handles:
            session.focus = handle  # as a press leaves it
            session.drag(handle, (0.4, 0.6), gesture=len(heard) + 1)
            assert heard[-1] is handle
            session.drag(Focus(handle.kind, (10**6,)), (0.4, 0.6), gesture=-1)
            assert heard[-1] is handle
        session.drag(Focus("gone"), (0.4, 0.6), gesture=-1)
        assert Focus("gone") not in heard
        session.timeline.forward(3)


def test_a_run_begun_on_one_thread_is_drawn_and_then_trained_on_another(name):
    session = Session(name, example(name))  # as when a file is opened

    def draw_and_train():
        frame_of(session)
        session.timeline.forward(1)

    with ThreadPoolExecutor(1) as worker:
        worker.submit(draw_and_train).result()
    assert session.timeline.stop.tick == 1


def test_it_is_fully_declared(name):
    algorithm = algorithm_named(name)
    assert algorithm.name == name and algorithm.example in data_names()
    assert len({panel.key for panel in (CANVAS, *algorithm.panels)}) == len(algorithm.panels) + 1
    declared = algorithm.settings.declared()
    for ui in declared.values():
        assert ui.label and ui.help.endswith(".") and set(ui.when) <= set(declared)


def test_settings_survive_json(name):
    kind = algorithm_named(name).settings
    for changes in ({}, *variants(name)):
        settings = kind.checked(changes)
        again = kind.checked(json.loads(json.dumps(dict(settings), allow_nan=False)))
        assert again == settings and hash(again) == hash(settings)


def test_chunks_equal_single_parts_and_change_no_input(name):
    for session in sessions(name):
        algorithm, job = session.algorithm, session.timeline.first.job
        start = algorithm.start(job)
        before = fingerprint((start, job))
        assert before == fingerprint((session.timeline.first.state, job)), "start is not repeatable"
        count = 2 * algorithm.parts(job) + 3
        outcomes = []
        for size in (1, 2, count):
            state, curve = start, []
            with suppress(DivergedError):
                for done in range(0, count, size):
                    if state.status == "running":
                        state, values = algorithm.advance(state, job, min(size, count - done))
                        curve += values.tolist()
                assert len(curve) == state.step - start.step
                outcomes.append(fingerprint((state, curve)))
            arrays = [leaf for leaf in leaves((state, job)) if isinstance(leaf, np.ndarray)]
            assert not [array for array in arrays if array.flags.writeable]
        assert len(outcomes) in (0, 3), "only some ways of cutting the run diverge"
        assert all(outcome == outcomes[0] for outcome in outcomes)
        assert fingerprint((start, job)) == before


def test_seeking_equals_running_straight_there(name):
    for session in sessions(name):
        timeline, seen = session.timeline, {}
        for step in range(1, 7):
            timeline.forward(math.inf, step=step)
            if timeline.stop.state.step == step and not timeline.ended:
                seen[step] = fingerprint(timeline.stop.state)
        # The last good step is only known to be so once the next has been tried.
        for step in (s for s in (3, 1, 5, 2, 4) if s in seen and s < timeline.furthest):
            timeline.seek(step)
            assert fingerprint(timeline.stop.state) == seen[step]


def test_stepping_back_shows_what_was_there_across_live_edits(name):
    for session in sessions(name, varied=False):
        timeline, seen = session.timeline, {}
        timeline.forward(1)
        declared = session.settings.declared()
        looks = {key: value for key, value in session.settings if declared[key].effect == "view"}
        for _ in live_edits(session):
            session.change(looks)  # these are no part of the run, so rewinding leaves them
            if session.timeline is not timeline or not timeline.events:
                timeline, seen = session.timeline, {}  # the run was worked out again
            if session.running:
                seen = {at: then for at, then in seen.items() if at[0] < timeline.stop.place}
                seen[timeline.stop.place, timeline.phase] = picture(session)
                timeline.forward(2)
                seen[timeline.stop.place, timeline.phase] = picture(session)
        while session.running and (at := (timeline.stop.place, timeline.phase)) != ((0, 0), 0):
            if at in seen:
                assert picture(session) == seen[at]
            timeline.previous_phase()


def picture(session):
    frame = checked_frame(session)
    return fingerprint((session.timeline.stop.state, frame.scenes, frame.explanation))


def test_every_phase_is_right_under_every_setting(name):
    for session in sessions(name):
        for _ in walk(session, 2):
            checked_frame(session)
        session.timeline.forward(math.inf, step=30)
        checked_frame(session)
        json.dumps(result(session), allow_nan=False)


@pytest.mark.parametrize("data", ["example", "mixed"])
def test_every_phase_is_right_about_every_selection(name, data):
    session = Session(name, mixed_if_suited(name) if data == "mixed" else example(name))
    session.timeline.forward(2)
    session.timeline.go(0, 0, phase=0)
    worked = 0
    for position in walk(session, 2):
        session.focus = None
        frame = frame_of(session)
        worked += sum(isinstance(line, Worked) for line in frame.explanation.lines)
        choices = pickable(frame)
        stale = {Focus(focus.kind, (999,) * len(focus.key)) for focus in choices}
        for session.focus in [*choices, *stale]:
            # Explaining is quick, so every selection is explained; one of each kind is drawn.
            lines = session.algorithm.explain(session.moment()).lines
            for line in (line for line in lines if isinstance(line, Worked)):
                check_worked(line, f"{session.focus} at {position}")
        for session.focus in [*{focus.kind: focus for focus in choices}.values(), *stale]:
            checked_frame(session)
    assert worked


def test_any_axes_and_any_size_can_be_drawn(name):
    session = Session(name, mixed_if_suited(name))
    session.timeline.forward(3)
    for session.axes in ("pca", (0, 0), (1, 3), (3, 1), (1, 1)):
        checked_frame(session)
    for view in (View(40, 30), View(1900, 1000)):
        views = {panel.key: view for panel in (CANVAS, *session.algorithm.panels)}
        for scene in session.frame(views).scenes.values():
            check_scene(scene)


def test_buttons_lead_to_working_runs(name):
    data = example(name)
    scenes = frame_of(Session(name, data)).scenes.values()
    for button in (m for scene in scenes for m in scene.marks if isinstance(m, Button)):
        session = Session(name, data)
        session.timeline.forward(1)
        session.change(button.changes)
        assert session.problem is None
        session.timeline.forward(1)
        checked_frame(session)


def check_whole_run(session):
    """A run gives results or says why not, and each remedy on offer can be taken."""
    checked_frame(session)
    if session.running:
        for _ in walk(session, 1):
            checked_frame(session)
        session.timeline.forward(math.inf, step=60)
        state, job = session.timeline.stop.state, session.timeline.stop.job
        json.dumps(result(session), allow_nan=False)
        scores = session.algorithm.predict(state, job, job.data.x)
        assert scores is None or (len(scores) == len(job.data) and not np.isnan(scores).any())
        session.focus = Focus("point", (int(job.data.ids.max(initial=0)),))
    notice = checked_frame(session).notice
    if session.running and state.status in ("diverged", "cycling"):
        assert notice and notice.trouble
    for fix in (fix for fix in (notice.fixes if notice else ()) if not fix.algorithm):
        session.change(fix.changes)
        checked_frame(session)


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_gets_a_result_or_a_sentence(name, case):
    for drawn in (True, False):  # drawn points are left unscaled
        check_whole_run(Session(name, replace(AWKWARD[case], drawn=drawn)))
    # The same points, arrived at by editing in the middle of a run.
    suited = algorithm_named(name).suits(AWKWARD[case])
    if suited and AWKWARD[case].table.names == ("x1", "x2", "class"):
        session = Session(name, dataset(XY, AB))
        session.timeline.forward(2)
        session.edit_points(replace(session.dataset, table=AWKWARD[case].table))
        check_whole_run(session)


def test_extreme_settings_get_a_result_or_a_sentence(name):
    kind = algorithm_named(name).settings
    for key in kind.declared():
        for value in (1e-12, 100.0, 1e6, 1e12):
            try:
                session = Session(name, example(name), {key: value})
            except InputError:
                continue  # not a value that this setting takes
            print("Case:", key, value)
            if key == "learning_rate" and value < 1:
                session.timeline.forward(math.inf, step=60)
                if session.timeline.stop.state.status == "converged":
                    assert session.timeline.history.values[-1] == 0, "it has only stalled"
            check_whole_run(session)
