"""How an exported script calls the textbook."""

from chalkstep.engine.algorithms.shared.dense.passes import kernel_seed
from chalkstep.engine.algorithms.shared.scripts.descent import (
    optimisers_source,
    penalties,
    write_descent,
)
from chalkstep.engine.algorithms.shared.scripts.rows import (
    compare_scores,
    compare_weights,
    write_data,
)
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script, listed, literal


def write_script(script: Script, run: Run) -> None:
    stretches = run.stretches(script, "learning_rate", "tolerance")
    start, problem = stretches[0].state, run.state.problem
    shape, recipe, scale = problem.network, problem.recipe, problem.units.outputs
    write_data(script, run, run.state.features)
    answer = _write_targets(script, run)
    weights = (script.array(f"start{i}", w) for i, w in enumerate(shape.layers(start.params)))
    script.add("f = $f\nW = $weights", f=literal(shape.activations), weights=listed(weights))
    kind = f"kind={literal(shape.loss)}"
    call = f"W = train(W, f, X, Y, $turns, rate=$rate, {kind}"
    if not shape.bias:
        call += ", train_bias=False"
    if run.job.settings.delta_sign < 0:
        call += ", sign=-1"
    if recipe.dropout and len(shape.sizes) > 2:
        sizes = literal(shape.sizes)
        script.add(f"dropout = Dropout({recipe.dropout!r}, {sizes}, {kernel_seed(recipe)})")
        call += ", dropout=dropout"
    optimisers = optimisers_source(script, start, shape.layers)
    optimiser = listed(optimisers) if optimisers else ""
    write_descent(script, run, stretches, call, optimiser, "(epoch, rows)")
    factor = " * y_size**2" if scale.method != "none" else ""
    loss = f"loss(W, f, X, Y, {kind}{penalties(problem)}){factor}"
    script.compare("loss", loss, run.result["loss"])
    compare_scores(script, run, answer)
    if scale.method == "none" or run.job.settings.hidden:
        compare_weights(script, problem.units.inputs, "W[0].copy()", run.result["weights"][0])


def _write_targets(script: Script, run: Run) -> str:
    """Define Y. Gives source for the answers for `$rows`, as classes or in the user's units."""
    shape, scale = run.state.problem.network, run.state.problem.units.outputs
    outputs, said = shape.sizes[-1], "predict(W, f, $rows)"
    if run.job.data.task == "classification":
        script.add("Y = 1.0 * y[:, None]" if outputs == 1 else f"Y = np.eye({outputs})[y]")
        if outputs == 1 or (outputs == 2 and shape.activations[-1] == "softmax"):
            return f"({said}[:, -1] >= {run.job.settings.threshold!r})"
        return f"{said}.argmax(axis=1)"
    if scale.method == "none":
        script.add("Y = y")
        return said
    size = float(scale.size[0])
    shift = "y.mean(axis=0)" if shape.bias else "0"
    script.add(f"y_shift, y_size = {shift}, {size!r}\nY = (y - y_shift) / y_size")
    return f"({said} * y_size + y_shift)"
