"""The support vector machine, against published answers, scikit-learn and its own textbook."""

import math
import re
import subprocess
import sys
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_classification, make_moons
from sklearn.svm import SVC

from chalkstep.engine.algorithms.svm import solver, textbook, training
from chalkstep.engine.base.errors import CancelledError
from chalkstep.engine.base.progress import listening
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.editing import move_point
from chalkstep.engine.features.export.scripts import script_for
from chalkstep.engine.features.export.variants import worksheets
from chalkstep.engine.scene.marks import Button, Focus, Labels, Lines, Points
from chalkstep.engine.session.session import Session
from tests.engine.checks import check_worked
from tests.engine.walking import checked_frame, walk
from tests.support import dataset, result, run

MANNING = [[1, 1], [2, 0], [2, 3]]
CORNERS = [[-1, -1], [-1, 1], [1, -1], [1, 1]]
SQUARED = {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}
KERNELS = [{"kernel": "linear"}, {"kernel": "rbf"}, {"kernel": "poly", "degree": 3, "coef0": 1}]


def labelled(x, y):
    return dataset(x, [f"c{k}" for k in y])


def state_of(session):
    return session.timeline.stop.state


def predicted(session, x):
    moment = session.moment()
    return session.algorithm.predict(moment.state, moment.job, np.array(x, dtype=float))


@pytest.mark.parametrize("labels", ["AAB", ("-1", "-1", "+1"), "--+"])
def test_mannings_three_points(labels):
    found = result(run("svm", dataset(MANNING, list(labels)), kernel="linear", margin="hard"))
    assert found["weights"] == pytest.approx([-2.2, 0.4, 0.8])
    assert found["width"] == pytest.approx(math.sqrt(5))
    assert (found["support"], found["positive"]) == ([0, 2], labels[2])


def test_xor_gives_every_alpha_an_eighth():
    session = run("svm", dataset(CORNERS, list("ABBA")), margin="hard", **SQUARED)
    assert result(session)["alphas"] == pytest.approx([1 / 8] * 4, abs=1e-6)
    assert predicted(session, [[2, 3]])[0, 1] == pytest.approx(-6, abs=1e-4)  # −x₁x₂
    matrix = session.algorithm.tables(session.moment())[1]
    assert np.array_equal([row[1:] for row in matrix.rows], 1 + 8 * np.eye(4))


@pytest.mark.parametrize("rows", [90, 1500])
@pytest.mark.parametrize("c", [0.05, 2.0])
@pytest.mark.parametrize("kernel", KERNELS)
def test_it_agrees_with_scikit_learn(kernel, c, rows):
    x, y = make_classification(rows, 4, n_redundant=0, flip_y=0.1, random_state=rows)
    session = run("svm", labelled(x, y), c=c, tolerance=1e-7, **kernel)
    peer, found = SVC(C=c, tol=1e-7, **kernel).fit(x, y), result(session)
    assert state_of(session).status == "converged"
    assert found["support"] == sorted(peer.support_)
    # It keeps its kernel values in single precision.
    assert predicted(session, x)[:, 1] == pytest.approx(peer.decision_function(x), abs=2e-3)
    assert np.all(np.diff(state_of(session).curve) > -1e-9)


def test_weights_are_in_the_users_units():
    x, y = make_blobs(60, centers=2, cluster_std=3, random_state=1)
    x = x * (1, 500) + (0, 9000)
    session = run("svm", labelled(x, y), kernel="linear")
    bias, *weights = result(session)["weights"]
    scaled = (x - x.mean(axis=0)) / x.std(axis=0)
    peer = SVC(kernel="linear", tol=1e-7).fit(scaled, y)
    assert bias + x @ weights == pytest.approx(peer.decision_function(scaled), abs=1e-4)


