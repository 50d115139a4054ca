from dataclasses import replace

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from chalkstep.engine.algorithms.anomalies.training import score
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.generated import generate
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus
from chalkstep.engine.session.session import Session
from tests.engine.checks import check_scene
from tests.support import dataset, result, run

RNG = np.random.default_rng(0)
X = np.vstack([RNG.normal(size=(90, 3)) + np.repeat(9 * np.eye(3), 30, axis=0), [[-3, -3, -3]]])
PLANE = PCA(2).fit(X)
PEERS = {
    "neighbours": lambda: NearestNeighbors(n_neighbors=5).fit(X).kneighbors()[0][:, -1],
    "centroid": lambda: KMeans(3, n_init=10, tol=0, random_state=0).fit_transform(X).min(axis=1),
    "reconstruction": lambda: np.linalg.norm(X - PLANE.inverse_transform(PLANE.transform(X)), 2, 1),
}


@pytest.mark.parametrize("method", PEERS)
def test_scores_agree_with_scikit_learn_and_find_the_odd_point(method):
    session, wanted = run("anomalies", dataset(X), method=method, components=2), PEERS[method]()
    found, (low, high) = result(session), np.percentile(wanted, (25, 75))
    np.testing.assert_allclose(found["scores"], wanted)
    assert found["threshold"] == pytest.approx(high + 1.5 * (high - low))
    assert found["labels"] == (wanted > found["threshold"]).tolist() and found["labels"][-1]
    judged = np.sort(wanted)[::-1][: sum(found["labels"]) + 1]
    np.testing.assert_allclose(session.timeline.history.values[1:], judged)


@pytest.mark.parametrize("method", PEERS)
def test_the_contour_is_at_the_threshold_and_follows_a_drag(method):
    session = run("anomalies", generate("blobs"), method=method)
    session.drag(Focus("contour", (0,)), (2.5, 1.0))
    scene, state = session.frame({"canvas": View()}).scenes["canvas"], session.moment().state
    edge = next(mark for mark in scene.marks if mark.pick == "contour").xy[:, 0]
    assert session.timeline.ended and np.hypot(*(edge - (2.5, 1.0)).T).min() < 0.06
    np.testing.assert_allclose(score(state.ranking.normal, edge), state.threshold, atol=0.04)


def test_rounding_noise_is_no_anomaly():
    line = np.outer(RNG.standard_cauchy(200), (0.1, 0.7))
    assert not any(result(run("anomalies", dataset(line), method="reconstruction"))["labels"])


def test_another_method_forgets_a_threshold_set_by_hand():
    session = Session("anomalies", dataset(X), {"threshold": 2.0})
    session.change({"k": 3})
    assert session.settings.threshold == 2
    session.change({"method": "centroid"})
    assert session.settings.threshold == 0


def test_images_are_shown_by_score():
    session = run("anomalies", load_data("digits"), method="reconstruction", components=16)
    scene = session.frame({"images": View(430, 230)}).scenes["images"]
    check_scene(scene)
    keys = next(mark for mark in scene.marks if mark.pick == "point").keys
    assert keys[0] == np.argmax(result(session)["scores"]) + 1


def test_scores_and_their_order_stay_exact_while_points_are_dragged():
    rng = np.random.default_rng(1)
    x = rng.integers(12, size=(300, 2)).astype(float)  # full of ties
    session = run("anomalies", dataset(x, drawn=True))
    for rows in ([3], [3], [200], [5, 6], [7], []):
        x[rows] = rng.integers(-3, 15, size=(len(rows), 2))
        table = session.dataset.table
        columns = tuple(
            replace(c, values=v.copy()) for c, v in zip(table.columns, x.T, strict=True)
        )
        session.edit_points(replace(session.dataset, table=replace(table, columns=columns)))
        ranking = session.moment().state.ranking
        wanted = NearestNeighbors(n_neighbors=5).fit(x).kneighbors()[0][:, -1]
        np.testing.assert_allclose(ranking.scores, wanted)
        assert ranking.order.tolist() == np.argsort(-ranking.scores, kind="stable").tolist()


@pytest.mark.parametrize(("method", "others"), [("neighbours", 5), ("centroid", 60)])
def test_a_count_that_hides_the_odd_point_is_mended(method, others):
    data = dataset(np.vstack([np.random.default_rng(0).normal(size=(others, 2)), [[15, 15]]]))
    session = run("anomalies", data, method=method)
    assert not result(session)["labels"][-1]
    (fix,) = session.frame({}).notice.fixes
    assert result(run("anomalies", data, **{"method": method} | fix.changes))["labels"][-1]
