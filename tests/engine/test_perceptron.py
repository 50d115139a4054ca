"""The perceptron against textbook answers, exact fractions and scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import Perceptron

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.editing import add_points
from chalkstep.engine.data.generated import generate
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus
from chalkstep.engine.session.session import Session
from tests.support import dataset, result, run

VIEWS = {"canvas": View(600, 520), "unit": View(430, 230)}


def noisy(seed, rows=60, width=3):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, width))
    return x, np.where(x.sum(axis=1) + rng.normal(size=rows) > 0, "b", "a")


def state(session):
    return session.timeline.stop.state


def mark(scene, name):
    return next(m for m in scene.marks if m.id == name)


@pytest.mark.parametrize(
    ("gate", "updates", "weights"), [("and", 11, [-3, 2, 1]), ("or", 5, [-1, 1, 1])]
)
def test_textbook_gates(gate, updates, weights):
    found = result(run("perceptron", generate(gate)))
    assert (found["updates"], found["weights"]) == (updates, weights)


@pytest.mark.parametrize("name", ["not", "and", "or", "nand", "nor", "two-blobs"])
def test_separable_sets_are_learned(name):
    session = run("perceptron", generate(name))
    job = session.timeline.stop.job
    scores = session.algorithm.predict(state(session), job, job.data.x)
    assert state(session).status == "converged"
    assert np.array_equal(scores.argmax(axis=1), job.data.labels)
    assert not session.frame(VIEWS).notice.trouble


@pytest.mark.parametrize("rate", ["0.1", "0.3", "0.07"])
@pytest.mark.parametrize("gate", ["and", "or", "nand", "nor"])
def test_ties_fall_as_they_do_in_exact_arithmetic(gate, rate):
    session = run(
        "perceptron", generate(gate), 20, learning_rate=float(rate), init=(0.3, -0.2, 0.1)
    )
    data, weights = session.timeline.stop.job.data, np.array([Fraction(n, 10) for n in (3, -2, 1)])
    for _ in range(20):
        for row, label in zip(data.x.astype(int).tolist(), data.labels.tolist(), strict=True):
            x = np.array([1, *row], dtype=object)
            weights = weights - Fraction(rate) * 2 * (int(weights @ x >= 0) - label) * x
    assert result(session)["weights"] == pytest.approx(weights.astype(float), abs=1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_scikit_learn(seed):
    x, y = noisy(seed)
    peer = Perceptron(eta0=0.6, shuffle=False, max_iter=7, tol=None)
    peer.fit(x, y, coef_init=[[0.2, -0.3, 0.4]], intercept_init=[0.1])
    own = run(
        "perceptron",
        dataset(x, y),
        7,
        learning_rate=0.3,
        init=(0.1, 0.2, -0.3, 0.4),
        scaling="none",
    )
    assert result(own)["weights"] == pytest.approx([*peer.intercept_, *peer.coef_[0]])


@pytest.mark.parametrize("gate", ["xor", "xnor"])
@pytest.mark.parametrize(
    "settings", [{}, {"learning_rate": 0.1}, {"init": "random"}, {"scaling": "standard"}]
)
def test_a_cycle_is_recognised_and_is_real(gate, settings):
    session = run("perceptron", generate(gate), **settings)
    end, notice = state(session), session.frame(VIEWS).notice
    assert end.status == "cycling" and end.step < 20
    assert "cycle" in notice.text and notice.fixes[0].algorithm == "network"
    session.timeline.seek(end.step - end.watched)
    assert state(session).weights == pytest.approx(end.weights)


def test_a_rate_too_small_to_move_the_weights_is_no_cycle():
    session = run("perceptron", generate("and"), 50, learning_rate=1e-30, init=(1, 1, 1))
    assert state(session).status == "running"


def test_overlapping_classes_get_a_notice_that_claims_no_cycle():
    session = run("perceptron", generate("moons"), 100)
    assert state(session).status == "running"
    assert "no straight line" in session.frame(VIEWS).notice.text


def test_tolerance_zero_goes_on_after_a_clean_epoch():
    session = run("perceptron", generate("and"), 40, tolerance=0)
    assert (state(session).step, result(session)["updates"]) == (40, 11)
    assert session.frame(VIEWS).notice is None


def test_many_classes_are_one_against_the_rest():
    iris = load_data("iris")
    assert "setosa” from the rest" in Session("perceptron", iris).frame(VIEWS).notice.text
    session = run("perceptron", iris)
    data, weights = session.timeline.stop.job.data, np.array(result(session)["weights"])
    z = weights[0] + data.scale.undo(data.x) @ weights[1:]
    assert np.array_equal(z >= 0, data.labels == 0)
    assert "virginica" in result(run("perceptron", iris, 1, positive=3))["positive"]


@pytest.mark.parametrize("settings", [{"init": (1, 2)}, {"positive": 3}, {"init": (1e300, 0, 0)}])
def test_settings_that_do_not_fit_come_with_a_fix_that_works(settings):
    with pytest.raises(InputError) as error:
        run("perceptron", generate("and"), **settings)
    mended = run("perceptron", generate("and"), **settings | dict(error.value.fixes[0].changes))
    assert state(mended).status == "converged"


@pytest.mark.parametrize("shuffle", [False, True])
def test_chunks_do_not_change_the_run_or_the_table(shuffle):
    session = Session("perceptron", dataset(*noisy(1, 21)), {"shuffle": shuffle})
    job, advance = session.timeline.stop.job, session.algorithm.advance
    single = state(session)
    for _ in range(100):
        single, _ = advance(single, job, 1)
    whole, _ = advance(state(session), job, 100)
    assert np.array_equal(single.log, whole.log) and np.array_equal(single.weights, whole.weights)


def test_a_point_added_mid_epoch_is_checked_before_converging():
    session = run("perceptron", generate("and"))
    session.timeline.go(0, session.timeline.stop.tick - 1)
    before = result(session)["weights"]
    session.edit_points(add_points(session.dataset, (0, 1), np.array([[0.0, 2.0]]), 2))
    assert result(session)["weights"] == before and result(session)["positive"] == "1"
    session.timeline.forward(10_000)
    assert state(session).status == "finished" and result(session)["wrong"] == 0


def test_the_line_is_where_z_is_zero_and_the_arrow_is_square_to_it():
    session = run("perceptron", generate("two-blobs"))
    scene, weights = session.frame(VIEWS).scenes["canvas"], np.array(result(session)["weights"])
    ends, (tail, tip) = mark(scene, "boundary").xy[0], mark(scene, "arrow").xy[0]
    assert weights[0] + np.array([*ends, tail]) @ weights[1:] == pytest.approx(0, abs=1e-9)
    direction = (tip - tail) / np.linalg.norm(tip - tail)
    assert direction == pytest.approx(weights[1:] / np.linalg.norm(weights[1:]))


def test_the_table_shows_the_first_epoch_of_and():
    session = run("perceptron", generate("and"), 1)
    assert session.algorithm.tables(session.moment())[0].rows[1:] == [
        ["1", 1, 0, 0, -1, 0, 1, 2, -1, 0, 0],
        ["2", 1, 0, 1, -1, -1, -1, 0, -1, 0, 0],
        ["3", 1, 1, 0, -1, -1, -1, 0, -1, 0, 0],
        ["4", 1, 1, 1, 1, -1, -1, -2, 0, 1, 1],
    ]


def test_the_phases_show_the_weights_before_and_then_after():
    session = Session("perceptron", generate("and"))
    seen = []
    for _ in range(3):
        session.timeline.next_phase()
        frame = session.frame(VIEWS)
        seen.append(dict(frame.scenes["canvas"].facts)["w"])
    assert seen == ["(0, 0, 0)", "(0, 0, 0)", "(−1, 0, 0)"]
    assert str(frame.explanation.lines[0]) == "w₀ = 0 − 0.5 × (1 − (−1)) × 1 = −1"
    session.focus = Focus("point", (4,))
    assert "point 4" in str(session.frame(VIEWS).explanation.lines[-1])


def test_among_many_classes_minus_one_names_the_commonest_of_the_rest():
    session = run("perceptron", load_data("wine"), 5000, positive=3)
    job = session.timeline.stop.job
    said = session.algorithm.predict(state(session), job, job.data.x).argmax(axis=1)
    assert np.bincount(job.data.labels).tolist() == [59, 71, 48]
    assert np.array_equal(said, np.where(job.data.labels == 2, 2, 1))
