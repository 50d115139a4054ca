import numpy as np
import pytest
import torch
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import trustworthiness
from sklearn.manifold._t_sne import _joint_probabilities
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import NearestNeighbors

from chalkstep.engine.algorithms.tsne.similarities import similarities
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.generated import generate
from chalkstep.engine.session.session import Session
from tests.support import dataset, result, run


def dense(alike):
    p = np.zeros((len(alike.betas),) * 2)
    p[tuple(alike.pairs.T)] = alike.p
    return p + p.T


def test_similarities_agree_with_scikit_learn():
    x = np.random.default_rng(0).normal(size=(50, 5))
    wanted = squareform(_joint_probabilities(pairwise_distances(x, squared=True), 20, 0))
    np.testing.assert_allclose(dense(similarities(x, 20)), wanted, atol=1e-6)


@pytest.mark.parametrize("width", [3, 40])
def test_each_point_has_its_nearest_neighbours_and_the_perplexity(width):
    x = np.random.default_rng(1).normal(size=(600, width))
    alike = similarities(x * 1e9, 8)
    assert np.array_equal(alike.neighbours, NearestNeighbors(n_neighbors=25).fit(x).kneighbors()[1])
    entropy = -(alike.chances * np.log2(alike.chances)).sum(axis=1)
    np.testing.assert_allclose(2**entropy, 8, rtol=1e-6)


@pytest.mark.parametrize("width", [3, 40])
@pytest.mark.parametrize("shift", [0, 1e6])
def test_of_equally_near_neighbours_the_first_count(width, shift):
    x = np.random.default_rng(2).integers(0, 3, (600, width)) + float(shift)
    distances = squareform(pdist(x, "sqeuclidean")) + np.diag(np.full(600, np.inf))
    wanted = np.argsort(distances, kind="stable")[:, :25]
    assert np.array_equal(similarities(x, 8).neighbours, wanted)


def test_the_loss_and_gradient_agree_with_autograd():
    state = run("t-sne", generate("blobs", 70), steps=260, perplexity=8).moment().state
    p, y = torch.tensor(dense(state.alike)), torch.tensor(state.trace.xy, requires_grad=True)
    w = (1 - torch.eye(70)) / (1 + ((y[:, None] - y) ** 2).sum(-1))
    loss = (p[p > 0] * (p[p > 0] / (w / w.sum())[p > 0]).log()).sum()
    loss.backward()
    assert state.trace.forces.loss == pytest.approx(loss.item(), rel=1e-10)
    np.testing.assert_allclose(state.trace.gradient, y.grad, atol=1e-14)


def test_digits_sort_themselves():
    digits = load_data("digits")
    session = run("t-sne", digits)
    pixels = np.column_stack([digits.table.columns[i].values for i in digits.features])
    assert session.moment().state.status == "converged"
    assert trustworthiness(pixels, np.array(result(session)["embedding"])) >= 0.99


def test_no_tolerance_never_stops():
    data = generate("blobs", 40)
    assert run("t-sne", data, steps=1500, perplexity=5).moment().state.step < 1500
    assert run("t-sne", data, steps=1500, perplexity=5, tolerance=0).moment().state.step == 1500


def test_too_few_or_too_many_points_are_explained():
    assert "2.67 is used" in Session("t-sne", generate("few-blobs")).frame({}).notice.text
    assert Session("t-sne", dataset(np.arange(10_001))).problem.fixes[0].sample == 10_000
