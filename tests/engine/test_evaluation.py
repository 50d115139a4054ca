"""Scores, the validation curve, the cover and the Evaluate tab's pages."""

import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn import dummy, metrics

from chalkstep.engine.algorithms.network.offers import BREAST_CANCER, CAPACITIES
from chalkstep.engine.base.explanation import Worked
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.generated import generate
from chalkstep.engine.features.compare.report import scores_of
from chalkstep.engine.features.evaluate.formulas import explain_metric, metric_keys
from chalkstep.engine.features.evaluate.leakage import DEALS, DEMONSTRATIONS
from chalkstep.engine.features.evaluate.pages.judge import PAGES, Judge
from chalkstep.engine.features.evaluate.pages.page import Choices
from chalkstep.engine.features.export.pictures import Drawing
from chalkstep.engine.saving.opening import open_experiment
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus, Labels, Lines, Panel, Points
from chalkstep.engine.scoring.fresh import fresh_rows, places, shifted
from chalkstep.engine.scoring.metrics import roc_curve
from chalkstep.engine.scoring.scores import Scored, at_most, baseline, score_parts, scored
from chalkstep.engine.scoring.threshold import CANDIDATES, balanced_accuracies, best_threshold
from chalkstep.engine.session.cover import TUNED
from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.checks import Checks
from chalkstep.engine.timeline.stopping import wait_in
from tests.engine.files import save
from tests.support import dataset, run

CLASSIFIERS = ["logistic-regression", "network", "k-nn", "decision-tree"]
ROOM = View(430, 330)


def held(data, split=(60, 20, 20), **options):
    data = load_data(data) if isinstance(data, str) else data
    return replace(data, preparation=data.preparation.changed({"split": split, **options}))


def scores(session):
    moment = session.moment()
    return score_parts(session.algorithm, moment.state, moment.job)


def noisy():
    return held(generate("moons", 200, 0.7))


def page(session, title, **choices):
    judge = Judge()
    while True:
        session.frame({"canvas": View()})
        verdict = judge.verdict(session, Choices(title, **choices), ROOM, moving=False)
        if not verdict.page.again:
            return verdict


def test_losses_and_the_baseline_agree_with_scikit_learn():
    every = scores(run("network", iris := held("iris"), 20))
    train, score = every["train"].rows, every["validation"]
    assert score.loss == pytest.approx(metrics.log_loss(score.rows.labels, score.outputs))
    prior = dummy.DummyClassifier().fit(train.x, train.labels)
    assert baseline(iris, train, score).metrics["accuracy"] == prior.score(
        score.rows.x, score.rows.labels
    )
    score = scores(run("linear-regression", held("sine"), 20))["test"]
    assert score.loss == pytest.approx(metrics.mean_squared_error(score.rows.y, score.outputs))


def test_the_roc_curve_agrees_with_scikit_learn_on_ties():
    rng = np.random.default_rng(0)
    truth, ranks = rng.random(200) < 0.4, rng.integers(0, 7, 200) / 7
    *rates, least = metrics.roc_curve(truth, ranks, drop_intermediate=False)
    ours = roc_curve(truth, ranks)
    assert np.allclose(ours[0], np.column_stack(rates))
    assert np.array_equal(ours[1], least)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_scores_follow_the_models_own_threshold(name):
    session = run(name, noisy(), 4)
    even = scores(session)["validation"]
    tried = balanced_accuracies(even)
    for index in (0, 20, 30, 60):
        session.change({"threshold": CANDIDATES[index]})
        moment, score = session.moment(), scores(session)["validation"]
        own = session.algorithm.predict(moment.state, moment.job, score.rows.x).argmax(axis=1)
        assert np.array_equal(score.predicted, own)
        assert tried[index] == pytest.approx(
            metrics.balanced_accuracy_score(score.rows.labels, own)
        )
        assert (score.loss, score.metrics["auc"]) == (even.loss, even.metrics["auc"])
    assert tried[best_threshold(even) == CANDIDATES] == pytest.approx(tried.max())


@pytest.mark.parametrize(
    ("name", "data"), [("network", "moons"), ("k-nn", "wine"), ("linear-regression", "sine")]
)
def test_every_formula_gives_its_metric(name, data):
    score = scores(run(name, held(data), 10))["validation"]
    for key in metric_keys(score):
        worked = explain_metric(score, key, "validation").lines[0]
        assert worked.expression.value() == pytest.approx(score.value(key)) == worked.value


def test_the_course_texts_confusion_matrix():
    rows = Session("k-nn", dataset(range(113), ["B"] * 71 + ["M"] * 42)).moment().job.data
    score = Scored(rows, np.eye(2)[np.repeat([0, 1, 0, 1], [69, 2, 7, 35])], None, "error rate")
    lines = [str(explain_metric(score, k, "test").lines[0]) for k in ("recall", "specificity")]
    assert lines == ["recall = 35 / (35 + 7) ≈ 0.8333", "specificity = 69 / (69 + 2) ≈ 0.9718"]


