"""A student who merges or splits wrongly, and goes on correctly, loses only that mark."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from chalkstep.engine.base.decisions import DECISIONS
from chalkstep.engine.base.rules import follow
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.features.export.worksheet import worksheet
from chalkstep.engine.features.marking.judging import judge
from chalkstep.engine.features.marking.scheme import asked_in
from chalkstep.engine.session.session import Session
from tests.engine.test_sheets import with_slip
from tests.support import dataset


def lost(sheet, answers):
    typed = {n: one if isinstance(one, str) else f"{one:.4g}" for n, one in answers.items()}
    marks = judge(asked_in(sheet.questions), typed)
    return [number for number, mark in enumerate(marks, 1) if not mark.earned]


def named(sheet, answers, name):
    return [answers[one.number] for one in sheet.questions if one.name == name]


@pytest.mark.parametrize("method", ["single", "complete", "average", "centroid", "ward"])
def test_later_merges_follow_a_wrong_distance(method):
    x = np.random.default_rng(1).uniform(0, 9, (5, 2)).round(1)
    sheet = worksheet(Session("hierarchical", dataset(x), {"linkage": method}), "", None)
    gaps = pdist(x)
    slip = int(gaps.argsort()[3])
    gaps[slip] = round(gaps.min() / 2, 2)
    own = with_slip(sheet, slip + 1, float(gaps[slip]))
    assert own[11] != sheet.questions[10].answer
    assert named(sheet, own, "height") == pytest.approx(linkage(gaps, method)[:, 2])
    assert lost(sheet, own) == [slip + 1]


def test_later_merges_follow_a_wrong_choice_among_many_points():
    data = dataset([0, 1, 3, 7, 15, 31, 63, 127, 255])
    sheet = worksheet(Session("hierarchical", data, {"linkage": "complete"}), "", 3)
    own = with_slip(sheet, 2, "3")
    assert [*own.values()] == ["1", "3", 3, "1", "2", 2, "1", "4", 7]
    assert lost(sheet, own) == [2]


@pytest.mark.parametrize("numeric", [False, True])
def test_a_node_is_the_branch_of_the_student_s_own_split(numeric):
    x = np.random.default_rng(3).permutation(20).reshape(10, 2) * 1.0
    y = np.array([1.5, 9, 2.5, 4, 7.5, 3, 8, 6.5, 0.5, 5]) if numeric else np.array([*"ABBABAABAB"])
    session = Session("decision-tree", dataset(x, y.tolist()))
    sheet = worksheet(session, "", 2)
    pick = next(one for one in sheet.questions if one.options)
    column = 1 - pick.options.index(pick.answer)
    own = with_slip(sheet, pick.number, pick.options[column])
    right = x[:, column] > named(sheet, own, "threshold")[column]
    anchor = int(sheet.questions[pick.number].lead.split()[-1].rstrip(".")) - 1
    rows = right == right[anchor]
    assert len(set(y[rows])) > 1
    kind = DecisionTreeRegressor() if numeric else DecisionTreeClassifier(criterion="entropy")
    for each in range(2):
        stump = kind.set_params(max_depth=1).fit(x[rows][:, [each]], y[rows]).tree_
        left = stump.impurity[1:] @ stump.n_node_samples[1:] / rows.sum()
        assert own[pick.number + 1] == pytest.approx(stump.impurity[0])
        assert named(sheet, own, "remainder")[2 + each] == pytest.approx(left)
    assert lost(sheet, own) == [pick.number]


def test_a_branch_of_a_wrongly_chosen_category_is_followed():
    sheet = worksheet(Session("decision-tree", load_data("play-tennis")), "", 2)
    pick = next(one for one in sheet.questions if one.options)
    own = with_slip(sheet, pick.number, "Wind")
    assert named(sheet, own, "gain")[-1] == 0 and lost(sheet, own) == [pick.number]


WORDS = st.sampled_from(["ward", "mse", "gini", "height", "pair", "A", "B", "A and B"])


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(list(DECISIONS)), st.lists(WORDS | st.floats() | st.integers(-1, 3)))
def test_a_damaged_rule_gives_an_answer_or_none(name, operands):
    value = follow(json.loads(json.dumps([name, *operands])), {})
    assert value is None or isinstance(value, str) or np.isfinite(value)
