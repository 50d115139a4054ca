"""The elbow, the silhouette, starts side by side, and pictures."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_samples, silhouette_score

from chalkstep.engine.algorithms.kmeans import survey
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.editing import erase_points
from chalkstep.engine.data.generated import generate
from chalkstep.engine.data.sunset import sunset
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus, Image, Points
from chalkstep.engine.session.session import Session
from tests.engine.cases import AWKWARD
from tests.engine.checks import check_scene, check_worked
from tests.support import dataset, result, run

FINE = View(430, 230, fine=True)


def scene(session, panel, view=FINE):
    return session.frame({panel: view}).scenes[panel]


def test_the_elbow_and_silhouette_of_iris():
    job = run("k-means", load_data("iris")).moment().job
    outcomes = survey.over_k(job, wait=True)
    assert outcomes[0].inertia == pytest.approx(681.3706) and outcomes[0].silhouette is None
    assert outcomes[2].inertia == pytest.approx(78.851441426146, abs=0.005)
    for k, one in enumerate(outcomes[1:], 2):
        peer = KMeans(k, init=one.centroids, n_init=1).fit(job.data.x)
        assert one.inertia == pytest.approx(peer.inertia_)
        assert one.silhouette == pytest.approx(silhouette_score(job.data.x, one.labels))


def test_a_click_shows_that_clustering_and_each_points_silhouette():
    session = Session("k-means", generate("few-blobs"))
    session.drag(Focus("k"), (5.2, 0.0))
    found, data = result(session), session.moment().job.data
    assert session.settings.k == 5 and np.bincount(found["labels"]).min() == 1
    assert found["inertia"] == survey.over_k(session.moment().job, wait=True)[4].inertia
    for point, wanted in zip(data.ids, silhouette_samples(data.x, found["labels"]), strict=True):
        session.focus = Focus("point", (int(point),))
        (line,) = session.frame({}).explanation.lines
        if wanted:
            check_worked(line)
            assert line.value == pytest.approx(wanted)
        else:
            assert "s = 0" in line


def test_starts_reveal_a_local_optimum_that_a_click_shows():
    session = Session("k-means", generate("blobs"))
    assert "local optimum" in scene(session, "starts").caption
    inertias = [one.inertia for one in survey.over_starts(session.moment().job, wait=True)]
    row, column = divmod(int(np.argmax(inertias)), 4)
    session.drag(Focus("start"), (50 + 107 * column, 50 + 115 * row))
    session.timeline.forward(50)
    assert result(session)["inertia"] == max(inertias) > 2 * min(inertias)


def test_costly_pictures_wait_for_a_quiet_moment_and_own_up_to_sampling():
    session = Session("k-means", generate("blobs", 5000))
    for panel in ("elbow", "starts"):
        assert scene(session, panel, View()).rough
        assert "sample of 2,000" in scene(session, panel).caption
        assert not scene(session, panel, View()).rough


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_can_be_compared(case):
    session = Session("k-means", AWKWARD[case], {"k": 1})
    for panel in ("elbow", "silhouette", "starts") if session.running else ():
        check_scene(scene(session, panel))
        session.drag(Focus("k"), (2.0, 0.0))
        assert session.running


def test_a_picture_is_repainted_in_its_centroids_colours():
    session = run("k-means", sunset(), k=6, scaling="standard")
    found, pixels = result(session), np.column_stack([c.values for c in sunset().table.columns])
    original, repainted, _ = (m for m in scene(session, "picture").marks if isinstance(m, Image))
    assert np.array_equal(original.codes[::-1].reshape(-1, 3), pixels)
    labels = repainted.codes[::-1].ravel()
    assert labels.tolist() == found["labels"]
    means = [pixels[labels == label].mean(axis=0) for label in range(6)]
    assert np.abs(repainted.colours - np.array(means)).max() <= 0.5


def test_each_start_on_a_picture_wears_its_own_centroids_colours():
    session = Session("k-means", sunset(), {"k": 1})
    dots = [m for m in scene(session, "starts").marks if isinstance(m, Points)][:-1]
    mean = [column.values.mean() for column in sunset().table.columns]
    assert len(dots) == 8
    assert all(np.abs(one.colours[one.ink] - mean).max() < 3 for one in dots)


def test_only_whole_pictures_are_repainted():
    for data in (erase_points(sunset(), np.array([5])), dataset(np.eye(3))):
        assert "pixels" in " ".join(scene(Session("k-means", data), "picture").marks[0].texts)


def test_a_centroid_dragged_out_of_view_waits_at_the_edge():
    session = run("k-means", generate("blobs"), 1)
    session.drag(Focus("centroid", (1,)), (40.0, 0.0))
    scene = session.frame({"canvas": FINE}).scenes["canvas"]
    marks = {mark.id: mark for mark in scene.marks}
    window = FINE.fit(scene.bounds, scene.aspect)
    assert window.centre[0] < marks["centroids"].xy[1, 0] < window.right
    assert marks["names"].texts == ["μ₁", "μ₂ →", "μ₃"]
    assert result(session)["centroids"][1] == [40, 0]


def test_a_pictures_pixels_wear_their_own_colours_and_then_their_centroids():
    def worn(session):
        scene = session.frame({"canvas": FINE}).scenes["canvas"]
        check_scene(scene)
        points = next(mark for mark in scene.marks if mark.pick == "point")
        return points.colours[points.ink]

    session = run("k-means", load_data("sunset"), 0, k=8)
    assert np.abs(worn(session) - session.moment().job.data.x).max() <= 51
    session = run("k-means", load_data("sunset"), k=8)
    found = result(session)
    assert np.abs(worn(session) - np.array(found["centroids"])[found["labels"]]).max() < 0.51