def test_an_undefined_metric_says_why():
    score = scores(run("k-nn", data := held("breast-cancer"), 0))["train"]
    why = explain_metric(baseline(data, score.rows, score), "precision", "training").lines[0]
    assert "no row is predicted “malignant”" in why
    score = scores(run("linear-regression", dataset([1, 2, 3], [0, 0, 0]), 1))["train"]
    assert "point 1 has y = 0" in explain_metric(score, "mape", "training").lines[0]
    assert "every target is the same" in explain_metric(score, "r2", "training").lines[0]


def test_the_validation_curve_is_the_same_however_the_run_is_cut():
    straight, stepped = run("network", noisy(), 100), run("network", noisy(), 0)
    while stepped.timeline.stop.state.step < 100:
        stepped.timeline.forward(7, 100)
    rows = straight.timeline.checks.rows
    assert np.array_equal(rows, stepped.timeline.checks.rows)
    assert rows[:, 0].tolist() == [*range(32), *range(32, 64, 2), *range(64, 101, 4)]
    straight.timeline.seek(40)
    assert rows[36].tolist() == [40, *(scores(straight)[p].loss for p in ("train", "validation"))]
    straight.change({"learning_rate": 0.5})
    assert straight.timeline.checks.rows[-1, 0] == 40


def test_early_stopping_waits_for_its_patience():
    checks = Checks(np.array([[0, 0, 5], [1, 0, 3], [2, 0, 4], [3, 0, 2], [4, 0, 2], [5, 0, 9.0]]))
    waits = [wait_in(checks, patience, None, keep_last=False) for patience in (1, 2, 3)]
    assert checks.best == 3 and waits == [(1, 2, 1), (3, 5, 3), None]
    session = run("network", noisy(), 0, optimizer="adam")
    session.change({"patience": 20})
    timeline = session.timeline
    timeline.forward(math.inf, 2000)
    assert timeline.ended and timeline.steps == timeline.best
    assert 20 <= timeline.furthest - timeline.best < 30
    assert "Stopped early" in session.frame({}).notice.text
    session.change({"patience": 0})
    assert not timeline.ended


def test_a_reopened_run_keeps_its_curves_and_generator(tmp_path):
    session = run("network", noisy(), 70)
    save(session, tmp_path / "a.chalk")
    opened = open_experiment(tmp_path / "a.chalk")
    assert not opened.replayed
    assert np.array_equal(opened.session.timeline.checks.rows, session.timeline.checks.rows)
    assert opened.session.dataset.source == session.dataset.source


def crosses(session):
    marks = session.frame({"canvas": View()}).scenes["canvas"].marks
    return next((m for m in marks if isinstance(m, Points) and m.shape == "cross"), None)


def test_test_rows_give_nothing_away_until_uncovered():
    assert crosses(run("network", held("sine"), 1)) is None
    session = run("network", noisy(), 5)
    assert crosses(session).ink == "muted"
    assert "test" not in page(session, "Scores", part="test").parts
    session.uncover()
    assert set(crosses(session).ink) == {0, 1}
    assert not page(session, "Scores").warning
    for threshold in (0.4, 0.5):  # going back does not unsee the other score
        session.change({"threshold": threshold})
        assert page(session, "Scores").warning == TUNED
    session.load(held(session.dataset, split_seed=1))
    assert page(session, "Scores").covered


@pytest.mark.parametrize("demonstration", DEMONSTRATIONS, ids=lambda each: each.title)
def test_a_leak_finds_skill_in_pure_noise(demonstration):
    honest, leaky = (
        np.mean([demonstration.score(deal, leak=leak) for deal in range(DEALS)])
        for leak in (False, True)
    )
    assert abs(honest - 0.5) < 0.08
    assert leaky > 0.8


@pytest.mark.parametrize("changes", [{}, BREAST_CANCER.changes], ids=["defaults", "study"])
def test_the_breast_cancer_study_reaches_95_percent(changes):
    accuracies = []
    for seed in range(5):
        session = run("network", held("breast-cancer", split_seed=seed), 300, seed, **changes)
        session.timeline.seek(session.timeline.best)
        session.change({"threshold": best_threshold(scores(session)["validation"])})
        accuracies.append(scores(session)["test"].metrics["accuracy"])
    assert np.mean(accuracies) >= 0.95


def test_more_units_fit_the_sine_better_and_fresh_points_worse():
    trained, fresh = [], []
    for study in CAPACITIES:
        session = run("network", held(study.data, **study.preparation), **study.changes)
        moment = session.moment()
        rows = fresh_rows(session.dataset, moment.job.data)
        trained.append(scores(session)["train"].metrics["rmse"])
        fresh.append(scored(session.algorithm, moment.state, moment.job, rows).metrics["rmse"])
    assert trained == sorted(trained, reverse=True)
    assert trained[0] == pytest.approx(0.29, abs=0.03)
    assert fresh[0] < fresh[2]


