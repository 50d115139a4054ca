"""The perceptron and k nearest neighbours."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.algorithms.knn.training import neighbours
from chalkstep.engine.features.export.scripts.rows import (
    compare_scores,
    compare_weights,
    parts_of,
    winner,
    write_data,
)
from chalkstep.engine.features.export.scripts.run import Loop, Run
from chalkstep.engine.features.export.scripts.script import Script

TURN = """z = w @ x[row]
guess = 1 if z >= -ROUNDING * (abs(w) @ abs(x[row])) else -1
if guess != target[row]:
    change = rate * (guess - target[row]) * x[row]
    w = np.where(abs(w - change) > ROUNDING * abs(w), w - change, 0)
    updates += 1"""


def perceptron(script: Script, run: Run) -> None:
    script.warn(
        "scikit-learn's Perceptron follows another rule: it counts a sum of exactly 0 as a "
        "mistake for either class, and cannot stop within an epoch. So the rule is written out."
    )
    stops, job, result = run.stretches(script, "learning_rate"), run.job, run.result
    loop = Loop.over(run, stops, [stop.job.settings.learning_rate for stop in stops])
    start, order = stops[0].state, "range(len(x))"
    if job.settings.shuffle:
        order = f"np.random.default_rng([{job.seed}, 1, epoch]).permutation(len(x))"
    write_data(script, run)
    script.add(
        """
        x = np.column_stack([np.ones(len(X)), X])  # a first input of 1 carries the bias
        target = np.where(y == $positive, 1, -1)
        w = $weights
        rate, updates = $rate, $updates
        ROUNDING = 1e-14  # so that 0.6 - 0.4 - 0.2 counts as 0, as it does on paper

        $loop
        """,
        positive=start.positive,
        weights=script.array("weights", start.weights),
        rate=repr(loop.first_rate),
        updates=start.updates,
        loop=loop.source(TURN, "row", order),
    )
    script.compare("updates", "updates", result["updates"])
    if len(job.data.classes) == 2:
        script.add(
            """
            def predict(rows):
                z, terms = w[0] + rows @ w[1:], abs(w[0]) + abs(rows) @ abs(w[1:])
                return np.where(z >= -ROUNDING * terms, $yes, $no)
            """,
            yes=start.positive,
            no=1 - start.positive,
        )
        compare_scores(script, run)
    compare_weights(script, job.data.scale, "np.array([w])", result["weights"])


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