def test_many_classes_vote_as_in_scikit_learn():
    x, y = make_blobs(200, centers=5, cluster_std=2.5, random_state=3)
    session, fresh = run("svm", labelled(x, y)), np.random.default_rng(0).normal(0, 7, (3000, 2))
    peer = SVC(tol=1e-7, decision_function_shape="ovo").fit(x, y)
    assert result(session)["support"] == sorted(peer.support_)
    fits, said = state_of(session).fits, predicted(session, fresh).argmax(axis=1)
    f = np.array([fit.values(fresh) for fit in fits])
    assert pytest.approx(peer.decision_function(fresh), abs=1e-4) == -f.T
    votes = training.tally(fits, fresh)[0]
    clear = (votes == votes.max(axis=0)).sum(axis=0) == 1
    assert np.array_equal(said[clear], peer.predict(fresh)[clear]) and not clear.all()
    pairs = np.array([(fit.machine.minus, fit.machine.plus) for fit in fits])
    assert np.array_equal(said, textbook.vote(f, pairs))


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("grid", [False, True])
def test_steps_and_variables_are_the_textbooks(kernel, grid):
    x, y = make_moons(30, noise=0.3, random_state=2)
    x = np.round(2 * x) if grid else x  # whole numbers, with ties and twins
    session, seen = Session("svm", labelled(x, y), {"c": 2.0, **kernel}), []

    def watch(frame, event, _):
        if frame.f_code is not textbook.train.__code__:
            return None
        if event == "line" and "new_i" in frame.f_locals:
            step = frame.f_locals["step"]
            seen[step:] = [{**frame.f_locals, "alpha": frame.f_locals["alpha"].copy()}]
        return watch

    state = state_of(session)
    steps, before = min(25, len(state.curve) - 1), sys.gettrace()
    likeness = textbook.kernel(*vars(state.likeness).values())
    sys.settrace(watch)
    try:
        alpha, b = textbook.train(x, 2 * y - 1, likeness, 2.0, state.tolerance, steps)
    finally:
        sys.settrace(before)
    for _ in walk(session, steps):
        moment = session.moment()
        if moment.name in ("choose", "solve", "clip"):
            for name, value in session.algorithm.variables(moment).items():
                assert value == pytest.approx(seen[moment.state.step - 1][name], 1e-8, 1e-8), name
    session.timeline.seek(steps)
    shown = session.algorithm.variables(session.moment())
    assert shown["alpha"] == pytest.approx(alpha, abs=1e-8) and shown["b"] == pytest.approx(b)


@pytest.mark.parametrize("changes", [{"kernel": "linear"}, {}])
def test_dragging_a_point_that_is_no_support_vector_changes_nothing(changes):
    session = run("svm", load_data("two-blobs"), **changes)
    x, ids, was = session.moment().job.data.x, session.dataset.table.ids, result(session)
    before = predicted(session, x)
    farthest = before[:, 1].argmax()
    assert farthest not in was["support"]
    session.edit_points(move_point(session.dataset, (0, 1), ids[farthest], x[farthest] + 0.1))
    assert session.timeline.ended and result(session)["support"] == was["support"]
    assert predicted(session, x) == pytest.approx(before, abs=1e-5)
    held = was["support"][0]
    session.edit_points(move_point(session.dataset, (0, 1), ids[held], x[held] + 0.1))
    assert np.abs(predicted(session, x) - before).max() > 1e-3


def test_a_lower_c_widens_the_margin_and_draws_slack_to_its_edge():
    session = run("svm", load_data("two-blobs"), kernel="linear", c=100)
    narrow = result(session)
    session.change({"c": 0.02})
    wide, canvas = result(session), checked_frame(session).scenes["canvas"]
    assert wide["width"] > narrow["width"] and len(wide["support"]) > len(narrow["support"])
    (slack,) = (m for m in canvas.marks if isinstance(m, Lines) and m.ink == "warning")
    assert np.abs(predicted(session, slack.xy[:, 1])[:, 1]) == pytest.approx(1)
    points = next(m for m in canvas.marks if isinstance(m, Points) and m.pick == "point")
    assert np.flatnonzero(points.size > points.size.min()).tolist() == wide["support"]


@pytest.mark.parametrize(
    ("data", "kernel"),
    [
        (dataset(CORNERS, list("ABBA")), "linear"),
        (load_data("circles"), "linear"),
        (dataset([*CORNERS, [1, 1]], list("ABBAB")), "rbf"),
        (labelled(*make_moons(3000, noise=0.3, random_state=0)), "linear"),
    ],
)
def test_a_hard_margin_that_cannot_be_is_explained_at_once(data, kernel):
    session = Session("svm", data, {"kernel": kernel, "margin": "hard"})
    notice = checked_frame(session).notice
    assert notice.trouble and "overlap" in notice.text
    assert state_of(session).failed.ending == "overlapping"
    session.timeline.forward(math.inf)
    assert state_of(session).status == "diverged"
    assert "given up" in checked_frame(session).explanation.sentence
    session.change(notice.fixes[0].changes)
    assert state_of(session).status == "converged"


