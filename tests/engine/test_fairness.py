"""Bootstrap intervals, groups and costs; and every page that asks why, on awkward models."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from chalkstep.engine.algorithms import MODULES, algorithm_named
from chalkstep.engine.base.explanation import Worked
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.table import Column, Table
from chalkstep.engine.features.evaluate.bootstrap import RESAMPLES, bootstrap
from chalkstep.engine.features.evaluate.costs import cheapest, total_cost
from chalkstep.engine.features.evaluate.groups import CRITERIA, Grouping
from chalkstep.engine.features.evaluate.inquiry import Inquiry
from chalkstep.engine.features.evaluate.pages import pacing
from chalkstep.engine.features.evaluate.pages.judge import Judge
from chalkstep.engine.features.evaluate.pages.one_row import COVERED
from chalkstep.engine.features.evaluate.pages.page import Choices
from chalkstep.engine.features.evaluate.reports import Reports
from chalkstep.engine.features.evaluate.sweep import Sweep
from chalkstep.engine.features.why.probe import finished
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus, Labels
from chalkstep.engine.scoring.scores import score_parts
from chalkstep.engine.session.query import Query
from tests.engine.checks import check_scene, check_worked
from tests.engine.test_why import prepared
from tests.support import dataset, run

PAGES = "Importance", "Dependence", "One row", "Intervals", "Groups", "Costs"


@pytest.fixture(scope="module")
def towns():
    """The model is not given the town, whose people differ in what it is given."""
    chance = np.random.default_rng(0)
    town = chance.integers(2, size=900).astype(float)
    x = chance.normal(size=900) + 1.5 * town - 0.75
    y = (chance.random(900) < 1 / (1 + np.exp(-2 * x))).astype(float)
    columns = [
        Column("x", "number", x),
        Column("town", "category", town, ("east", "west")),
        Column("class", "category", y, ("no", "yes")),
    ]
    return prepared(Dataset("towns", Table.of(columns), (0,), (2,)), split=(50, 25, 25))


def validation(session):
    moment = session.on_screen()
    return score_parts(session.algorithm, moment.state, moment.job)["validation"]


def page(session, title, judge=None, **choices):
    judge, choices = judge or Judge(), Choices(title, **choices)
    while (shown := judge.verdict(session, choices, View(457, 295), moving=False).page).again:
        pass
    return shown


def words(shown):
    marks = shown.scene.marks
    return " ".join(text for mark in marks if isinstance(mark, Labels) for text in mark.texts)


def test_intervals_are_scipys_percentile_intervals(towns):
    score = validation(run("logistic-regression", towns, 30))
    found, truth = finished(bootstrap(score, 5)), score.rows.labels

    def auc(truth, said):
        return (said[truth == 1, None] > said[truth == 0]).mean() + (
            said[truth == 1, None] == said[truth == 0]
        ).mean() / 2

    for key, said, statistic in (
        ("accuracy", score.predicted, lambda a, b: np.mean(a == b)),
        ("precision", score.predicted, lambda a, b: a[b == 1].mean()),
        ("auc", score.outputs[:, 1], auc),
    ):
        options = {"paired": True, "n_resamples": RESAMPLES, "method": "percentile", "rng": 5}
        theirs = stats.bootstrap((truth, said), statistic, **options).confidence_interval
        assert found.interval(key) == pytest.approx(tuple(theirs))


def test_resamples_in_which_a_score_is_undefined_are_counted():
    data = dataset(np.arange(8), [*"AAAAAAAB"])
    shown = page(run("decision-tree", data), "Intervals", inquiry=Inquiry(score="recall"))
    (line,) = (line for line in shown.explanation.lines if "undefined in" in str(line))
    assert int(line.split()[4]) == pytest.approx(RESAMPLES * (7 / 8) ** 8, rel=0.15)


@pytest.mark.parametrize("model", [("logistic-regression", {}), ("k-nn", {"k": 4})])
def test_the_cheapest_threshold_beats_every_other_and_costs_what_it_says(towns, model):
    session, costs = run(model[0], towns, 30, **model[1]), np.array([[0, 1], [6.0, 0]])
    score = validation(session)
    sweep, best = Sweep.of(score), cheapest(score, costs)
    for threshold, confusion in zip(sweep.thresholds, sweep.confusion, strict=True):
        assert replace(score, threshold=threshold).metrics["confusion"] == confusion.tolist()
    chances, truth = score.outputs[:, 1], score.rows.labels
    every = [np.where(chances >= t, 1 - truth, 6 * truth).sum() for t in np.unique(chances)]
    session.change({"threshold": best})
    assert best < 0.5
    assert total_cost(validation(session), costs) == min(every)


@pytest.mark.parametrize("equal", [None, *CRITERIA])
def test_making_one_rate_equal_leaves_another_apart(towns, equal):
    session = run("logistic-regression", towns, 30)
    score, report = validation(session), Reports(session).groups(Inquiry(group="town", equal=equal))
    for code, own in enumerate(report["groups"].values()):
        members = towns.table.columns[1].values[score.rows.rows] == code
        truth, said = score.rows.labels[members], score.outputs[members, 1] >= own["threshold"]
        assert own["confusion"] == metrics.confusion_matrix(truth, said).tolist()
        assert own["recall"] == pytest.approx(metrics.recall_score(truth, said))
        assert own["precision"] == pytest.approx(metrics.precision_score(truth, said))
        assert own["selection"] == pytest.approx(said.mean())
    assert equal is None or report["gaps"][equal] < 0.04
    assert max(report["gaps"].values()) > 0.2


def test_every_row_is_in_one_group_whatever_the_column():
    data = run("k-nn", dataset(np.arange(12), [*"AB"] * 6)).moment().job.data

    def sizes(values, levels=()):
        column = Column("g", "category" if levels else "number", np.array(values, float), levels)
        return {name: len(rows) for name, rows in Grouping.of(column, data).members(data).items()}

    assert sizes([*range(11), np.nan]) == {"under 5": 5, "5 or more": 6, "(gap)": 1}
    assert sizes([0] * 7 + [1, 2, 3, 4, 5]) == {"under 1": 7, "1 or more": 5}
    assert sizes([1, 2] * 6) == {"1": 6, "2": 6}
    assert sizes([np.nan] * 12) == {"(gap)": 12}
    many = sizes([0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7], (*"abc", "(others)", *"efgh"))
    assert many == {"a": 2, "b": 2, "c": 2, "(others)": 6}


def test_covered_test_rows_are_never_asked_about(towns, monkeypatch):
    session = run("logistic-regression", towns, 30)
    test, predict, asked = session.moment().job.data.test, session.algorithm.predict, []
    session.focus = Focus("point", (int(test.ids[0]),))

    def spy(_, state, job, x):
        asked.append(x[:, 0].copy())
        return predict(state, job, x)

    monkeypatch.setattr(type(session.algorithm), "predict", spy)
    shown = {title: page(session, title, part="test") for title in PAGES}
    assert not np.isin(test.x[:, 0], np.concatenate(asked)).any()
    assert words(shown["One row"]) == COVERED
    session.uncover()
    assert "for test row" in words(page(session, "One row"))
    assert all("225 test rows" in page(session, t, part="test").scene.caption for t in PAGES[3:])


def test_a_query_that_repeats_a_row_is_taken_apart_as_that_row():
    data = prepared(load_data("house-prices"), derived='roominess="area (m²)"/bedrooms')
    session, table = run("decision-tree", data), data.table
    session.query = Query(tuple((each.name, each.cell(2)) for each in table.columns[:-1]))
    query = page(session, "One row")
    session.focus = Focus("point", (3,))
    point = page(session, "One row")
    assert "the query" in words(query)
    assert words(query).replace("the query", "training row 3") == words(point)


def test_slow_work_ends_while_a_run_plays_and_says_when_it_is_behind(towns, monkeypatch):
    ticks = iter(range(10**9))
    monkeypatch.setattr(pacing, "perf_counter", lambda: next(ticks) / 500)
    session, judge, captions = run("network", towns, 1), Judge(), []
    for step in range(2, 12):
        session.timeline.forward(np.inf, step=step)
        shown = judge.verdict(session, Choices("Importance"), View(), moving=True).page
        captions.append(shown.scene.caption)
    assert not captions[0]
    assert captions[-1].startswith("Catching up")
    assert words(page(session, "Importance", judge)) == words(page(session, "Importance"))


def suited():
    for name in MODULES:
        algorithm = algorithm_named(name)
        for data in ("iris", "house-prices", "play-tennis", "spam"):
            table = load_data(data)
            supervised = algorithm.task(algorithm.settings(), table) == table.natural_task
            if algorithm.reads and algorithm.suits(table) and supervised:
                yield name, data


@pytest.mark.parametrize(("name", "data"), list(suited()))
def test_every_page_is_sound_for_every_supervised_model(name, data):
    session = run(name, prepared(load_data(data), split=(60, 20, 20)), 3)
    for title in PAGES:
        shown = page(session, title, focus=Focus("rate", (0, 2)), inquiry=Inquiry(equal="recall"))
        drawn = [
            mark for mark in shown.scene.marks if "undefined" not in getattr(mark, "texts", ())
        ]
        check_scene(replace(shown.scene, marks=drawn))
        assert all(np.isfinite(mark.xy).all() for mark in shown.overlay)
        for line in shown.explanation.lines:
            if isinstance(line, Worked):
                check_worked(line, title)


def awkward():
    chance = np.random.default_rng(0)
    x, split = chance.normal(size=(40, 2)), {"split": (50, 50, 0), "stratified": False}
    wild = {"learning_rate": 50, "scaling": "none"}
    yield "linear-regression", dataset(x * 1e3, x[:, 0]), wild
    yield "network", prepared(dataset(x, x * (1, 100)), **split), {}
    yield "decision-tree", dataset(np.ones((6, 2)), np.full(6, 0.5)), {}
    yield "decision-tree", prepared(dataset(x[:5], [*"ABABA"]), split=(80, 20, 0)), {}
    for odd in (0, 1, 2):  # one of these is a validation row, of a class that training lacks
        labels = ["C" if row == odd else "AB"[row % 2] for row in range(40)]
        yield "logistic-regression", prepared(dataset(x, labels), **split), {}
    holed = np.where(x > 0.5, np.nan, x)
    yield "k-nn", prepared(dataset(holed, [*"AAAB"] * 10), balance="oversample", **split), {}
    yield "linear-regression", prepared(dataset(np.arange(40), x[:, 0]), lags=2, **split), {}


@pytest.mark.parametrize(("name", "data", "settings"), list(awkward()))
def test_awkward_rows_and_diverged_models_get_a_picture_or_a_reason(name, data, settings):
    session = run(name, data, 60, **settings)
    for title in PAGES:
        shown = page(session, title, inquiry=Inquiry(equal="precision", column="x2"))
        marks = [mark for mark in (*shown.scene.marks, *shown.overlay) if hasattr(mark, "xy")]
        assert marks
        assert all(np.isfinite(mark.xy).all() for mark in marks), title
        for line in shown.explanation.lines:
            if isinstance(line, Worked):
                check_worked(line, title)
