"""Dense models as `nn.Sequential` and a training loop: the network, and both regressions."""

from collections.abc import Sequence

import numpy as np

from chalkstep.engine.algorithms.shared.dense.dense import Network
from chalkstep.engine.algorithms.shared.dense.passes import kernel_seed
from chalkstep.engine.algorithms.shared.descent.steps import DescentState, Problem
from chalkstep.engine.algorithms.shared.scripts.rows import (
    compare_scores,
    compare_weights,
    write_data,
)
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script, filled
from chalkstep.engine.features.export.scripts import dice, optimisers
from chalkstep.engine.features.export.scripts.run import Loop

MODULES = {
    "tanh": "nn.Tanh()",
    "sigmoid": "nn.Sigmoid()",
    "relu": "nn.ReLU()",
    "leaky-relu": "nn.LeakyReLU()",
    "threshold": "Step()",
    "softmax": "nn.Softmax(dim=1)",
}
STEP = '''
class Step(nn.Module):
    """0 below zero, and 1 from there on. Its slope is 0, so nothing before it learns."""

    def forward(self, z):
        return (z >= 0) + 0 * z
'''
FIRST_LAYER = "torch.column_stack([model[0].bias, model[0].weight]).detach().numpy()"
ONE_HOT = "np.eye({classes})[y]"
SECOND_CLASS = "1.0 * y[:, None]"


def network(script: Script, run: Run) -> None:
    state, data = run.state, run.job.data
    problem, threshold = state.problem, run.job.settings.threshold
    outputs, last = problem.network.sizes[-1], problem.network.activations[-1]
    write_data(script, run, state.features)
    answer, scale = "said.argmax(axis=1)", problem.units.outputs
    if data.task == "classification":
        target = SECOND_CLASS if outputs == 1 else ONE_HOT.format(classes=outputs)
        if outputs == 1 or (outputs == 2 and last == "softmax"):
            answer = f"said[:, -1] >= {threshold!r}"
    elif scale.method == "none":
        target, answer = "y", "said"
    else:
        script.add("y_shift, y_size = y.mean(axis=0), $size", size=repr(float(scale.size[0])))
        target, answer = "(y - y_shift) / y_size", "said * y_size + y_shift"
    train_one(script, run, target, answer)
    if scale.method == "none" or run.job.settings.hidden:
        compare_weights(script, problem.units.inputs, FIRST_LAYER, run.result["weights"][0])


def train_one(script: Script, run: Run, target: str, answer: str) -> None:
    """Train `model` on source for its targets. `answer` turns what it `said` into a prediction."""
    stops = run.stretches(script, "learning_rate")
    starts = [stop.state.models()[0] for stop in stops]
    rates = [start.problem.recipe.learning_rate for start in starts]
    loop = Loop.over(run, stops, rates, set_rate=optimisers.SET_RATE)
    problem = starts[0].problem
    write_helpers(script, [problem])
    script.add("x, target = torch.tensor(X), torch.tensor($target)", target=target)
    script.add("$training", training=training(script, starts[:1], loop))
    said = f"{outputs_source(problem.network)}.detach().numpy()"
    lines = f"return {said}" if answer == "said" else f"said = {said}\nreturn {answer}"
    script.add("def predict(rows):\n    $lines", lines=lines)
    factor = " * y_size**2" if problem.units.outputs.method != "none" else ""
    script.compare("loss", f"loss_on(x, target).item(){factor}", run.result["loss"])
    compare_scores(script, run)


def outputs_source(shape: Network) -> str:
    """Under cross-entropy, torch's loss applies the last activation, so the model has none."""
    squash = {"sigmoid": ".sigmoid()", "softmax": ".softmax(dim=1)"}
    last = squash[shape.activations[-1]] if shape.loss == "cross-entropy" else ""
    return f"model(torch.tensor(rows)){last}"


def write_helpers(script: Script, problems: Sequence[Problem]) -> None:
    script.add("import torch\nfrom torch import nn")
    seed, shuffles = kernel_seed(problems[0].recipe), any(map(_in_batches, problems))
    if shuffles or _drops(problems[0]):
        script.add(dice.SCRAMBLE)
    if shuffles:
        script.add(dice.SHUFFLE, seed=seed)
    if _drops(problems[0]):
        script.add(dice.DROPOUT, seed=seed)
    if "threshold" in problems[0].network.activations:
        script.add(STEP)