def test_a_shift_moves_fresh_points_sideways_only():
    moment = run("network", load_data("moons"), 0, scaling="standard").moment()
    plane, rows = moment.plane, fresh_rows(moment.job.dataset, moment.job.data)
    moved = places(shifted(rows, plane, 2), plane) - places(rows, plane)
    assert np.allclose(moved, [2 * plane.xy[:, 0].std(), 0])
    assert not np.isin(places(rows, plane), plane.xy).any()


def test_the_shift_curve_shows_large_errors_and_no_false_plateau():
    scene = page(run("k-nn", load_data("moons")), "Fresh").page.scene
    (curve,) = (m for m in scene.marks if isinstance(m, Lines) and m.ink == "accent")
    heights = curve.xy[:, 0, 1]
    assert len(heights) == 13 and np.count_nonzero(heights == heights.min()) == 1


def test_a_flexible_model_trades_bias_for_variance():
    def parts(k):
        worked = page(run("k-nn", load_data("sine"), k=k), "Variance").page.explanation.lines[0]
        assert worked.expression.value() == pytest.approx(worked.value)
        return worked.expression.left.value(), worked.expression.right.value()

    (low_bias, high_variance), (high_bias, low_variance) = parts(1), parts(30)
    assert low_bias < high_bias
    assert low_variance < high_variance


AWKWARD = {
    "moons": lambda: held("moons"),
    "sine": lambda: held("sine"),
    "categories": lambda: held("play-tennis"),
    "many classes": lambda: held("iris"),
    "no split": lambda: load_data("xor"),
    "identical": lambda: held(dataset([[1, 1]] * 6, list("AAAABB"))),
    "one point": lambda: held(dataset([1], [2])),
    "huge": lambda: held(dataset(np.arange(9) * 1e12, np.arange(9) ** 2 * 1.1e12)),
}


@pytest.mark.parametrize("data", AWKWARD)
@pytest.mark.parametrize("name", [*CLASSIFIERS, "linear-regression", "perceptron", "k-means"])
def test_every_page_is_sound(name, data):
    session = Session(name, AWKWARD[data]())
    if session.running:
        session.timeline.forward(math.inf, 3)
        session.uncover()
    for title in PAGES[:-1]:
        shown = page(session, title, part="test", focus=Focus("cell", (1, 0)), shift=1.0).page
        marks = [*shown.scene.marks, *shown.overlay]
        assert all(np.isfinite(mark.xy).all() for mark in marks if hasattr(mark, "xy"))
        for line in shown.explanation.lines:
            if isinstance(line, Worked):
                assert line.expression.value() == pytest.approx(line.value)


@pytest.mark.parametrize("name", ["network", "logistic-regression"])
def test_scores_are_those_of_the_model_on_the_canvas_in_every_phase(name):
    session, seen = Session(name, noisy(), {"learning_rate": 3.0, "init": "random"}), set()
    timeline = session.timeline
    for move in [timeline.next_phase] * 20 + [timeline.previous_phase] * 20:
        move()
        facts = dict(session.frame({"canvas": View()}).scenes["canvas"].facts)
        drawn = float(facts["accuracy"].rstrip("%")) / 100
        lines = page(session, "Scores", part="train").page.explanation.lines
        worked = next(line for line in lines if isinstance(line, Worked))
        assert worked.value == pytest.approx(drawn, abs=0.001)
        assert float(scores_of(session)["training accuracy"][:-1]) == pytest.approx(
            100 * drawn, abs=0.11
        )
        seen.add(drawn)
    assert len(seen) > 1


def test_uncovering_before_an_update_counts_the_update_as_tuning():
    session = Session("network", noisy())
    session.timeline.next_phase()
    session.uncover()
    session.timeline.next_phase()
    assert not session.tuned()
    session.timeline.forward(0)
    assert session.tuned()
    assert TUNED not in session.frame({}).notes  # a caption has no room for it


def test_the_arithmetic_says_when_the_selected_point_is_held_out():
    session = Session("network", noisy())
    data = session.moment().job.data
    for rows, part in ((data, ""), (data.validation, "validation"), (data.test, "test")):
        session.focus = Focus("point", (int(rows.ids[0]),))
        sentence = session.frame({}).explanation.sentence
        assert sentence.startswith(f"Point {rows.ids[0]} is a {part} point") == bool(part)


def test_a_sample_for_scoring_has_both_classes_even_if_they_alternate():
    data = Session("logistic-regression", generate("moons", 100_000)).moment().job.data
    assert at_most(data, 2000).labels.mean() == pytest.approx(0.5, abs=0.04)


def test_a_printed_confusion_matrix_names_both_its_sides():
    scene = page(Session("k-nn", held("iris")), "Confusion").page.scene
    printed = Drawing(Panel("confusion", "Confusion", "diagram"), scene, ROOM).printed(caption=True)
    texts = {text for m in printed.scene.marks if isinstance(m, Labels) for text in m.texts}
    assert {"true", "predicted"} <= texts
