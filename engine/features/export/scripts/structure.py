"""PCA, t-SNE and anomalies."""

import numpy as np

from chalkstep.engine.algorithms.pca.settings import lost_rows
from chalkstep.engine.algorithms.tsne.settings import CHECK_EVERY, EARLY
from chalkstep.engine.features.export.scripts.rows import write_data
from chalkstep.engine.features.export.scripts.run import Run
from chalkstep.engine.features.export.scripts.script import Script

SCORES = {
    "neighbours": """
        from sklearn.neighbors import NearestNeighbors
        # The score is the distance to the kth nearest of the other points.
        distances, _ = NearestNeighbors(n_neighbors=$count, algorithm="kd_tree").fit(X).kneighbors()
        scores = distances[:, -1]
        """,
    "centroid": """
        from scipy.spatial.distance import cdist
        # The score is the distance to the nearest of the centroids that k-means found.
        centroids = $centroids
        scores = cdist(X, centroids).min(axis=1)
        """,
    "reconstruction": """
        from sklearn.decomposition import PCA
        # The score is the distance from where the first components rebuild the point.
        kept = PCA(svd_solver="full").fit(X).components_[:$count]
        centred = X - X.mean(axis=0)
        scores = np.linalg.norm(centred - centred @ kept.T @ kept, axis=1)
        """,
}


def pca(script: Script, run: Run) -> None:
    result, spectrum, count = run.result, run.state.spectrum, run.state.step
    tied = np.any(np.diff(spectrum.shares[: count + 1]) > -1e-9)
    sizes = np.sort(np.abs(spectrum.directions[:count]), axis=1)
    # A component's largest entry is made positive, and two equally large ones leave that to luck.
    unsigned = np.any(np.diff(sizes[:, -2:]) < 1e-9)
    if tied or unsigned:
        script.warn(
            "Some directions have the same variance, so scikit-learn may choose other components."
            if tied
            else "A component and its opposite are equally good, so scikit-learn may flip a sign."
        )
    write_data(script, run)
    script.add(
        """
        from sklearn.decomposition import PCA
        model = PCA(n_components=$count, svd_solver="full").fit(X)
        scores = model.transform(X)
        """,
        count=count,
    )
    variances = "model.explained_variance_"
    if not lost_rows(run.job):
        script.add(
            """
            # scikit-learn divides by n - 1, and this run by n.
            variances = model.explained_variance_ * (len(X) - 1) / len(X)
            """
        )
        variances = "variances"
    script.compare("variances", variances, result["variances"])
    script.compare("shares", "model.explained_variance_ratio_", result["variance_ratio"])
    script.compare("components", "model.components_", result["components"])
    script.compare("scores of the first point", "scores[0]", run.state.scores[0, :count])


def t_sne(script: Script, run: Run) -> None:
    fewest, state = EARLY + CHECK_EVERY, run.state
    script.warn(
        "scikit-learn's TSNE sets its own learning rate, approximates the push between far "
        "points, and t-SNE magnifies the smallest difference. From the same start it draws a map "
        "with much the same groups and loss, but not the same numbers."
        + (
            f" It also needs {fewest} iterations, which is more than this run has had."
            if state.step < fewest
            else ""
        )
    )
    write_data(script, run)
    script.add(
        """
        from sklearn.manifold import TSNE
        start = np.random.default_rng($seed).normal(0, 0.01, (len(X), 2))
        model = TSNE(perplexity=$perplexity, early_exaggeration=$early, init=start, max_iter=$count)
        embedding = model.fit_transform($rows)
        """,
        seed=run.job.seed,
        perplexity=repr(state.alike.perplexity),
        early=repr(run.job.settings.exaggeration),
        count=max(state.step, fewest),
        rows="X" if run.job.data.x.shape[1] > 1 else "np.hstack([X, 0 * X])",
    )
    script.compare("loss", "model.kl_divergence_", run.result["loss"])


def anomalies(script: Script, run: Run) -> None:
    state, settings = run.state, run.job.settings
    ranking = state.ranking
    centroids = ranking.normal.centroids if settings.method == "centroid" else ()
    write_data(script, run)
    script.add(
        SCORES[settings.method],
        count=ranking.normal.count,
        centroids=script.array("centroids", centroids),
    )
    automatic = (
        "low, high = np.quantile(scores, [0.25, 0.75])\n"
        f"threshold = high + 1.5 * (high - low) + {ranking.noise:.2g}  # and a hair for rounding"
    )
    script.add(
        """
        $threshold
        judged = np.sort(scores)[::-1][:$count]  # from the highest score down
        """,
        threshold=f"threshold = {settings.threshold!r}" if settings.threshold else automatic,
        count=state.step,
    )
    script.compare("threshold", "threshold", state.threshold)
    script.compare("anomalies", "np.sum(judged > threshold)", sum(run.result["labels"]))
    script.compare("highest scores", "judged", ranking.scores[ranking.order[: state.step]])
