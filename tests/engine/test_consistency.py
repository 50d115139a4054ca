"""Pictures, code, quizzes and worksheets agree with the working, and give nothing away early."""

import sys
from dataclasses import replace

import numpy as np
import pytest

import chalkstep
from chalkstep.engine.algorithms.discriminant import textbook
from chalkstep.engine.base.explanation import Worked
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.generated import generate
from chalkstep.engine.features.choose.contest import BASELINE, Contest, Kept
from chalkstep.engine.features.export.variants import worksheets
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Labels, Points
from chalkstep.engine.session.session import Session
from tests.engine.sheet_checks import asked_in
from tests.engine.test_choosing import leaderboard
from tests.engine.test_exporting import quietly
from tests.engine.test_quiz import Student
from tests.engine.test_quiz_decisions import choices_of, say
from tests.engine.test_standard_course import PASSED, STUDY
from tests.engine.walking import checked_frame
from tests.support import dataset, run

RATINGS = "user,P,Q,R,S\nAnn,5,3,1,\nBob,1,3,5,5\nCy,4,3,1,1\n"


@pytest.mark.parametrize("covariance", ["shared", "separate"])
def test_delta_has_one_value_in_the_code_and_the_working(covariance):
    session = run("discriminant", dataset(STUDY, PASSED), covariance=covariance)
    moment, deltas = session.moment(), []
    delta = session.algorithm.variables(moment)["delta"]
    lines = session.algorithm.explain(moment).lines
    assert [x.value for x in lines if isinstance(x, Worked) and x.name[0] == "δ"] == list(delta)
    data = moment.job.data
    model = textbook.fit(data.x, data.labels, covariance == "shared", 0, 1)

    def watch(frame, event, _):
        if event == "return" and frame.f_code is textbook.predict.__code__:
            deltas.append(frame.f_locals["delta"])

    sys.setprofile(watch)
    try:
        textbook.predict(data.x, *model)
    finally:
        sys.setprofile(None)
    assert deltas[0][moment.state.example] == pytest.approx(delta)


def test_the_means_are_not_drawn_while_one_is_asked_for():
    student = Student("discriminant", dataset(STUDY, PASSED))

    def means():
        marks = student.look().scenes["canvas"].marks
        return [m for m in marks if isinstance(m, Points) and m.shape == "centroid"]

    line = student.do("onward").line
    assert line.name.startswith("mean") and not means()
    assert student.answer(line.value).right and means()


def test_a_column_counts_on_the_canvas_only_from_its_evidence():
    session = Session("naive-bayes", dataset(STUDY, PASSED))
    for _ in range(8):
        session.timeline.next_phase()
        state, name = session.moment().state, session.moment().name
        errors = state.errors[state.step - (name != "evidence")]
        facts = dict(checked_frame(session).scenes["canvas"].facts)
        assert facts["wrong"] == f"{round(8 * errors)} of 8"
    assert state.errors[0] > state.errors[1]


def test_the_recommender_asks_who_is_alike_and_which_way_they_pull(tmp_path):
    (path := tmp_path / "r.csv").write_text(RATINGS)
    student = Student("recommender", load_data(path), method="users")
    questions = choices_of(student, 2)
    assert next(questions).choices == ("Bob", "Cy")
    marks = student.look().scenes["canvas"].marks
    assert "sim" not in [text for m in marks if isinstance(m, Labels) for text in m.texts]
    assert say(student, "Cy").right
    assert "mean of Ann is 3." in next(questions).told.sentence
    assert say(student, "Above").right is False


def test_with_factors_a_bias_follows_the_error(tmp_path):
    (path := tmp_path / "r.csv").write_text(RATINGS)
    student = Student("recommender", load_data(path), method="factors", l2=0)
    for _ in choices_of(student, 3):
        (error,) = student.session.algorithm.explain(student.session.moment()).lines
        assert say(student, "Rises" if error.value > 0 else "Falls").right


def test_the_baseline_of_a_series_repeats_the_last_value():
    ramp = dataset(np.arange(40), 3.0 * np.arange(40))
    ramp = replace(ramp, preparation=ramp.preparation.changed({"lags": 2}))
    board = leaderboard(run("linear-regression", ramp, 1), [], Kept(score="rmse"))
    row = next(row for row in board.rows if row.name == BASELINE)
    assert (row.settings, row.score("train")) == ("always the last value", pytest.approx(3))
    alone = Contest({BASELINE: board.contest.baseline})
    *_, results = alone.run()
    assert [fit.validation["rmse"] for fit in results[BASELINE].fits] == pytest.approx([3] * 5)


@pytest.mark.parametrize("begun", [0, 1])
def test_a_forest_s_answer_is_asked_from_the_votes_on_the_sheet(begun):
    data = dataset(STUDY, PASSED)
    (sheet,) = worksheets(run("random-forest", data, begun), 2 - begun, 1, None, quietly)
    asked = [q for one in sheet.exercises for q in one.questions if "forest" in q.name]
    session = run("random-forest", data, 2)
    moment = session.moment()
    said = session.algorithm.predict(moment.state, moment.job, moment.job.data.x)[:, 1]
    assert [q.answer for q in asked] == pytest.approx(said)
    assert {asked_in(q).count("Q") for q in asked} == {2 - begun}


def test_a_mixture_s_shares_do_not_print_the_densities_that_were_asked():
    points = dataset([[0, 0], [1, 0], [0, 1], [5, 5], [6, 5], [5, 7]])
    (sheet,) = worksheets(Session("gaussian-mixture", points, {"k": 2}), 1, 1, None, quietly)
    asked = [asked_in(one) for one in sheet.questions[:3]]
    assert asked == ["p₁ = ", "p₂ = ", "r₁ = Q1 / (Q1 + Q2) = "]


@pytest.mark.parametrize("delta", ["gradient", "error"])
def test_a_network_s_delta_has_the_book_s_sign_in_the_code(delta):
    session = run("network", dataset([[1, 0]], [3.0]), 1, hidden=[2], delta=delta)
    now = session.moment()
    phases = session.algorithm.phases(now.state, now.job)
    moment = replace(now, phase=next(i for i, one in enumerate(phases) if "backward" in one))
    shown = session.algorithm.variables(moment)
    assert (shown["delta"].item() > 0) == (delta == "error")  # the output is below its target
    assert shown["sign"] * shown["delta"].item() == pytest.approx(shown["G"][0][0])


def test_a_perceptron_s_predictions_say_that_it_cannot_name_every_class():
    iris, gate = chalkstep.run("perceptron", "iris"), chalkstep.run("perceptron", "and")
    assert iris.predict([[6.5, 3, 5.5, 2]]) == ["versicolor"] and gate.predict([[1, 1]]) == [1]
    assert "from the rest" in " ".join(iris.notes) and "the rest" not in " ".join(gate.notes)


@pytest.mark.parametrize("count", [300, 5000])
def test_rings_are_explained_only_where_points_are_few_enough_to_have_them(count):
    session = run("logistic-regression", generate("moons", count, 0.5), 5)
    caption = session.frame({"canvas": View()}).scenes["canvas"].caption
    assert ("Thin rings" in caption) == (count == 300)
