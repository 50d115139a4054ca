"""The perceptron and k nearest neighbours."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.algorithms.knn.training import neighbours
from chalkstep.engine.algorithms.shared.scripts.rows import (
    compare_scores,
    parts_of,
    winner,
    write_data,
)
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script


def k_nn(script: Script, run: Run) -> None:
    data, settings = run.job.data, run.job.settings
    tested, k = run.state.rows[: run.state.step], min(settings.k, len(data) - 1)
    if _tied(run):
        script.warn(
            "Some queries have several points equally far in kth place. Chalkstep takes the "
            "earliest and scikit-learn any of them, so the scores can differ a little."
        )
    write_data(script, run)
    kind, answer = "KNeighborsRegressor", "model.predict(rows)"
    error = "np.sqrt(np.mean((guesses[tested] - y[tested]) ** 2))"
    if data.task == "classification":
        kind, answer = "KNeighborsClassifier", winner(run, "model.predict_proba(rows)")
        error = "np.mean(guesses[tested] != y[tested])"
    everyone = f"model.n_neighbors = {len(data)}  # a new row can hear from every point"
    script.add(
        """
        from sklearn.neighbors import $kind
        model = $kind(n_neighbors=$k, metric="$metric").fit(X, y)

        def predict(rows):
            return $answer

        # Given no rows, scikit-learn predicts each point from all the others.
        guesses = predict(None)
        tested = $tested
        error = $error
        $everyone
        """,
        kind=kind,
        k=k,
        metric=settings.distance,
        answer=answer,
        tested=script.array("tested", tested) if len(tested) < len(data) else "np.arange(len(X))",
        error=error,
        everyone=everyone * (k < settings.k),
    )
    script.compare("leave-one-out error", "error", run.result["leave_one_out_error"])
    compare_scores(script, run, trained=False)


def _tied(run: Run) -> bool:
    """Whether any query's kth nearest point is as near as the next."""
    job, k, tested = run.job, run.job.settings.k, run.state.rows[: run.state.step]
    wider = replace(job, settings=job.settings.model_copy(update={"k": k + 1}))
    queries = [(part.x, None) for ending, part in parts_of(run).items() if ending]
    found = (neighbours(wider, *query) for query in [(job.data.x[tested], tested), *queries])
    last = (each.distances[:, k - 1 :] for each in found)
    return any(d.shape[1] == 2 and np.any(d[:, 0] >= d[:, 1] * (1 - 1e-9)) for d in last)
