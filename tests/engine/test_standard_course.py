"""What a student's own tables bring out in the standard course's algorithms."""

from dataclasses import replace

import numpy as np
import pytest

import chalkstep
from chalkstep.engine.algorithms.likelihood.quiz import Uphill
from chalkstep.engine.algorithms.likelihood.selection import shown_fit
from chalkstep.engine.algorithms.shared.trees.attributes import Attribute
from chalkstep.engine.algorithms.shared.trees.diagram import LETTER
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.features.export.variants import worksheets
from chalkstep.engine.features.tune.page import board_of
from chalkstep.engine.features.tune.plan import Plan
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Labels
from chalkstep.engine.session.session import Session
from tests.support import dataset, run

STUDY = [[1, 5], [2, 7], [3, 4], [4, 8], [5, 5], [6, 6], [7, 4], [8, 7]]
PASSED = list("nnnynyyy")


@pytest.mark.parametrize(("cut", "text"), [(23.25, "23.25"), (1234.5, "1234.5"), (1 / 3, "0.333")])
def test_a_cut_between_typed_numbers_is_not_rounded_onto_one_of_them(cut, text):
    assert Attribute("x", 0).question(cut, digits=3) == f"x ≤ {text}"


def test_a_long_name_in_a_tree_gives_way_to_its_cut(tmp_path):
    (path := tmp_path / "t.csv").write_text(f"{'salary' * 9},class\n10,a\n20,a\n31,b\n40,b\n")
    session = run("decision-tree", load_data(path))
    scene = session.algorithm.draw("tree", session.moment(), View(300, 200))
    root = next(t for m in scene.marks if isinstance(m, Labels) for t in m.texts if "≤" in t)
    assert root.endswith("… ≤ 25.5") and LETTER * len(root) < 300


@pytest.mark.parametrize("method", ["users", "items", "factors"])
def test_a_stranger_gets_the_mean_of_whichever_side_is_known(tmp_path, method):
    (path := tmp_path / "r.csv").write_text("user,P,Q,R\nA,5,3,\nB,3,1,2\nC,4,,5\n")
    (new := tmp_path / "new.csv").write_text("user,item\nZ,Q\nC,S\nZ,S\n")
    model = chalkstep.run("recommender", path, method=method)
    assert model.predict(new) == pytest.approx([2, 4.5, 23 / 7])
    session = run("recommender", load_data(path), method=method)
    told = session.algorithm.explain_query(session.moment(), np.array([-1.0, 1.0]))
    assert "cold start" in told.sentence and "of Q" in told.sentence
    assert told.lines[0].expression.value() == told.lines[0].value == 2


def test_a_forest_does_not_call_its_error_on_a_series_an_estimate():
    series = load_data("seasons")
    session = run(
        "random-forest", replace(series, preparation=series.preparation.changed({"lags": 3}))
    )
    moment = session.moment()
    assert "flatters" in session.algorithm.notice(moment.state, moment.job).text


def test_a_forest_s_worksheet_gives_the_rules_and_asks_for_the_votes():
    session = Session("random-forest", dataset(STUDY, PASSED), {}, 0)
    (sheet,) = worksheets(session, 1, 1, None, lambda _: None)
    vote, _, check = sheet.exercises
    assert "If x" in vote.prompt
    assert {question.gapped for question in vote.questions} == {"tree 1’s vote for y = "}
    moment = run("random-forest", dataset(STUDY, PASSED), steps=1).moment()
    said = session.algorithm.predict(moment.state, moment.job, moment.job.data.x)[:, 1]
    assert [question.answer for question in vote.questions] == pytest.approx(said)
    assert [question.gapped for question in check.questions] == ["out-of-bag error = "]


@pytest.mark.parametrize(("counts", "right"), [([1, 2, 4, 9], 0), ([9, 4, 2, 1], 1)])
def test_the_likelihood_s_quiz_asks_which_way_is_up_and_then_for_the_step(counts, right):
    session = run("likelihood", dataset([1, 2, 3, 4], counts), 1, distribution="poisson")
    curvature, slope, update = (replace(session.moment(), phase=p) for p in (4, 3, 5))
    uphill = session.algorithm.question(replace(slope, phase=2), slope)
    assert isinstance(uphill, Uphill) and "w₁" in uphill.told.sentence
    assert uphill.answer(right).right and not uphill.answer(1 - right).right
    step = max(shown_fit(slope).step, key=abs)
    asked = session.algorithm.question(curvature, update)
    assert asked.answer(step).right and not asked.answer(-step).right


def test_a_search_leaves_out_a_setting_that_the_data_makes_idle():
    def searched(data):
        session = Session("naive-bayes", data, {}, 0)
        return board_of(session, Plan(method="grid"), None).design.sides[0].title

    assert searched(load_data("play-tennis")) == "Smoothing, α"
    assert searched(load_data("iris")) != "Smoothing, α"
