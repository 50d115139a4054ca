"""AdaBoost against Li Hang's example, scikit-learn and its textbook."""

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from chalkstep.engine.algorithms.adaboost.algorithm import ALGORITHM
from chalkstep.engine.algorithms.shared.boosting import batches
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.new_rows import new_rows
from chalkstep.engine.features.predict.for_file import predict_rows
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus, Points
from tests.engine.cases import mixed
from tests.engine.test_random_forest import said, script_of
from tests.engine.test_tree_exercises import same, tables_of, watched
from tests.engine.walking import check_whole_run
from tests.support import dataset, result, run

LI_HANG = dataset(range(10), list("+++---+++-"))


def column(table, heading):
    return [row[table.header.index(heading)] for row in table.rows]


@pytest.mark.parametrize("criterion", ["error", "gini"])
def test_li_hangs_example(criterion):
    session = run("adaboost", LI_HANG, 3, criterion=criterion)
    ours, tables = result(session), tables_of(session)
    assert ours["cuts"] == [2.5, 8.5, 5.5]
    assert ours["errors"] == pytest.approx([3 / 10, 3 / 14, 2 / 11])
    assert ours["alphas"] == pytest.approx([0.4236, 0.6496, 0.7520], abs=5e-5)
    printed = [0.125] * 3 + [0.102] * 3 + [0.065] * 3 + [0.125]
    assert column(tables["Weights"], "new w") == pytest.approx(printed, abs=5e-4)
    assert np.sign(column(tables["Votes"], "f")).tolist() == [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]
    assert min(column(tables["Every cut"], "error")) == pytest.approx(2 / 11)
    assert session.timeline.history.values[:4].tolist() == pytest.approx([0.4, 0.3, 0.3, 0])


@pytest.mark.parametrize(("classes", "depth"), [(2, 1), (2, 2), (3, 1), (5, 2)])
def test_it_is_scikit_learns(classes, depth, monkeypatch):
    monkeypatch.setattr(batches, "SHARE", 20_000)
    x = np.random.default_rng(classes).normal(size=(700, 4)).astype(np.float32).astype(float)
    y = np.digitize(x[:, 0] * x[:, 1] + x[:, 2] + x[:, 3] ** 2, np.linspace(0, 2, classes - 1))
    peer = AdaBoostClassifier(DecisionTreeClassifier(max_depth=depth), n_estimators=25).fit(x, y)
    data = dataset(x, [str(label) for label in y])
    for alpha, share in (("half", 0.5), ("whole", 1)):
        session = run("adaboost", data, rounds=25, max_depth=depth, alpha=alpha)
        assert result(session)["errors"] == pytest.approx(peer.estimator_errors_)
        assert result(session)["alphas"] == pytest.approx(share * peer.estimator_weights_)
        assert (said(session, x).argmax(axis=1) == peer.predict(x)).all()


def test_by_least_error_no_stump_has_less():
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(40, 3)), rng.integers(2, size=40)
    data = dataset(x, [str(label) for label in y])
    ours = result(run("adaboost", data, rounds=8, criterion="error"))
    assert ours["errors"] != result(run("adaboost", data, rounds=8))["errors"]
    for count, error in enumerate(ours["errors"], 1):
        session = run("adaboost", data, count, criterion="error")
        weights = np.array(column(tables_of(session)["Weights"], "w"))
        errors = ((x.T[:, None] > x.T[..., None]) != y) @ weights
        assert error == pytest.approx(np.minimum(errors, 1 - errors).min())


def test_a_perfect_stump_ends_the_run_and_a_useless_one_is_left_out(monkeypatch):
    monkeypatch.setattr(batches, "SHARE", 1)
    session = run("adaboost", dataset(range(6), list("aaabbb")))
    assert (result(session)["alphas"], result(session)["errors"]) == ([1], [0])
    assert "makes no mistake" in session.frame({}).notice.text
    session = run("adaboost", load_data("xor"))
    notice = session.frame({}).notice
    assert result(session)["rounds"] == 0 and "no better than guessing" in notice.text
    session.change(notice.fixes[0].changes)
    assert result(run("adaboost", load_data("xor"), **dict(session.settings)))["errors"] == [0]


CASES = [
    (LI_HANG, {"criterion": "error"}),
    ("iris", {"alpha": "whole", "max_depth": 2}),
    ("play-tennis", {"categories": "multiway", "threshold": 0.6}),
    ("play-tennis", {"max_depth": 3}),
    (mixed(), {}),
]


@pytest.mark.parametrize(("data", "changes"), CASES)
def test_the_script_boosts_alike_and_every_step_adds_up(data, changes, tmp_path):
    data = load_data(data) if isinstance(data, str) else data
    play, calls = script_of(run("adaboost", data, rounds=7, **changes), tmp_path)
    play()
    assert len(calls) == 3
    for _, theirs, _, ours in calls:
        assert theirs == pytest.approx(ours)
    check_whole_run(run("adaboost", data, 0, **changes))


def test_the_code_page_has_values_that_the_textbook_has(tmp_path):
    session = run("adaboost", LI_HANG, 2)
    seen = watched(script_of(session, tmp_path)[0])
    for _ in range(4):
        values = session.algorithm.variables(session.moment())
        assert values
        assert any(all(k in own and same(v, own[k]) for k, v in values.items()) for own in seen)
        session.timeline.previous_phase()


def test_a_points_area_is_its_weight_and_any_stump_can_be_seen_again():
    session = run("adaboost", LI_HANG, 3)
    session.focus = Focus("tree", (1,))
    frame = session.frame({"canvas": View()})
    (points,) = (m for m in frame.scenes["canvas"].marks if isinstance(m, Points) and m.pick)
    assert points.size**2 / np.sum(points.size**2) == pytest.approx(
        [1 / 14] * 6 + [1 / 6] * 3 + [1 / 14]
    )
    assert np.flatnonzero(points.ringed).tolist() == [3, 4, 5]
    assert frame.explanation.lines[0].value == pytest.approx(3 / 14)


def test_thousands_of_rounds_leave_every_figure_finite():
    session = run("adaboost", dataset([0, 1, 2, 3, 9], list("ababb")), rounds=2000, max_depth=2)
    assert np.isfinite(result(session)["alphas"]).all()
    check_whole_run(session)


def test_predictions_say_that_the_chances_are_shares_of_a_vote(tmp_path):
    (rows := tmp_path / "rows.csv").write_text("x,class\n1,a\n2,b\n3,a\n4,b\n")
    moment = run("adaboost", load_data(rows)).moment()
    new = new_rows(rows, moment.job.dataset, moment.job.data)
    found = predict_rows(ALGORITHM, moment.state, moment.job, new)
    assert any("shares of its vote" in note for note in found.remarks)
