"""The leaderboard, and cross-validating every algorithm."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.generated import generate
from chalkstep.engine.data.pipeline import run_steps
from chalkstep.engine.features.choose.contest import BASELINE, Contest, Kept, suited
from chalkstep.engine.features.choose.leaderboard import Ranker
from chalkstep.engine.features.choose.page import leaderboard_page
from chalkstep.engine.features.choose.ties import Gap
from chalkstep.engine.features.evaluate.folds import fold_of
from chalkstep.engine.features.evaluate.pages.judge import Judge
from chalkstep.engine.features.evaluate.pages.page import Choices
from chalkstep.engine.features.evaluate.search import Trial, search
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Labels
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.snapshot import capture
from tests.support import run

VIEW = View(460, 320)


def prepared(dataset, **changes):
    return replace(dataset, preparation=dataset.preparation.changed(changes))


def model(name, dataset, **settings):
    return capture(Session(name, dataset, settings), 0)


def finished(dataset, models=(), **choices):
    kept = Kept(**choices)
    *_, results = Contest.of(dataset, models, kept).run()
    kept = Kept.model_validate_json(kept.model_copy(update={"results": results}).model_dump_json())
    return Contest.of(dataset, models, kept), kept


def peer_scores(peer, dataset, scoring):
    task = dataset.natural_task
    accounts = [run_steps(fold_of(dataset, fold), task) for fold in range(5)]
    x = np.column_stack([dataset.table.columns[i].values for i in dataset.features])
    y = dataset.table.columns[dataset.targets[0]].values
    folds = [(account.train, account.validation) for account in accounts]
    return cross_val_score(peer, x, y, cv=folds, scoring=scoring)


def leaderboard(session, others, kept=None, part="validation"):
    scores = Judge().verdict(session, Choices(), VIEW, moving=False).scores
    return Ranker().leaderboard(session, scores, others, kept or Kept(), part)


def test_what_suits_depends_on_the_target():
    def names(data):
        return {algorithm.name for algorithm in suited(load_data(data))}

    either = {"network", "k-nn", "decision-tree"}
    assert names("iris") >= either | {"logistic-regression", "svm"}
    assert not names("iris") & {"linear-regression", "perceptron", "k-means", "cnn"}
    assert names("moons") >= names("iris") | {"perceptron"}
    assert names("sine") >= either | {"linear-regression"}
    assert not names("sine") & {"logistic-regression", "perceptron", "svm", "k-means", "cnn"}
    assert Contest.of(load_data("digits"), [], Kept()).steps["cnn"] == 12
    assert not Contest.of(replace(load_data("iris"), targets=()), [], Kept()).boards


def test_the_users_settings_and_the_baseline_agree_with_scikit_learn():
    data = prepared(load_data("breast-cancer"), split=(80, 0, 20))
    contest, _ = finished(data, [model("k-nn", data, k=9, scaling="standard")])
    peers = {
        "k-nn": make_pipeline(StandardScaler(), KNeighborsClassifier(9)),
        BASELINE: DummyClassifier(),
    }
    for name, peer in peers.items():
        assert contest.boards[name].scores(0) == pytest.approx(peer_scores(peer, data, "accuracy"))
    assert contest.ranking[-1] == BASELINE and BASELINE not in contest.leaders


def test_shared_folds_give_what_each_algorithm_gets_alone_and_low_errors_lead():
    data = load_data("sine")
    contest, _ = finished(data)
    errors = -peer_scores(DummyRegressor(), data, "neg_root_mean_squared_error")
    assert contest.baseline.scores(0) == pytest.approx(errors)
    for name in contest.boards.keys() - {BASELINE}:
        board = contest.boards[name]
        assert board.scores(0) == [fit.validation["rmse"] for fit in search(board.setup, [Trial()])]
    means = [contest.boards[name].means[0] for name in contest.ranking]
    assert means == sorted(means)


def test_the_tie_rule_is_the_paired_t_test_with_its_variance_corrected():
    rng = np.random.default_rng(0)
    ties = []
    for lead in np.linspace(0, 0.08, 30):
        worse = rng.normal(0.8, 0.05, 5)
        better = worse + rng.normal(lead, 0.02, 5)
        corrected = stats.ttest_rel(better, worse).statistic * np.sqrt((1 / 5) / (1 / 5 + 1 / 4))
        ties.append(Gap.between(better, worse).tie)
        assert ties[-1] == (2 * stats.t.sf(abs(corrected), 4) >= 0.05)
    assert any(ties) and not all(ties)
    assert Gap.between(worse, worse + 1e-15).tie and not Gap.between(worse + 0.1, worse).tie


def test_only_what_has_changed_is_out_of_date_and_run_again():
    data = load_data("iris")
    _, kept = finished(data, folds=3)
    changed = Contest.of(data, [model("k-nn", data, k=1)], kept)
    assert [name for name, board in changed.boards.items() if board.stale] == ["k-nn"]
    assert not changed.leaders and len(list(changed.run())) == 3
    dealt = Contest.of(prepared(data, split_seed=1), [], kept)
    assert all(board.stale for board in dealt.boards.values())


def test_folds_train_as_long_as_the_users_model_and_more_training_spoils_no_result():
    session = Session("network", generate("spiral", 3000))
    session.timeline.forward(np.inf, 230)
    assert Contest.of(session.dataset, [capture(session, 0)], Kept()).steps["network"] == 230
    earlier = Contest.of(session.dataset, [capture(session, 0)], Kept(steps={"network": 200}))
    assert (earlier.steps["network"], earlier.outgrown) == (200, ("network",))


def test_a_network_is_ranked_by_its_whole_run_on_a_small_table():
    contest = Contest.of(load_data("spiral"), [], Kept())
    board = contest.boards["network"]
    assert board.setup.steps == board.setup.algorithm.horizon
    assert np.mean([fit.validation["accuracy"] for fit in search(board.setup, [Trial()])]) > 0.75


def test_a_cancelled_run_carries_on_to_the_same_results():
    data = load_data("iris")
    some = list(Contest.of(data, [], Kept(folds=3)).run())
    *_, resumed = Contest.of(data, [], Kept(folds=3, results=some[6])).run()
    assert resumed == some[-1]


def test_a_model_that_fails_says_why_and_the_rest_are_ranked():
    data = load_data("sine")
    session = Session("linear-regression", data, {"learning_rate": 50.0})
    contest, kept = finished(data, [capture(session, 0)])
    assert contest.leaders and "linear-regression" not in contest.ranking
    page = leaderboard_page(leaderboard(session, [], kept), VIEW)
    assert any("diverged" in str(line) for line in page.explanation.lines)


def test_every_model_is_scored_where_it_stands_and_test_rows_stay_covered():
    data = prepared(load_data("moons"), split=(60, 20, 20))
    tree, session = run("decision-tree", data), Session("k-nn", data, {"k": 3})
    others = [capture(tree, 0), model("network", prepared(data, split_seed=1))]
    board = leaderboard(session, others, part="test")
    rows = {row.name: row for row in board.rows}
    own = Judge().verdict(tree, Choices(), VIEW, moving=False).scores["validation"]
    assert rows["decision-tree"].score("validation") == own.metrics["accuracy"]
    assert rows["network"].standing.where == "on earlier data"
    assert rows["perceptron"].standing.where == "not tried"
    assert board.parts == ("train", "validation")
    assert not any("test" in row.standing.scores for row in board.rows)
    marks = leaderboard_page(board, View(460, 600)).scene.marks
    assert "40 rows" in [text for m in marks if isinstance(m, Labels) for text in m.texts]
    # In a short panel each model has one line, so that no two lines overlap.
    marks = leaderboard_page(board, VIEW).scene.marks
    lines = np.unique([y for m in marks if isinstance(m, Labels) for y in m.xy[:, 1].round(3)])
    assert len(lines) == len(board.rows) + 1 and np.diff(lines).min() > 15

    session.uncover()
    board = leaderboard(session, others, part="test")
    assert board.parts == ("train", "test") and board.rows[0].score("test") > 0.8
