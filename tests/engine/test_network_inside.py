"""Looking inside the network: the chain rule, hand edits, inputs, presets and their pictures."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from chalkstep.engine.algorithms.network import offers
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.generated import generate
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Button, Curve, Dial, Focus, Labels, Lines, Points, Tiles
from chalkstep.engine.session.session import Session
from tests.engine.checks import check_scene, check_worked, fingerprint
from tests.engine.test_network import guesses, houses, worked
from tests.support import dataset, result, run


def preset(fix, steps=0, seed=0, **changes):
    return run("network", load_data(fix.data), steps, seed, **fix.changes | changes)


def marks(session, panel, kind):
    scene = session.frame({panel: View(455, 250)}).scenes[panel]
    check_scene(scene)
    return [mark for mark in scene.marks if isinstance(mark, kind)]


def texts(session, panel):
    return [text for mark in marks(session, panel, Labels) for text in mark.texts]


def accuracy(session):
    return np.mean(guesses(session).argmax(axis=1) == session.moment().job.data.labels)


def test_the_opening_screen_starts_wrong():
    assert accuracy(run("network", load_data("moons"), 0)) < 0.6


def test_the_chain_rule_gives_mazurs_factors():
    session = preset(offers.MAZUR)
    session.focus = Focus("weight", (2, 0, 1))
    product, nudged = session.frame({}).explanation.lines
    assert str(product) == "∂ℓ/∂w = 0.7414 × 0.1868 × 0.5933 ≈ 0.08217"
    assert product.value == pytest.approx(0.082167041, abs=1e-9)
    assert nudged.value == pytest.approx(0.082167041, abs=1e-7)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("moons", {"dropout": 0.4, "l2": 0.1}),
        ("blobs", {"activation": ["sigmoid", "tanh"], "optimizer": "adam"}),
        ("blobs", {"loss": "mse"}),
        ("blobs", {"multiclass": "one-vs-all"}),
        ("sine", {"degree": 3}),
    ],
)
def test_nudging_any_weight_agrees_with_the_chain_rule(name, settings):
    session = run("network", generate(name), 3, **settings)
    for layer, shape in enumerate(session.moment().state.problem.network.shapes, 1):
        for key in np.ndindex(shape):
            session.focus = Focus("weight", (layer, *key))
            product, nudged, *_ = session.frame({}).explanation.lines
            check_worked(product)
            assert nudged.value == pytest.approx(product.value, rel=1e-3, abs=1e-8)


def test_xor_by_hand_is_right_until_a_weight_is_spoilt():
    session = preset(offers.XOR_BY_HAND)
    assert guesses(session).argmax(axis=1).tolist() == [0, 1, 1, 0]
    assert "4 of 4 right" in texts(session, "diagram")
    dials = {dial.focus.key: dial.value for dial in marks(session, "diagram", Dial)}
    assert len(dials) == 9 and dials[1, 1, 0] == -1.5
    session.drag(Focus("weight", (1, 1, 0)), (-2.5, 0))  # AND never fires, which leaves OR
    assert guesses(session).argmax(axis=1).tolist() == [0, 1, 1, 1]
    assert "3 of 4 right" in texts(session, "weights")


def test_a_gate_can_be_built_and_training_says_why_it_cannot_help():
    session = preset(offers.GATE_BY_HAND)
    for slot, value in enumerate((-2, 1, 1)):
        session.drag(Focus("weight", (1, 0, slot)), (value, 0))
    assert accuracy(session) == 1 and worked(session) == {"z": -2, "a": 0}
    session.timeline.forward(5)
    assert result(session)["weights"] == [[[-2, 1, 1]]]
    assert "no gradient" in session.frame({}).notice.text


def test_a_hand_edit_is_in_the_users_units_and_changes_one_weight():
    session = run("network", dataset(*houses()), 5)
    expected = [np.array(layer) for layer in result(session)["weights"]]
    expected[0][2, 1] = 0.01
    session.drag(Focus("weight", (1, 2, 1)), (0.01, 0))
    session.drag(Focus("weight", (7, 2, 1)), (0.01, 0))  # a dial from before a reshaping
    for ours, theirs in zip(result(session)["weights"], expected, strict=True):
        assert_allclose(ours, theirs)
    assert session.moment().state.step == 5


def test_weights_apply_to_the_chosen_inputs_and_each_layers_activation():
    inputs = ["x2", "x1^2", "x1*x2", "sin(x2)"]
    session = run("network", generate("circles"), 5, inputs=inputs, activation=["relu", "tanh"])
    found, (a, b) = result(session), session.moment().job.data.x.T
    assert found["inputs"] == ["x₂", "x₁²", "x₁·x₂", "sin x₂"]
    assert found["parameters"] == 5 * 5 + 4 * 6 + 5
    values = np.column_stack([b, a * a, a * b, np.sin(b)])
    bends = (lambda z: z.clip(min=0), np.tanh, lambda z: 1 / (1 + np.exp(-z)))
    for layer, bend in zip(map(np.array, found["weights"]), bends, strict=True):
        values = bend(layer[:, 0] + values @ layer[:, 1:].T)
    assert_allclose(guesses(session)[:, 1], values[:, 0])


def test_the_last_input_cannot_be_switched_off():
    session = Session("network", generate("moons"), {"inputs": ["x1"], "show_inputs": True})
    switches = {button.text: button.changes for button in marks(session, "diagram", Button)}
    assert not switches["x₁"] and switches["x₂²"] == {"inputs": ("x1", "x2^2")}
    session.change({"inputs": []})
    assert "no inputs" in str(session.problem)


def test_degree_two_separates_the_circles_without_a_hidden_layer():
    assert accuracy(run("network", generate("circles"), 100, hidden=[], degree=2)) == 1


def test_the_threshold_moves_the_decision_without_training_again():
    session = run("network", generate("moons"), 3)
    chances = guesses(session)[:, 1]
    session.change({"threshold": 0.8})
    assert np.array_equal(guesses(session).argmax(axis=1), chances >= 0.8)
    assert session.moment().state.step == 3


def test_one_vs_all_learns_and_one_vs_one_is_refused():
    assert accuracy(run("network", generate("blobs"), 100, multiclass="one-vs-all")) > 0.97
    with pytest.raises(InputError, match="logistic-regression"):
        Session("network", generate("blobs"), {"multiclass": "one-vs-one"})


@pytest.mark.parametrize(
    ("init", "variance"),
    [("he", 2 / 64), ("glorot", 2 / 96), ("small", 0.01**2 / 3), ("large", 25 / 3)],
)
def test_each_start_has_its_variance(init, variance):
    weights = result(run("network", generate("moons"), 0, hidden=[64, 32], init=init))["weights"]
    assert np.array(weights[1])[:, 1:].var() == pytest.approx(variance, rel=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_the_spiral_preset_solves_it(seed):
    assert accuracy(preset(offers.SPIRAL, 40, seed)) > 0.99


def test_more_units_fit_the_sine_closer_but_lose_on_fresh_points():
    session = preset(offers.CAPACITY, 2000)
    shown = [text.split() for text in texts(session, "capacity")]
    training, fresh = ([float(v) for k, v in shown if k == name] for name in ("training", "fresh"))
    assert training[0] == pytest.approx(0.29, abs=0.02) and training[0] > training[1] > training[2]
    assert np.argmin(fresh) != 2
    alone = preset(offers.CAPACITY, 2000, hidden=[3], compare=[])
    assert math.sqrt(result(alone)["loss"]) == pytest.approx(training[0], abs=5e-4)


@pytest.mark.parametrize("settings", [{}, {"learning_rate": 0.5, "hidden": [1]}])
def test_rivals_do_not_depend_on_chunks(settings):
    session = Session("network", generate("sine"), {"compare": [2, 40], **settings})
    algorithm, job = session.algorithm, session.moment().job
    single = start = algorithm.start(job)
    for _ in range(400):
        if single.status == "running":
            single = algorithm.advance(single, job, 1)[0]
    assert fingerprint(algorithm.advance(start, job, 400)[0]) == fingerprint(single)
    assert (single.rivals[1].status == "diverged") == bool(settings)


@pytest.mark.parametrize("hidden", [[4], [4, 3]])
def test_a_line_parts_xor_in_hidden_space(hidden):
    points = marks(run("network", generate("xor"), hidden=hidden), "hidden", Points)[0]
    assert (points.xy[:, 0] > 0).tolist() == [False, True, True, False]


def test_the_units_curves_add_up_to_the_prediction():
    session = run("network", generate("sine"), 50, hidden=[3])
    whole = marks(session, "sum", Curve)[0].xy
    parts = marks(session, "sum", Lines)[0].xy[:, 0, 1].reshape(3, -1)
    assert_allclose(whole[:, 1], guesses(session, whole[:, :1])[:, 0])
    assert_allclose(parts.sum(axis=0) + result(session)["weights"][1][0][0], whole[:-1, 1])


def test_a_deep_sigmoid_networks_gradient_vanishes_and_the_fix_cures_it():
    session = run("network", generate("moons"), 5, hidden=[8] * 6, activation="sigmoid")
    notice = session.frame({}).notice
    assert "vanishing" in notice.text
    session.change(notice.fixes[0].changes)
    session.timeline.forward(math.inf, step=5)
    assert session.frame({}).notice is None


def test_a_dead_unit_is_crossed_out():
    init = [[[1, 0, 0], [-1, 0, 0], [1, 1, 1]], [[0, 1, 1, 1]]]
    session = run("network", generate("xor"), 0, hidden=[3], activation="relu", init=init)
    assert [len(mark.xy) for mark in marks(session, "diagram", Points)] == [1]
    assert any("1 of 3 dead" in text for text in texts(session, "gradients"))


def test_any_weight_of_a_large_layer_can_be_brought_into_view():
    session = run("network", generate("moons"), 0, hidden=[64, 64])
    session.focus = Focus("weight", (2, 63, 40))
    dials = marks(session, "weights", Dial)
    assert session.focus in [dial.focus for dial in dials] and len(dials) < 60
    assert "64 × 64 weights + 64 biases = 4,160" in texts(session, "weights")


@pytest.mark.parametrize("name", ["sine", "quadratic", "five-points", "exact-plane"])
def test_the_default_network_fits_curves_whatever_their_size(name):
    session = run("network", generate(name), 500)
    y = session.moment().job.data.y
    assert np.mean((guesses(session) - y) ** 2) < 0.2 * y.var()


def test_the_family_keeps_its_inputs_and_its_output_in_place():
    session = Session("linear-regression", generate("moons"), {"fit_classes": True})
    places = []
    for _ in range(3):
        tiles = marks(session, "diagram", Tiles)
        places.append([*tiles[0].xy[-2:], tiles[-1].xy[0], (tiles[0].size, tiles[-1].size)])
        grow = session.algorithm.offers(session.settings, session.dataset)[0]
        session = Session(grow.algorithm or "network", session.dataset, grow.changes)
    assert_allclose(places[1], places[2])
    assert_allclose(places[0][:2], places[1][:2])


def test_the_family_keeps_its_degree():
    session = Session("linear-regression", generate("sine"), {"degree": 3})
    for offer in (0, 0, -1, -1):
        change = session.algorithm.offers(session.settings, session.dataset)[offer]
        session = Session(change.algorithm, session.dataset, change.changes)
        assert session.settings.degree == 3
    assert session.algorithm.name == "linear-regression"
