"""Logistic regression against scikit-learn and torch, and its place in the family."""

import math

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.preprocessing import PolynomialFeatures

from chalkstep.engine.algorithms.shared.descent.tiles import told_apart
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.explanation import Worked
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.editing import add_points
from chalkstep.engine.data.generated import generate
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Dial, Focus, Lines, Tiles
from chalkstep.engine.session.session import Session
from tests.engine.checks import check_scene, check_worked, fingerprint
from tests.support import dataset, result, run

NAME = "logistic-regression"
VIEWS = {key: View(430, 230) for key in ("canvas", "diagram", "sigmoid", "losses", "vote")}
SCHEMES = ["softmax", "one-vs-all", "one-vs-one"]


def table(classes, rows=60):
    """Overlapping classes of one size, so that every pair's model has as many rows."""
    rng, labels = np.random.default_rng(0), np.arange(rows) % classes
    return rng.normal(size=(classes, 2))[labels] + rng.normal(size=(rows, 2)), labels


def named(x, labels):
    return dataset(x, ["ABCDE"[label] for label in labels])


def peer(l2=0.0, rows=1):
    return LogisticRegression(C=1 / (2 * l2 * rows) if l2 else 1e15, tol=1e-12, max_iter=10_000)


def weights_of(model):
    return np.column_stack([model.intercept_, model.coef_])


def scores(session):
    moment = session.moment()
    return session.algorithm.predict(moment.state, moment.job, moment.job.data.x)


def accuracy(session):
    return np.mean(scores(session).argmax(axis=1) == session.moment().job.data.labels)


def test_marks_out_of_a_hundred_reach_the_optimum_with_default_settings():
    x, labels = table(2)
    x = 60 + 15 * x
    assert result(run(NAME, named(x, labels), 0))["loss"] == pytest.approx(math.log(2))
    session = run(NAME, named(x, labels))
    assert session.moment().state.status == "converged"
    assert result(session)["weights"] == pytest.approx(
        weights_of(peer().fit(x, labels))[0], rel=1e-4
    )


def test_degree_six_with_l2():
    x, labels = table(2)
    x /= np.abs(x).max()
    terms = PolynomialFeatures(6, include_bias=False).fit_transform(x)
    found = result(run(NAME, named(x, labels), degree=6, l2=0.005))
    expected = weights_of(peer(0.005, 60).fit(terms, labels))[0]
    assert found["weights"] == pytest.approx(expected, abs=1e-5)
    assert found["terms"][:6] == ["1", "x1", "x2", "x1²", "x1·x2", "x2²"]


@pytest.mark.parametrize("scheme", SCHEMES)
def test_many_classes_agree_with_scikit_learn(scheme):
    x, labels = table(4)
    session = run(NAME, named(x, labels), multiclass=scheme, l2=0.01, scaling="none")
    model = {
        "softmax": peer(0.01, 60),
        "one-vs-all": OneVsRestClassifier(peer(0.01, 60)),
        "one-vs-one": OneVsOneClassifier(peer(0.01, 30)),
    }[scheme].fit(x, labels)
    expected = np.vstack([weights_of(m) for m in getattr(model, "estimators_", [model])])
    assert session.moment().state.status == "converged"
    assert np.array(result(session)["weights"]) == pytest.approx(expected, abs=1e-5)
    clear = np.ones(60, bool)
    if scheme == "one-vs-one":  # ties in the vote are broken differently
        tally = np.sort(model.decision_function(x).round())
        clear = tally[:, -1] > tally[:, -2]
    assert np.array_equal(scores(session).argmax(axis=1)[clear], model.predict(x)[clear])


def test_a_numeric_target_is_fitted_as_a_share_of_its_range():
    import torch

    data = generate("line")
    x, y = (torch.tensor(column.values.copy()) for column in data.table.columns)
    session = run(NAME, data)
    w = torch.tensor(result(session)["weights"], dtype=torch.float64, requires_grad=True)
    p, span = torch.sigmoid(w[0] + w[1] * x), y.max() - y.min()
    loss = torch.nn.functional.binary_cross_entropy(p, (y - y.min()) / span)
    loss.backward()
    assert result(session)["loss"] == pytest.approx(loss.item()) and w.grad.abs().max() < 1e-7
    assert scores(session)[:, 0] == pytest.approx((y.min() + span * p).detach().numpy())


@pytest.mark.parametrize("batch_size", [0, 7])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_models_arithmetic_is_right_however_the_run_is_cut(scheme, batch_size):
    settings = {"multiclass": scheme, "batch_size": batch_size, "l2": 0.3, "tolerance": 1e-2}
    whole = run(NAME, named(*table(3)), 12, **settings)
    session = Session(NAME, whole.dataset, settings)
    while session.timeline.stop.tick < whole.timeline.stop.tick:
        session.timeline.forward(1)
    assert fingerprint(session.moment().state) == fingerprint(whole.moment().state)
    for _ in range(5):
        for session.focus in (None, Focus("point", (6,)), Focus("model", (2,))):
            frame = session.frame(VIEWS)
            for line in frame.explanation.lines:
                assert not isinstance(line, Worked) or check_worked(line) is None
            for scene in frame.scenes.values():
                check_scene(scene)
        session.timeline.previous_phase()
    dashed = [m for m in frame.scenes["canvas"].marks if isinstance(m, Lines) and m.dashed]
    assert len(dashed) == (0 if scheme == "softmax" else 3)


