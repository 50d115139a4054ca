"""k-means, hierarchical clustering and DBSCAN."""

import numpy as np

from chalkstep.engine.algorithms.shared.lloyd import Clustering, iterate
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.distances import Placed
from chalkstep.engine.features.export.scripts.pipeline import write_prediction
from chalkstep.engine.features.export.scripts.rows import write_data
from chalkstep.engine.features.export.scripts.run import Run
from chalkstep.engine.features.export.scripts.script import Script, literal

MOST_CHECKED = 3000  # points; SciPy needs the whole table of distances

LLOYD = """
from scipy.spatial.distance import cdist
for iteration in range($count):
    labels = cdist(X, centroids, "sqeuclidean").argmin(axis=1)
    placed = list(np.unique(labels))
    centroids[placed] = [X[labels == cluster].mean(axis=0) for cluster in placed]
    for empty in np.setdiff1d(range(len(centroids)), placed):
        # A centroid without points jumps to the point that is served worst.
        centroids[empty] = X[cdist(X, centroids[placed]).min(axis=1).argmax()]
        placed.append(empty)
squares = cdist(X, centroids, "sqeuclidean")
labels, inertia = squares.argmin(axis=1), squares.min(axis=1).sum()
"""
K_MEANS = """
from sklearn.cluster import KMeans
model = KMeans(len(centroids), init=centroids, n_init=1, max_iter=$count, tol=0).fit(X)
centroids, labels, inertia = model.cluster_centers_, model.labels_, model.inertia_
"""


def k_means(script: Script, run: Run) -> None:
    start, data, result = run.stretches(script)[0].state, run.job.data, run.result
    count = run.state.step - start.step
    if obstacle := _obstacle(start, data.x, count):
        script.warn(f"{obstacle} So the iterations are written out.")
    write_data(script, run)
    script.add(
        "# Chalkstep's starting centroids.\ncentroids = $start",
        start=script.array("start", start.centroids),
    )
    script.add(LLOYD if obstacle else K_MEANS, count=count)
    write_prediction(script, run.job, "((x[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)")
    script.compare("inertia", "inertia", result["inertia"])
    script.compare("sizes", "np.bincount(labels)", np.bincount(result["labels"]))
    unscaled = "centroids" + (" * size + shift" if data.scale.method != "none" else "")
    script.compare("centroids", unscaled, result["centroids"])


def _obstacle(state: Clustering, x: Floats, count: int) -> str:
    """Why scikit-learn would not take the same path, if it would not."""
    from scipy.spatial.distance import cdist

    if not count:
        return "scikit-learn's KMeans cannot stop before the centroids' first move."
    for _ in range(count):
        nearest = np.sort(cdist(x, state.centroids), axis=1)
        if len(state.centroids) > 1 and np.any(nearest[:, 0] >= nearest[:, 1] * (1 - 1e-9)):
            return (
                "A point is equally near two centroids, and scikit-learn might give it to either."
            )
        state = iterate(state, x, 0.0)
        if state.trace and state.trace.jumps:
            return "A cluster runs empty, and scikit-learn's KMeans would refill it another way."
    return ""


def _write_points(script: Script, run: Run) -> None:
    """Define X: the points' coordinates, or the distances between them."""
    data = run.job.data
    if not isinstance(data, Placed):
        write_data(script, run)
        return
    script.add(
        "# The distance between every two points.\nNAMES = $names\nX = $distances",
        names=literal(data.given.names),
        distances=script.array("X", data.given.matrix),
    )


def hierarchical(script: Script, run: Run) -> None:
    from scipy.cluster.hierarchy import linkage

    state, settings, x = run.state, run.job.settings, run.job.data.x
    if len(x) < 2:
        raise InputError("One point has nothing to merge with, so there is no script to write.")
    given = isinstance(run.job.data, Placed)  # and so linked by SciPy itself
    if not given and (
        len(x) > MOST_CHECKED
        or not np.allclose(linkage(x, settings.linkage), state.merges, 1e-9, 0)
    ):
        script.warn(
            "Where two pairs of clusters are equally close, SciPy may merge them in another order "
            "than Chalkstep, and later merges can then differ."
        )
    _write_points(script, run)
    script.add(
        """
        from scipy.cluster.hierarchy import linkage
        # A row for each merge: two clusters, their distance, and how many points they hold.
        merges = linkage($points, "$linkage")[:$count]

        # The clusters at the cut, or as far as the merging has come.
        clusters = {point: [point] for point in range(len(X))}
        for new, (a, b, _, _) in enumerate(merges[:$cut], len(X)):
            clusters[new] = clusters.pop(a) + clusters.pop(b)
        sizes = [len(points) for points in sorted(clusters.values(), key=min)]
        """,
        points="X[np.triu_indices(len(X), 1)]" if given else "X",
        linkage=settings.linkage,
        count=state.step,
        cut=min(state.step, state.cut(settings.clusters)),
    )
    script.compare("latest distances", "merges[-5:, 2]", state.merges[: state.step][-5:, 2])
    script.compare("sizes", "np.array(sizes)", np.bincount(run.result["labels"]))


def dbscan(script: Script, run: Run) -> None:
    state = run.state
    run.warn_if_unfinished(script, "scikit-learn's DBSCAN cannot stop part-way")
    _write_points(script, run)
    script.add(
        """
        from sklearn.cluster import DBSCAN
        model = DBSCAN(eps=$eps, min_samples=$least, $how).fit(X)
        labels = model.labels_  # noise is -1
        """,
        how='metric="precomputed"' if isinstance(run.job.data, Placed) else 'algorithm="kd_tree"',
        eps=repr(state.eps),
        least=run.job.settings.min_points,
    )
    labels = state.labels
    script.compare("core points", "len(model.core_sample_indices_)", state.core.sum())
    script.compare("noise points", "np.sum(labels < 0)", np.sum(labels < 0))
    script.compare("sizes", "np.bincount(labels[labels >= 0])", np.bincount(labels[labels >= 0]))