def training(script: Script, starts: Sequence[DescentState], loop: Loop, last: str = "") -> str:
    """Source that builds `model` and trains it on `x` and `target`.

    With several starts, all of one shape, `number` picks the one to train.
    """
    problem, many = starts[0].problem, len(starts) > 1
    shape, recipe = problem.network, problem.recipe

    def given(name: str, arrays: Sequence[Floats | int]) -> str:
        return script.array(name, np.array(arrays if many else arrays[0])) + (
            "[number]" if many else ""
        )

    memory, remembered = "", optimisers.MEMORIES[recipe.optimizer]
    if any(remembered) and any(start.learner.age for start in starts):
        flats = zip(*((s.learner.velocity, s.learner.squares) for s in starts), strict=True)
        arrays = {
            key: given(key, [_in_torch_order(shape, flat) for flat in each])
            for key, each in zip(remembered, flats, strict=True)
            if key
        }
        memory = optimisers.memory_source(arrays, given("age", [s.learner.age for s in starts]))
    weights = [_in_torch_order(shape, start.params) for start in starts]
    first = given("start", weights) if np.any(weights) else f"np.zeros({len(weights[0])})"
    batches, rows = "", "x, target"
    if any(_in_batches(start.problem) for start in starts):
        batches = f"shuffled(len(x), epoch).split({recipe.batch_size})"
    elif _drops(problem):
        batches = "[torch.arange(len(x))]"
    if batches:
        rows = "x[rows], target[rows]"
    return filled(
        """
        model = nn.Sequential(
            $layers
        ).double()
        $start
        $frozen

        def loss_on(x, target):
            $loss

        $optimizer
        $memory
        $loop
        $finish
        """,
        layers=",\n".join(_layers(problem)) + ",",
        start=optimisers.start_source(first),
        frozen=("model[0].bias.requires_grad = False  # the bias is off" if not shape.bias else ""),
        loss=_loss(problem),
        optimizer=optimisers.optimizer_source(recipe.optimizer, loop.first_rate),
        memory=memory,
        loop=loop.source(
            f"loss = loss_on({rows})\n{optimisers.UPDATE}", "rows", batches, last=last
        ),
        finish="model.eval()  # no more dropout" * _drops(problem),
    )


def _in_batches(problem: Problem) -> bool:
    return problem.recipe.batches(len(problem.examples)) > 1


def _drops(problem: Problem) -> bool:
    return problem.recipe.dropout > 0 and len(problem.network.sizes) > 2


def _in_torch_order(shape: Network, flat: Floats) -> Floats:
    return np.concatenate([np.append(layer[:, 1:], layer[:, 0]) for layer in shape.layers(flat)])


def _layers(problem: Problem) -> list[str]:
    shape, lines = problem.network, []
    for number, activation in enumerate(shape.activations, 1):
        hidden = number < len(shape.activations)
        modules = [f"nn.Linear({shape.sizes[number - 1]}, {shape.sizes[number]})"]
        if activation != "identity" and (hidden or shape.loss == "mse"):
            modules.append(MODULES[activation])
        if hidden and _drops(problem):
            units = range(*shape.first_units[number : number + 2])
            modules.append(f"Dropout({problem.recipe.dropout!r}, {units})")
        lines.append(", ".join(modules))
    return lines


def _loss(problem: Problem) -> str:
    shape, recipe = problem.network, problem.recipe
    outputs = shape.sizes[-1]
    if shape.loss == "mse":
        loss = "nn.MSELoss()(model(x), target)"
    elif shape.activations[-1] == "softmax":
        loss = "nn.CrossEntropyLoss()(model(x), target)"
    else:  # torch takes the mean over the outputs, where Chalkstep adds them up
        loss = "nn.BCEWithLogitsLoss()(model(x), target)" + (f" * {outputs}" if outputs > 1 else "")
    sizes = ((recipe.l1, "w.abs().sum()"), (recipe.l2, "(w**2).sum()"))
    if not (penalty := " + ".join(f"{factor!r} * {size}" for factor, size in sizes if factor)):
        return f"return {loss}"
    return (
        "weights = [layer.weight for layer in model if isinstance(layer, nn.Linear)]\n"
        f"penalty = sum({penalty} for w in weights)\n"
        f"return {loss} + penalty"
    )