def test_a_run_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(training, "MOST_STEPS", 100)
    session = run(
        "svm", labelled(*make_moons(60, noise=0.4, random_state=0)), kernel="linear", c=1e7
    )
    assert state_of(session).status == "finished" and state_of(session).tolerance == 1e-3
    assert "gives up after 1,200 steps" in checked_frame(session).notice.text


def test_a_cache_of_a_few_rows_changes_no_number(monkeypatch):
    data = labelled(*make_moons(200, noise=0.3, random_state=0))
    roomy = result(run("svm", data))
    monkeypatch.setattr(solver, "CACHE_BYTES", 8 * 208 * 3)
    assert result(run("svm", data)) == roomy


def test_memory_does_not_grow_as_the_square_and_training_can_be_cancelled():
    data = labelled(*make_moons(12_000, noise=0.15, random_state=0))
    run("svm", load_data("xor"))  # loads the compiled loops
    tracemalloc.start()
    run("svm", data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6  # the whole kernel matrix would take 1,152 MB

    def cancel(done):
        raise CancelledError

    with listening(cancel), pytest.raises(CancelledError):
        Session("svm", data)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("margin", ["soft", "hard"])
@pytest.mark.parametrize("name", ["xor", "and", "iris"])
def test_every_phase_and_query_adds_up(name, margin, kernel):
    session = Session("svm", load_data(name), {"margin": margin, **kernel})
    session.focus = Focus("point", (2,))
    for _ in walk(session, 4):
        checked_frame(session)
    session.timeline.forward(math.inf)
    checked_frame(session)
    moment = session.moment()
    x = moment.job.data.x[-1] + 0.1
    told = session.algorithm.explain_query(replace(moment, query=x), x)
    assert moment.job.data.classes[predicted(session, [x]).argmax()] in told.sentence
    for line in told.lines:
        check_worked(line)


def test_a_worksheet_gives_no_alpha_or_weight_away():
    session = Session("svm", dataset(MANNING, list("AAB")), {"kernel": "linear", "margin": "hard"})
    (sheet,) = worksheets(session, 1, 1, None, lambda done: None)
    questions = [one for exercise in sheet.exercises for one in exercise.questions]
    assert {0.4, 0.8, -2.2} <= {round(one.answer, 9) for one in questions if not one.options}
    printed = [f"{one.lead} {one.gapped}" for one in questions] + [*sheet.givens]
    assert not re.search(r"0\.4|0\.8|2\.2", " ".join(printed))


def test_buttons_go_round_the_machines_without_training_again():
    session, seen = run("svm", load_data("blobs")), set()
    state = state_of(session)
    for _ in range(3):
        scenes = checked_frame(session).scenes
        seen.add(scenes["canvas"].caption)
        session.change([m for m in scenes["machines"].marks if isinstance(m, Button)][1].changes)
    assert len(seen) == 3 and state_of(session) is state and session.settings.machine == 0


def test_the_lift_turns_with_a_drag():
    session = run("svm", load_data("circles"), **SQUARED)
    assert "parted by a flat plane" in checked_frame(session).scenes["lift"].caption
    for x in (100, 150):
        session.drag(Focus("turn"), (x, 100), gesture=1)
    assert session.settings.turn == pytest.approx(60)


@pytest.mark.parametrize("steps", [3, None])
def test_a_script_repeats_many_classes(steps, tmp_path):
    session, path = run("svm", load_data("iris"), steps, kernel="linear"), tmp_path / "svm.py"
    path.write_text(script_for(session), encoding="utf-8")
    said = subprocess.run([sys.executable, path], capture_output=True, text=True, check=True).stdout
    own, ours = said.split("biases:\n")[1].split("\n")[0:3:2]
    numbers = (np.array(text.strip("[]").split(), dtype=float) for text in (own, ours))
    assert next(numbers) == pytest.approx(next(numbers), abs=1e-5)


@pytest.mark.parametrize("gap", [-0.01, 0, 0.01])
def test_the_names_of_a_close_pair_are_on_opposite_sides(gap):
    session = run("svm", labelled([[0, 0], [gap, 0.01]], [0, 1]), 0)
    session.timeline.next_phase()
    marks = [m for m in checked_frame(session).scenes["canvas"].marks if isinstance(m, Labels)]
    left, right = sorted((m for m in marks if m.texts[0] in "ij"), key=lambda m: m.offset)
    assert left.offset[0] < 0 < right.offset[0] and left.xy[0, 0] <= right.xy[0, 0]
