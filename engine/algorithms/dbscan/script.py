"""How an exported script calls the textbook."""

import numpy as np

from chalkstep.engine.algorithms.shared.given_distances import write_distances
from chalkstep.engine.algorithms.shared.scripts.rows import write_data
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script
from chalkstep.engine.data.distances import Placed

MOST_POINTS = 5000  # the textbook measures every pair


def write_script(script: Script, run: Run) -> None:
    state, data = run.state, run.job.data
    run.warn_if_unfinished(script, "This script visits every point")
    circle = "within(X, i, eps)"
    if isinstance(data, Placed):
        write_distances(script, data)
        circle = "np.flatnonzero(D[i] <= eps)"
    else:
        write_data(script, run)
        if len(data) > MOST_POINTS:
            script.warn(
                f"With {len(data):,} points, SciPy's k-d tree finds the neighbours in place of "
                "within. A million points take minutes, or hours if the circles hold thousands or "
                "there are many features."
            )
            script.add("from scipy.spatial import KDTree\ntree = KDTree(X)")
            circle = "np.array(tree.query_ball_point(X[i], eps))"
    script.add(
        """
        eps, min_points = $eps, $least
        labels, core = dbscan($count, lambda i: $circle, min_points)
        """,
        eps=repr(state.eps),
        least=run.job.settings.min_points,
        count=len(data),
        circle=circle,
    )
    labels = state.labels
    script.compare("core points", "core.sum()", state.core.sum())
    script.compare("noise points", "np.sum(labels < 0)", np.sum(labels < 0))
    script.compare("sizes", "np.bincount(labels[labels >= 0])", np.bincount(labels[labels >= 0]))
