"""The random forest against scikit-learn, its textbook and the bootstrap's known share."""

import runpy
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_classification, make_friedman1
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from chalkstep.engine.algorithms.random_forest import training
from chalkstep.engine.algorithms.shared.trees import stack
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.features.compare.starts import starts_for
from chalkstep.engine.features.export.scripts import script_for
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Boxes, Focus, Points
from tests.engine.cases import mixed
from tests.engine.test_tree_exercises import same, tables_of, watched
from tests.engine.walking import check_whole_run
from tests.support import dataset, result, run


def said(session, x):
    moment = session.moment()
    return session.algorithm.predict(moment.state, moment.job, x)


def test_a_bootstrap_holds_63_in_100_of_the_rows_and_favours_none():
    drawn = (
        run("random-forest", dataset(range(2000), list("ab" * 1000)), 0, max_depth=1)
        .moment()
        .state.woods.drawn
    )
    assert (drawn.sum(axis=1) == 2000).all()
    assert np.mean(drawn > 0) == pytest.approx(0.632, abs=0.003)
    assert drawn.sum(axis=0).std() == pytest.approx(10, rel=0.1)  # as Poisson counts of mean 100


@pytest.mark.parametrize("classes", [True, False])
def test_bagging_is_scikit_learns_trees_on_the_same_draws(classes):
    rng = np.random.default_rng(4)
    x = rng.normal(size=(400, 3)).astype(np.float32).astype(float)
    y = x[:, 0] * x[:, 1] + x[:, 2] + rng.normal(size=400)
    y = np.digitize(y, (-1, 1)) if classes else y
    data = dataset(x, ["abc"[k] for k in y] if classes else y)
    session = run(
        "random-forest", data, trees=12, features_per_split="all", max_depth=3, min_leaf=25
    )
    drawn, kind = (
        session.moment().state.woods.drawn,
        DecisionTreeClassifier if classes else DecisionTreeRegressor,
    )
    peers = [kind(max_depth=3, min_samples_leaf=25).fit(x, y, w) for w in drawn]
    votes = np.array([p.predict_proba(x) if classes else p.predict(x)[:, None] for p in peers])
    assert said(session, x) == pytest.approx(votes.mean(axis=0))
    unseen, ours = (drawn == 0)[..., None], result(session)
    judged = unseen.any(axis=0)[:, 0]
    means = (votes * unseen).sum(axis=0)[judged] / unseen.sum(axis=0)[judged]
    losses = means.argmax(axis=1) != y[judged] if classes else (means[:, 0] - y[judged]) ** 2
    assert (ours["out_of_bag"], ours["checked"]) == (pytest.approx(losses.mean()), judged.sum())
    assert ours["importances"] == pytest.approx(
        np.mean([p.feature_importances_ for p in peers], axis=0)
    )


@pytest.mark.parametrize("classes", [True, False])
def test_by_default_it_is_as_good_as_scikit_learns_forest(classes):
    if classes:
        x, y = make_classification(1500, 9, n_informative=4, random_state=1)
        peer = RandomForestClassifier(400, oob_score=True, random_state=0).fit(x[:500], y[:500])
        session = run(
            "random-forest", dataset(x[:500], ["ab"[k] for k in y[:500]]), trees=400, scaling="none"
        )
        ours, theirs = (
            np.mean(p != y[500:]) for p in (said(session, x[500:]).argmax(1), peer.predict(x[500:]))
        )
        left_out = 1 - peer.oob_score_
    else:
        x, y = make_friedman1(1500, 6, noise=1, random_state=1)
        peer = RandomForestRegressor(60, oob_score=True, random_state=0).fit(x[:500], y[:500])
        session = run("random-forest", dataset(x[:500], y[:500]), trees=60, scaling="none")
        ours, theirs = (
            np.mean((p - y[500:]) ** 2)
            for p in (said(session, x[500:])[:, 0], peer.predict(x[500:]))
        )
        left_out = np.mean((peer.oob_prediction_ - y[:500]) ** 2)
    assert (ours, result(session)["out_of_bag"]) == pytest.approx((theirs, left_out), rel=0.15)
    assert result(session)["importances"] == pytest.approx(peer.feature_importances_, abs=0.03)


def test_more_trees_and_more_cores_leave_the_first_trees_alone(monkeypatch):
    few = result(run("random-forest", load_data("iris"), trees=7, seed=5))
    monkeypatch.setattr(training, "SHARE", 1)
    assert result(run("random-forest", load_data("iris"), 7, trees=30, seed=5)) == few
    assert result(run("random-forest", load_data("iris"), trees=7, seed=6)) != few


