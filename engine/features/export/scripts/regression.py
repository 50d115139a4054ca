"""Linear and logistic regression."""

import numpy as np

from chalkstep.engine.algorithms.linear_regression.grid import VALUES, free_weights
from chalkstep.engine.algorithms.shared.scripts.rows import (
    compare_scores,
    compare_weights,
    write_data,
)
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script, literal
from chalkstep.engine.features.export.scripts import dense
from chalkstep.engine.features.export.scripts.run import Loop

WELL_CONDITIONED = 1e5  # beyond this, LinearRegression may drop a direction that counts


def linear(script: Script, run: Run) -> None:
    state, solver, result = run.state, run.job.settings.solver, run.result
    write_data(script, run, state.features)
    classifying = run.job.data.task == "classification"
    target, answer = (dense.SECOND_CLASS, "said[:, 0] > 0.5") if classifying else ("y", "said")
    if solver == "descent":
        dense.train_one(script, run, target, answer)
        compare_weights(script, state.features.scale, dense.FIRST_LAYER, result["weights"])
        return
    recipe = state.problem.recipe
    sizes = ((recipe.l1, "np.abs(w[1:]).sum()"), (recipe.l2, "(w[1:] ** 2).sum()"))
    script.add(
        """
        target = $target

        def loss_of(w):
            return np.mean((w[0] + X @ w[1:] - target[:, 0]) ** 2)$penalty
        """,
        target=target,
        penalty="".join(f" + {factor!r} * {size}" for factor, size in sizes if factor),
    )
    (_least_squares if solver == "exact" else _grid_search)(script, run)
    script.add(
        """
        def predict(rows):
            said = w[0] + rows @ w[1:, None]
            return $answer
        """,
        answer=answer,
    )
    script.compare("loss", "loss_of(w)", result["loss"])
    compare_scores(script, run)
    compare_weights(script, state.features.scale, "np.array([w])", result["weights"])


def _least_squares(script: Script, run: Run) -> None:
    problem = run.state.problem
    x, bias, l2 = problem.examples.x, problem.network.bias, problem.recipe.l2
    centred = x - bias * x.mean(axis=0)
    ambiguous = not l2 and np.linalg.matrix_rank(centred) < x.shape[1]
    if ambiguous:
        script.warn(
            "Some inputs follow from the others, so many sets of weights fit equally well. "
            "scikit-learn may choose another than Chalkstep, with the same loss."
        )
    kind, options = "LinearRegression", []
    if l2 or not (ambiguous or np.linalg.cond(centred) < WELL_CONDITIONED):
        kind, options = "Ridge", [f"alpha={l2!r} * len(X)", 'solver="svd"']
    script.add(
        """
        from sklearn.linear_model import $kind
        model = $kind($options).fit(X, target[:, 0])
        w = np.append(model.intercept_, model.coef_)
        """,
        kind=kind,
        options=", ".join(options + (["fit_intercept=False"] if not bias else [])),
    )


def _grid_search(script: Script, run: Run) -> None:
    problem = run.state.problem
    scaled = "np.append(w[0] + w[1:] @ shift, w[1:] * size)"
    script.add(
        """
        import itertools
        # The tries so far, in the data's own units. The first weight changes fastest.
        grid = itertools.product(np.linspace($low, $high, $values), repeat=$free)
        tries = [np.array($weights) for w in itertools.islice(grid, $count)]
        $scaling
        w = min(tries, key=loss_of)
        """,
        low=VALUES[0],
        high=VALUES[-1],
        values=len(VALUES),
        free=free_weights(problem),
        weights="w[::-1]" if problem.network.bias else "[0, *w[::-1]]",
        count=max(run.state.step, 1),
        scaling=f"tries = [{scaled} for w in tries]" if problem.units.scaled else "",
    )


def logistic(script: Script, run: Run) -> None:
    state, weights = run.state, dense.FIRST_LAYER
    write_data(script, run, state.features)
    if state.scheme == "number":
        script.add("low, span = y.min(), np.ptp(y) or 1.0  # to squeeze the target into 0...1")
        dense.train_one(script, run, "(y - low) / span", "low + span * said")
    elif state.scheme == "two":
        answer = f"said[:, 0] >= {run.job.settings.threshold!r}"
        dense.train_one(script, run, dense.SECOND_CLASS, answer)
    elif state.scheme == "softmax":
        target = dense.ONE_HOT.format(classes=len(run.job.data.classes))
        dense.train_one(script, run, target, "said.argmax(axis=1)")
    else:
        _several_models(script, run)
        weights = f"np.vstack([\n    {weights}\n    for model in models\n])"
    compare_weights(script, state.features.scale, weights, run.result["weights"])


def _several_models(script: Script, run: Run) -> None:
    start, classes = run.stretches(script)[0].state, len(run.job.data.classes)
    problem = start.members[0].problem
    dense.write_helpers(script, [member.problem for member in start.members])
    if start.scheme == "one-vs-all":
        header = f"number in range({classes})"
        x, target = "X", "y[:, None] == number"
        answer = "return said.argmax(axis=1)"
    else:
        script.add(
            "import itertools\npairs = list(itertools.combinations(range($n), 2))", n=classes
        )
        header = "number, pair in enumerate(pairs)"
        x, target = "X[np.isin(y, pair)]", "y[np.isin(y, pair), None] == pair[1]"
        answer = (
            f"first, second = np.eye({classes})[np.transpose(pairs)]\n"
            "votes = (said >= 0.5) @ second + (said < 0.5) @ first\n"
            "support = said @ second + (1 - said) @ first  # only breaks ties\n"
            f"return (votes + support / {2 * (classes - 1)}).argmax(axis=1)"
        )
    loop = Loop({(start.step, 0): problem.recipe.learning_rate}, (run.state.step, 0))
    script.add(
        """
        # The models of $scheme. One that has converged stops before the others.
        models, losses, epochs = [], [], $epochs
        for $header:
            x = torch.tensor($x)
            target = torch.tensor($target).double()
            $training
            models.append(model)
            losses.append(loss_on(x, target).item())

        def predict(rows):
            chances = [$outputs for model in models]
            said = torch.hstack(chances).detach().numpy()
            $answer
        """,
        scheme=start.scheme,
        epochs=literal([member.step for member in run.state.members]),
        header=header,
        x=x,
        target=target,
        training=dense.training(script, start.members, loop, "epochs[number]"),
        outputs=dense.outputs_source(problem.network),
        answer=answer,
    )
    script.compare("loss", "np.mean(losses)", run.result["loss"])
    compare_scores(script, run)
