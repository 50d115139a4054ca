"""k-NN against scikit-learn, and its pictures against its numbers."""

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from chalkstep.engine.algorithms.knn.panels.neighbours import contrast
from chalkstep.engine.algorithms.knn.selection import query_of
from chalkstep.engine.data.generated import generate
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Curve, Focus
from tests.support import dataset, result, run

RNG = np.random.default_rng(0)
X, NEW = RNG.normal(size=(60, 3)), RNG.normal(size=(200, 3))
CLASSES = RNG.choice(list("ABC"), 60).tolist()


def predicted(session):
    moment = session.moment()
    return session.algorithm.predict(moment.state, moment.job, NEW)


@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
@pytest.mark.parametrize("k", [1, 4, 15])
def test_votes_means_and_the_leave_one_out_error_match_scikit_learn(distance, k):
    session = run("k-nn", dataset(X, CLASSES), k=k, distance=distance)
    peer = KNeighborsClassifier(k, metric=distance).fit(X, CLASSES)
    np.testing.assert_allclose(predicted(session), peer.predict_proba(NEW))
    right = cross_val_score(peer, X, CLASSES, cv=LeaveOneOut()).mean()
    assert result(session) == {"tested": 60, "leave_one_out_error": pytest.approx(1 - right)}

    session = run("k-nn", dataset(X, X[:, :2] ** 2), k=k, distance=distance)
    peer = KNeighborsRegressor(k, metric=distance).fit(X, X[:, :2] ** 2)
    np.testing.assert_allclose(predicted(session), peer.predict(NEW))


def test_the_query_is_the_cursor_or_else_the_selection_or_else_this_steps_point():
    session = run("k-nn", generate("moons"), steps=1)
    assert query_of(session.moment()).name == "point 1"
    session.focus = Focus("point", (7,))
    assert query_of(session.moment()).name == "point 7"
    assert 6 not in query_of(session.moment()).rows
    session.pointer = (9.0, 9.0)
    assert query_of(session.moment()).name == "the cursor"


@pytest.mark.parametrize(("distance", "norm"), [("euclidean", 2), ("manhattan", 1)])
def test_the_ball_reaches_the_last_neighbour_in_scaled_units(distance, norm):
    points = X[:, :2] * (1, 500)
    session = run("k-nn", dataset(points, CLASSES), steps=0, distance=distance)
    session.pointer = (0.2, 100.0)
    marks = session.frame({"canvas": View()}).scenes["canvas"].marks
    (ball,) = (mark.xy for mark in marks if isinstance(mark, Curve))
    edge, all_points = (
        np.linalg.norm((xy - session.pointer) / points.std(axis=0), norm, axis=1)
        for xy in (ball, points)
    )
    np.testing.assert_allclose(edge, np.sort(all_points)[4])


def test_a_fine_boundary_stays_while_the_cursor_moves_but_not_when_k_does():
    session = run("k-nn", generate("moons"), steps=0)

    def rough(**view):
        return session.frame({"canvas": View(**view)}).scenes["canvas"].rough

    assert rough() and not rough(fine=True)
    session.pointer = (1.0, 1.0)
    assert not rough()
    session.change({"k": 9})
    assert rough()


def test_nearest_and_farthest_converge_as_dimensions_grow():
    nearest, farthest = contrast("euclidean", 0)
    assert (np.diff(nearest / farthest) > 0).all()
    assert nearest[0] / farthest[0] < 0.01 and 0.8 < nearest[-1] / farthest[-1] < 1


def test_too_large_a_k_is_explained_and_mended():
    session = run("k-nn", dataset(X[:4], list("AABB")), steps=0)
    (fix,) = session.frame({}).notice.fixes
    session.change(fix.changes)
    assert session.frame({}).notice is None