CASES = [
    ("iris", {"max_depth": 2, "voting": "majority", "criterion": "entropy"}),
    ("play-tennis", {"categories": "multiway", "threshold": 0.8}),
    ("play-tennis", {"features_per_split": 3, "min_leaf": 2}),
    ("sine", {"min_leaf": 3}),
    (mixed(), {}),
    (
        dataset(
            [[1, 5], [2, 3], [4, 4], [7, 1], [8, 9]], [[1.5, 2], [2.1, 0], [4, 1], [3.3, 7], [9, 2]]
        ),
        {},
    ),
]


def script_of(session, tmp_path):
    path, calls = tmp_path / "script.py", []
    path.write_text(script_for(session), encoding="utf-8")
    return lambda: runpy.run_path(
        str(path), {"print": lambda *shown, sep="": calls.append(shown)}
    ), calls


@pytest.mark.parametrize(("data", "changes"), CASES)
def test_the_script_grows_the_same_forest_and_every_step_adds_up(data, changes, tmp_path, capsys):
    data = load_data(data) if isinstance(data, str) else data
    session = run("random-forest", data, seed=2**40 + 1, trees=6, **changes)
    play, calls = script_of(session, tmp_path)
    play()
    assert "tree 5 of 6\rtree 6 of 6\r" in capsys.readouterr().err
    assert [call[0] for call in calls][:1] == ["out-of-bag error:"]
    assert [call[1] for call in calls] == pytest.approx([call[3] for call in calls])
    check_whole_run(run("random-forest", data, 0, trees=6, **changes))


def test_the_code_page_has_values_that_the_textbook_has(tmp_path):
    session = run("random-forest", load_data("play-tennis"), trees=3)
    seen = watched(script_of(session, tmp_path)[0])
    for _ in range(4):
        values = session.algorithm.variables(session.moment())
        assert values and any(
            all(k in own and same(v, own[k]) for k, v in values.items()) for own in seen
        )
        session.timeline.previous_phase()


def test_the_pictures_and_tables_agree_with_the_error():
    session = run("random-forest", load_data("moons"), 9)
    ours, marks = result(session), session.frame({"canvas": View()}).scenes["canvas"].marks
    (missed,) = (mark for mark in marks if isinstance(mark, Points) and mark.opacity < 1)
    wrong = [row[-1] for row in tables_of(session)["Out of bag"].rows if row[-1] != ""]
    assert len(missed.xy) == sum(wrong) == round(ours["out_of_bag"] * ours["checked"]) > 0
    session.timeline.go(0, 9, phase=0)
    marks, moment = session.frame({"canvas": View()}).scenes["canvas"].marks, session.moment()
    (hollow,) = (mark for mark in marks if isinstance(mark, Points) and mark.hollow)
    assert hollow.keys.tolist() == moment.job.data.ids[moment.state.woods.drawn[8] == 0].tolist()


def test_a_selected_tree_is_the_one_that_votes():
    session = run("random-forest", load_data("moons"), 5)
    session.focus = Focus("tree", (2,))
    moment, scene = session.moment(), session.frame({"tree": View()}).scenes["tree"]
    votes = training.votes_on(moment.state.woods, 5, moment.state.woods.table.columns)
    assert session.algorithm.shown_model(moment).predict(moment.job.data.x) == pytest.approx(
        votes[2]
    )
    (nodes,) = (mark for mark in scene.marks if isinstance(mark, Boxes) and mark.pick)
    assert set(nodes.keys[:, 0]) == {2}


def test_a_forest_too_large_is_refused_with_a_size_that_fits(monkeypatch):
    monkeypatch.setattr(stack, "MOST_BYTES", 50_000)
    with pytest.raises(InputError, match="100 trees of this size") as refusal:
        run("random-forest", load_data("moons"))
    assert (
        1
        < result(run("random-forest", load_data("moons"), **refusal.value.fixes[0].changes))[
            "trees"
        ]
        < 100
    )


def test_copied_rows_are_said_to_flatter_the_error():
    data = dataset(range(30), list("a" * 24 + "b" * 6))
    balanced = replace(data, preparation=data.preparation.changed({"balance": "oversample"}))
    notes = [
        s.algorithm.notes(s.moment().state, s.moment().job)
        for s in (run("random-forest", d) for d in (data, balanced))
    ]
    assert not notes[0] and "out-of-bag error is too low" in notes[1][0]


def test_compare_offers_few_columns_against_all():
    session = run("random-forest", load_data("iris"), 0, trees=2)
    assert "Columns per split" in repr(
        starts_for(session.algorithm, session.settings, session.dataset, 0)
    )
