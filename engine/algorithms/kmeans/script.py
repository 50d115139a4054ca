"""How an exported script calls the textbook."""

import numpy as np

from chalkstep.engine.algorithms.shared.scripts.pipeline import write_prediction
from chalkstep.engine.algorithms.shared.scripts.rows import write_data
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script

MOST_CHECKED = 20_000  # points


def write_script(script: Script, run: Run) -> None:
    start, result = run.stretches(script, "tolerance")[0].state, run.result
    if _has_ties(run.job.data.x[:MOST_CHECKED], start.centroids):
        script.warn("A point is equally near two centroids, and rounding may give it to either.")
    write_data(script, run)
    script.add(
        """
        # Chalkstep's starting centroids. k_means_plus_plus would draw others.
        start = $start
        mu = k_means(X, start, iterations=$count)
        labels, D2 = assign(X, mu)
        """,
        start=script.array("start", start.centroids),
        count=run.state.step - start.step,
    )
    write_prediction(script, run.job, "assign(x, mu)[0]")
    script.compare("inertia", "D2.sum()", result["inertia"])
    script.compare("sizes", "np.bincount(labels)", np.bincount(result["labels"]))
    unscaled = "mu" if run.job.data.scale.method == "none" else "mu * size + shift"
    script.compare("centroids", unscaled, result["centroids"])


def _has_ties(x: Floats, centroids: Floats) -> bool:
    from scipy.spatial.distance import cdist

    two = np.sort(cdist(x, centroids), axis=1)[:, :2]
    return bool(np.any(np.diff(two) <= 1e-9 * two[:, 1:]))
