import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from chalkstep.engine.algorithms.pca.settings import PcaSettings
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.generated import generate
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus, Tiles
from chalkstep.engine.session.session import Session
from tests.support import dataset, result, run

IRIS = {
    "none": [0.9246187232017268, 0.053066483117067895, 0.01710260980792964, 0.005212183873275477],
    "standard": [0.729624454132999, 0.22850761786701795, 0.03668921889282868, 0.005178709107154905],
}


@pytest.mark.parametrize("scaling", IRIS)
def test_fishers_iris(scaling):
    found = result(run("pca", load_data("iris"), components=4, scaling=scaling))
    assert found["variance_ratio"] == pytest.approx(IRIS[scaling], abs=1e-12)


UNEVEN = np.array([[1.0, 700, 2], [6, 1500, 5], [9, 300, 7], [4, 1100, 8], [2, 200, 1]])


def test_standardised_features_give_the_eigenvalues_of_the_correlation_matrix():
    session, correlations = run("pca", dataset(UNEVEN), components=3), np.corrcoef(UNEVEN.T)
    assert result(session)["variances"] == pytest.approx(np.linalg.eigvalsh(correlations)[::-1])
    session.timeline.go(0, 0)
    explanation = session.frame({}).explanation
    (line,) = explanation.lines
    assert line.value == pytest.approx(correlations[0, 1]) == line.expression.value()
    assert explanation.formulas[0].endswith(" n") and "/ 5" in line.expression.text()


def test_a_file_from_before_the_divisor_keeps_its_variances():
    settings = PcaSettings.saved({"components": 3, "angle": 160.0, "scaling": "auto"})
    peer = PCA().fit(StandardScaler().fit_transform(UNEVEN))
    found = result(run("pca", dataset(UNEVEN), **dict(settings)))
    assert found["variances"] == pytest.approx(peer.explained_variance_)


def test_the_uci_iris_which_differs_in_two_rows():
    x = np.column_stack([column.values for column in load_data("iris").table.columns[:4]])
    x[[34, 37]] = 4.9, 3.1, 1.5, 0.1
    found = result(run("pca", dataset(x), components=4))
    published = [0.92461621, 0.05301557, 0.01718514, 0.00518309]
    assert found["variance_ratio"] == pytest.approx(published, abs=1e-8)


@pytest.mark.parametrize("shape", [(200, 6), (12, 3000)])
def test_it_agrees_with_scikit_learn_at_any_width(shape):
    rng = np.random.default_rng(0)
    x = rng.normal(size=shape) * rng.uniform(1, 3, shape[1]) + 50
    session, peer = (
        run("pca", dataset(x, drawn=True), components=3),
        PCA(3, svd_solver="full").fit(x),
    )
    found, state = result(session), session.moment().state
    np.testing.assert_allclose(found["components"], peer.components_, atol=1e-10)
    np.testing.assert_allclose(found["variances"], peer.explained_variance_)
    np.testing.assert_allclose(found["variance_ratio"], peer.explained_variance_ratio_)
    rebuilt = peer.inverse_transform(peer.transform(x))
    np.testing.assert_allclose(state.spectrum.rebuilt(state.scores), rebuilt)


@pytest.mark.parametrize("scaling", ["none", "standard"])
def test_the_axis_follows_a_drag_and_shows_the_variance_along_it(scaling):
    x = np.random.default_rng(1).normal(size=(40, 2)) @ [[1, 4], [0, 3]]
    session = Session("pca", dataset(x), {"scaling": scaling})
    data = session.moment().job.data
    session.drag(Focus("axis", (0,)), x.mean(axis=0) + data.scale.size * (1, np.sqrt(3)))
    assert session.settings.angle == 60
    shadows = data.x @ (0.5, np.sqrt(3) / 2)
    assert session.frame({}).explanation.lines[0].value == pytest.approx(
        shadows.var(ddof=int(scaling == "none"))
    )


def test_asking_for_too_many_components_gives_all_there_are():
    session = run("pca", generate("two-blobs"), components=5)
    assert sum(result(session)["variance_ratio"]) == pytest.approx(1)
    assert "no more" in session.frame({}).notice.text


def test_every_component_rebuilds_an_image():
    session = run("pca", load_data("digits"), components=64)
    scene = session.frame({"images": View(430, 230)}).scenes["images"]
    original, mean, rebuilt = next(m for m in scene.marks if isinstance(m, Tiles)).codes.astype(int)
    assert np.abs(original - rebuilt).max() <= 1 < np.abs(original - mean).max()


def test_rows_taken_in_blocks_agree_with_scikit_learn():
    x = np.random.default_rng(0).normal(size=(40_000, 3)) @ [[3, 1, 0], [0, 1, 1], [0, 0, 0.1]] + 50
    session, peer = run("pca", dataset(x), components=3, scaling="none"), PCA().fit(x)
    assert result(session)["variances"] == pytest.approx(peer.explained_variance_)
    np.testing.assert_allclose(
        abs(session.moment().state.scores), abs(peer.transform(x)), atol=1e-8
    )
    session.timeline.go(0, 0)
    (line,) = session.frame({}).explanation.lines
    assert line.value == pytest.approx(np.cov(x.T)[0, 1]) == line.expression.value()