def test_the_threshold_moves_the_decision_and_not_the_model():
    session = run(NAME, named(*table(2)), 50)
    chances, before = scores(session)[:, 1], result(session)
    session.change({"threshold": 0.8})
    assert np.array_equal(scores(session).argmax(axis=1), chances >= 0.8)
    assert result(session) == before


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_new_class_leaves_the_other_models_as_they_were(scheme):
    session = run(NAME, generate("blobs"), 20, multiclass=scheme)
    before = result(session)["weights"]
    session.edit_points(add_points(session.dataset, (0, 1), np.array([[4.0, 4.0]]), 3))
    after = result(session)["weights"]
    assert len(after) > 3 and all(unit in after for unit in before)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_result_can_be_given_as_the_start(scheme):
    found = result(run(NAME, load_data("iris"), 30, multiclass=scheme))
    again = result(run(NAME, load_data("iris"), 0, multiclass=scheme, init=found["weights"]))
    assert again["loss"] == pytest.approx(found["loss"])
    with pytest.raises(InputError, match="3 lists"):
        run(NAME, load_data("iris"), multiclass=scheme, init=found["weights"][0])


def test_circles_need_the_squares_that_are_offered():
    session = run(NAME, generate("circles"))
    assert accuracy(session) < 0.7
    session.change(session.frame(VIEWS).notice.fixes[0].changes)
    session.timeline.forward(200)
    assert accuracy(session) == 1


@pytest.mark.parametrize("name", ["two-blobs", "blobs", "and", "wine", "breast-cancer"])
def test_defaults_suit(name):
    assert accuracy(run(NAME, load_data(name), 300)) > 0.97


def test_separated_classes_and_a_hopeless_rate_are_explained():
    assert "never ends" in run(NAME, generate("two-blobs"), 400).frame(VIEWS).notice.text
    notice = run(NAME, named(*table(2)), 20, learning_rate=500).frame(VIEWS).notice
    assert notice.trouble and "too high" in notice.text


def follow(session, label):
    offers = session.algorithm.offers(session.settings, session.dataset)
    fix = next(fix for fix in offers if fix.label == label)
    session.become(Session(fix.algorithm, session.dataset, fix.changes))
    session.timeline.forward(math.inf, step=400)


@pytest.mark.parametrize("name", ["line", "sine", "moons"])
def test_the_family_grows_on_the_same_data_and_each_member_learns(name):
    session = Session("linear-regression", generate(name))
    follow(session, "Add the activation")
    follow(session, "Remove the activation")
    errors = []
    for label in ("Add the activation", "Add a layer", None):
        data = session.moment().job.data
        if name == "moons":
            errors.append(1 - accuracy(session))
        else:
            errors.append(np.mean((scores(session) - data.y) ** 2))
        if label:
            follow(session, label)
    assert session.algorithm.name == "network" and errors[1] < 1.3 * errors[0]
    assert errors[2] < (1.3 if name == "line" else 0.6) * errors[0]


@pytest.mark.parametrize("threshold", [0.02, 0.5, 0.97])
@pytest.mark.parametrize("hidden", [0, 40])
def test_the_boundary_is_straight_and_true_at_any_threshold(threshold, hidden):
    x = np.random.default_rng(0).normal(size=(60, 2 + hidden)) + 0.5
    data = dataset(x, ["ab"[int(a > b)] for a, b in x[:, :2]])
    session = run(NAME, data, 300, threshold=threshold, scaling="none")
    marks = session.frame({"canvas": View(500, 450)}).scenes["canvas"].marks
    xy = next(mark for mark in marks if isinstance(mark, Lines)).xy[:, 0]
    bias, *weights = result(session)["weights"]
    sums = bias + xy @ weights[:2] + x[:, 2:].mean(axis=0) @ weights[2:]
    away = (sums - math.log(threshold / (1 - threshold))) / math.hypot(*weights[:2])
    assert len(xy) > 20 and np.abs(away).max() < 0.002  # about a fifth of a pixel


def test_the_levels_of_a_long_column_keep_their_names_on_the_diagram():
    names = ["Temperature = Hot", "Temperature = Mild", "a = b", "alcalinity of ash"]
    assert told_apart(names, 70) == ["Tem… Hot", "Tem… Mild", "a = b", "alcalinity of ash"]


@pytest.mark.parametrize(("width", "slides"), [(260, False), (345, True), (430, True)])
def test_the_weights_stay_clear_of_the_tiles_in_a_narrow_diagram(width, slides):
    session = Session(NAME, generate("two-blobs"))
    marks = session.frame({"diagram": View(width, 320)}).scenes["diagram"].marks
    inputs, adder, _ = (mark for mark in marks if isinstance(mark, Tiles))
    dial = next(mark for mark in marks if isinstance(mark, Dial))
    assert inputs.xy[0, 0] + inputs.size / 2 < dial.at[0] - dial.width / 2
    assert dial.at[0] + dial.width / 2 < adder.xy[0, 0] - adder.size / 2
    assert (dial.span is not None) == slides
