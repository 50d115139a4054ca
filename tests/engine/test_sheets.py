"""Sheets: what they ask, what they keep back, and how a slip is followed through."""

import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chalkstep.engine.algorithms import algorithm_named
from chalkstep.engine.base.decisions import DECISIONS
from chalkstep.engine.base.rules import CALCULATIONS, follow
from chalkstep.engine.contract.paper import Course, Paper, UnworkableError
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.features.export.worksheet import worksheet
from chalkstep.engine.session.session import Session
from tests.engine.cases import variants
from tests.engine.sheet_checks import asked_in, check_nothing_is_given_away, check_rules, words_of
from tests.support import dataset

CLASSIFIERS = (
    *("perceptron", "logistic-regression", "network", "k-nn", "decision-tree", "adaboost"),
    *("svm", "naive-bayes"),
)
GIVEN_TREES = "random-forest", "gradient-boosting"
CLUSTERERS = "k-means", "hierarchical", "dbscan", "gaussian-mixture"
SMALL = {
    "network": {"hidden": [2], "init": "random"},
    "k-nn": {"k": 3},
    "k-means": {"k": 2},
    "gaussian-mixture": {"k": 2, "init": [[-1, 0], [1, 0]], "init_variances": [1, 1]},
    "dbscan": {"eps": 1.5, "min_points": 3},
    "gradient-boosting": {"max_depth": 1},
}
# Under these, steps are set from their explanations, if there are any to work.
EXPLAINED = {"dropout", "solver", "max_depth", "activation", "output", "hidden", "min_leaf"}


def points(seed):
    return dataset(np.random.default_rng(seed).uniform(-2, 2, (6, 2)).round(3), list("ABABBA"))


def session_of(name, seed, changes=()):
    data = points(seed)
    if name == "linear-regression":
        data = dataset(np.random.default_rng(seed).uniform(-2, 2, 5).round(3), [1, 4, 2, 5, 3.5])
    if "table" not in algorithm_named(name).reads:
        data = load_data(algorithm_named(name).example)
    return Session(name, data, SMALL.get(name, {}) | dict(changes))


def own_paper(session):
    """Set by the algorithm itself, which refuses any number or choice that is not the engine's."""
    states = [session.moment().state]

    def advance():
        if states[-1].status == "running":
            states.append(session.algorithm.advance(states[-1], session.moment().job, 1)[0])
            return states[-1]
        return None

    paper = Paper(Course(advance, states[0]))
    session.algorithm.set_questions(paper, session.moment())
    return paper


@pytest.mark.parametrize(
    "name",
    [
        *CLASSIFIERS,
        *CLUSTERERS,
        *GIVEN_TREES,
        "linear-regression",
        "anomalies",
        "pca",
        "value-iteration",
        "attention",
    ],
)
def test_under_every_convention_a_sheet_agrees_with_the_engine(name):
    declared = algorithm_named(name).settings.declared()
    for changes in ({}, *variants(name)):
        ends = any(declared[key].slider and not declared[key].convention for key in changes)
        if (
            ends
            or EXPLAINED & set(changes)
            or not (session := session_of(name, 1, changes)).running
        ):
            continue
        try:
            paper = own_paper(session)
        except UnworkableError as error:
            pytest.fail(f"{changes}: {error!r}")
        sheet = worksheet(session, "", None)
        assert [one.answer for one in sheet.questions] == [*paper.answers.values()], changes
        check_rules(sheet)
        check_nothing_is_given_away(sheet)


@pytest.mark.parametrize("name", [*CLASSIFIERS, *CLUSTERERS])
def test_a_sheet_reads_the_same_whichever_way_its_decisions_go(name):
    """But for its numbers, which the other checks read."""
    readings, decisions = set(), set()
    for seed in range(8):
        sheet = worksheet(session_of(name, seed), "", 1)
        words = re.sub(r"[\d.·⁻⁰¹²³⁴⁵⁶⁷⁸⁹()−]", "", " ".join(words_of(sheet)))
        early = name == "adaboost" and not sheet.questions[-1].answer  # no error, so no say
        if not (early or any(one.tied for one in sheet.questions)):
            readings.add(words)
        decisions.add(tuple(one.answer for one in sheet.questions if one.options))
    assert len(readings) == 1 < len(decisions)


def with_slip(sheet, number, wrong):
    """The answers of a student who slips once, and goes on correctly from there."""
    answers = {}
    for one in sheet.questions:
        answers[one.number] = wrong if one.number == number else follow(one.rule, answers)
    return answers


def test_a_perceptron_s_wrong_sign_is_followed_into_its_weights():
    data = dataset([[1, 2], [2, -1]], ["b", "a"])
    sheet = worksheet(
        Session("perceptron", data, {"init": [0.5, 1, -1], "learning_rate": 0.1}), "", 1
    )
    assert [one.answer for one in sheet.questions[:5]] == pytest.approx(
        [-0.5, "−1", 0.7, 1.2, -0.6]
    )
    assert asked_in(sheet.questions[5]) == "z = Q3 + Q4 × 2 + Q5 × (−1) = "
    assert sheet.questions[5].alone == "For point 2: z = 0.7 + 1.2 × 2 + (−0.6 × (−1)) = ?"
    assert [*with_slip(sheet, 1, 0.5).values()][1:6] == ["+1", 0.5, 1, -1, 3.5]


def test_a_wrong_distance_is_followed_into_the_cluster_and_its_mean():
    data = dataset([[0, 0], [1, 0], [5, 5], [7, 5]])
    sheet = worksheet(Session("k-means", data, {"k": 2, "init": [[0, 0], [5, 5]]}), "", 1)
    assert [one.answer for one in sheet.questions[-4:]] == [0.5, 0, 6, 5]
    own = with_slip(sheet, 4, 100.0)
    assert own[6] == "μ₂" and [*own.values()][-4:] == pytest.approx([0, 0, 13 / 3, 10 / 3])


def test_merges_are_named_by_first_points_and_follow_a_wrong_distance():
    sheet = worksheet(
        Session("hierarchical", dataset([0, 1, 3, 7]), {"linkage": "single"}), "", None
    )
    assert [one.answer for one in sheet.questions[6:]] == ["1 and 2", 1, "1 and 3", 2, "1 and 4", 4]
    assert len({one.options for one in sheet.questions if one.options}) == 1
    assert with_slip(sheet, 6, 0.5)[7] == "3 and 4"


def test_the_tennis_tree_has_its_published_gains():
    sheet = worksheet(Session("decision-tree", load_data("play-tennis")), "", 1)
    gains = [one.answer for one in sheet.questions if one.name == "gain"]
    assert gains == pytest.approx([0.246, 0.029, 0.151, 0.048], abs=1e-3)
    assert sheet.questions[-1].answer == "Outlook"


LEAVES = st.floats() | st.integers() | st.text(max_size=2) | st.none()
NAMES = st.sampled_from(
    [*CALCULATIONS, *DECISIONS, "Q", "if", "=", "least", "greatest", "nth", "other"]
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.recursive(
        LEAVES,
        lambda rules: st.builds(lambda n, r: [n, *r], NAMES, st.lists(rules, max_size=4)),
        max_leaves=8,
    )
)
def test_any_rule_gives_an_answer_or_none(rule):
    value = follow(json.loads(json.dumps(rule)), {1: 2.0, 2: "yes"})
    assert value is None or isinstance(value, str) or np.isfinite(value)
