"""How an exported script calls the textbook."""

import numpy as np

from chalkstep.engine.algorithms.shared.scripts.pipeline import write_prediction
from chalkstep.engine.algorithms.shared.scripts.rows import write_data
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script


def write_script(script: Script, run: Run) -> None:
    start, result = run.stretches(script, "tolerance")[0].state, run.result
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
