"""The arithmetic of one activation, and of a batch's loss, gradient and update."""

import numpy as np

from chalkstep.engine.algorithms.cnn.layers import Design
from chalkstep.engine.algorithms.cnn.selection import CnnMoment, Shown, Unit, last_batch, shown_at
from chalkstep.engine.algorithms.shared.deep.library import Singles
from chalkstep.engine.algorithms.shared.deep.modules import module_with
from chalkstep.engine.algorithms.shared.deep.training import ADAM_FORMULA, adam_line
from chalkstep.engine.base.arithmetic import call, counted, figure, num, total
from chalkstep.engine.base.explanation import Explanation, Worked


def explain(moment: CnnMoment) -> Explanation:
    shown = shown_at(moment)
    if moment.name == "loss":
        return _loss(moment, shown)
    if moment.name == "backward":
        return _backward(moment, shown)
    if shown.unit is None:
        return _update(moment, shown)
    if shown.design.layers[shown.unit.layer].kind == "pool":
        return _pooled(shown, shown.unit)
    return _summed(moment, shown, shown.unit)


def _field(shown: Shown, unit: Unit) -> str:
    top, left, bottom, right = shown.window(unit, 0)
    return f"Its receptive field is {bottom - top} × {right - left} pixels."


def _pooled(shown: Shown, unit: Unit) -> Explanation:
    window = shown.inputs(unit)[0]
    return Explanation(
        f"Pooling keeps the largest of a {len(window)} × {len(window)} window of map "
        f"{unit.map + 1}, so a small shift changes little. {_field(shown, unit)}",
        [r"a = \max_{i,j}\, x_{ij}"],
        [Worked("a", call("max", *window.ravel()), shown.maps[unit.layer + 1][unit[1:]])],
    )


def _summed(moment: CnnMoment, shown: Shown, unit: Unit) -> Explanation:
    layer, (weights, biases) = shown.design.layers[unit.layer], shown.parameters(unit.layer)
    window, value = shown.inputs(unit), shown.maps[unit.layer + 1][unit[1:]]
    w, x = weights[unit.map].ravel().astype(float), window.ravel().astype(float)
    order = np.argsort(-np.abs(w * x), kind="stable")  # the largest products are written out
    products = total((w * x)[order], lambda i: num(w[order[i]]) * x[order[i]], show=2)
    weighted = products + num(biases[unit.map], "bias")
    if layer.kind == "output":
        scores = shown.maps[-1].ravel().astype(float)
        # Taking the top score from all of them changes nothing, and keeps exp from overflowing.
        shifted = call("exp", num(value) - scores.max())
        share = shifted / num(np.exp(scores - scores.max()).sum(), "all classes")
        return Explanation(
            f"The score for “{moment.job.data.classes[unit.map]}” weighs all {len(x):,} numbers of "
            "the layer before. Softmax turns the scores into probabilities.",
            [r"z = \sum w\,x + b \qquad p = e^{z - z_{\max}} / \sum_k e^{z_k - z_{\max}}"],
            [Worked("z", weighted, value), Worked("p", share, shown.chances[unit.map])],
        )
    if layer.kind == "conv":
        depth = f" in {len(window)} maps" if len(window) > 1 else ""
        sentence = (
            f"Filter {unit.map + 1} weighs the {layer.size} × {layer.size} window{depth} round row "
            f"{unit.row + 1}, column {unit.column + 1}, and ReLU drops a negative sum. "
            + _field(shown, unit)
        )
    else:
        sentence = f"Dense unit {unit.map + 1} has its own weight for each of {len(x):,} numbers."
    activation = Worked("a", call("max", 0, weighted), value)
    return Explanation(sentence, [r"a = \max(0,\ \sum w\,x + b)"], [activation])


def _batch_scores(moment: CnnMoment, shown: Shown) -> tuple[Singles, Singles, list[str]]:
    """The last batch's log-probabilities and one-hot classes, and what dropout did to it."""
    import torch

    batch, design = last_batch(moment), shown.design
    with torch.no_grad():
        scores = design.forward(module_with(design, shown.weights), batch.images, batch.keep)[-1]
    truths = np.eye(design.classes, dtype=np.float32)[batch.labels.numpy()]
    remarks = []
    if batch.keep is not None:
        silenced, inputs = int((batch.keep[0] == 0).sum()), batch.keep.shape[1]
        remarks = [f"Dropout silenced {silenced:,} of {inputs:,} inputs for the first image."]
    return scores.log_softmax(dim=1).numpy(), truths, remarks


def _loss(moment: CnnMoment, shown: Shown) -> Explanation:
    logs, truths, remarks = _batch_scores(moment, shown)
    losses = -logs[truths == 1].astype(float)
    mean = total(losses, lambda i: num(losses[i])) / len(losses)
    single: float = np.array([moment.state.loss], dtype=np.float32)[0]  # as torch had it
    altered = ", each shifted, turned and resized" if moment.job.settings.augment else ""
    first = f"The first one's got {figure(float(np.exp(-losses[0])))}."
    return Explanation(
        f"The batch has {counted(len(losses), 'image')}{altered}. Each costs more the less "
        f"probability its true class got. {first}",
        [r"L = \frac{1}{n} \sum (-\ln p_{\text{true}})"],
        [Worked("L", mean, single), *remarks],
    )


def _watched(design: Design, gradient: Singles) -> tuple[int, int]:
    """The class whose output bias has the steepest gradient, and that bias's flat index."""
    end = sum(design.counts)
    label = int(np.abs(gradient[end - design.classes : end]).argmax())
    return label, end - design.classes + label


def _backward(moment: CnnMoment, shown: Shown) -> Explanation:
    gradient = moment.state.gradient
    assert gradient is not None
    logs, truths, _ = _batch_scores(moment, shown)
    label, index = _watched(shown.design, gradient)
    chances, wanted = np.exp(logs[:, label].astype(float)), truths[:, label]
    errors = num(chances.sum(), "Σ p") - num(wanted.sum(), "Σ y")
    return Explanation(
        f"The error flows back to all {sum(shown.design.counts):,} weights. A filter adds it up "
        "over every place where it was used. Here is the gradient of the bias for "
        f"“{moment.job.data.classes[label]}”.",
        [r"\frac{\partial L}{\partial b} = \frac{1}{n} \sum (p - y)"],
        [Worked("∂L/∂b", errors / len(chances), gradient[index])],
    )


def _update(moment: CnnMoment, shown: Shown) -> Explanation:
    state = moment.state
    assert state.gradient is not None
    label, index = _watched(shown.design, state.gradient)
    return Explanation(
        "Adam moves each weight w against its recent mean gradient m, scaled by the gradient's "
        f"usual size √v. Here w is the bias for “{moment.job.data.classes[label]}”.",
        [ADAM_FORMULA],
        [adam_line("w", state, index), f"This batch's loss was {figure(state.loss)}."],
    )
