"""The autoencoder's arithmetic, read from its tensors."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.algorithms.autoencoder.blocks import flow_of
from chalkstep.engine.algorithms.autoencoder.selection import subject_of
from chalkstep.engine.algorithms.autoencoder.training import CodeMoment, hourglass_of, rows_of
from chalkstep.engine.algorithms.shared.deep.architecture.explain import (
    explain_gradient,
    explain_selection,
    explain_value,
    steepest,
)
from chalkstep.engine.algorithms.shared.deep.architecture.flow import Flow
from chalkstep.engine.algorithms.shared.deep.architecture.selection import PICK, Cell
from chalkstep.engine.algorithms.shared.deep.training import ADAM_FORMULA, adam_line
from chalkstep.engine.base.arithmetic import counted, figure, num, squared_distance, sub, vector
from chalkstep.engine.base.explanation import Explanation, Worked


def explain(moment: CodeMoment) -> Explanation:
    if moment.selected(PICK) and (chosen := explain_selection(flow_of(moment), moment)):
        return chosen
    job, state, subject = moment.job, moment.state, subject_of(moment)
    shape, clean = hourglass_of(job), rows_of(job)[subject.row]
    name = subject.name
    features, size = counted(len(clean), "number"), counted(len(subject.code), "number")
    # The middle of an image says more than its blank corner.
    index = int(clean.argmax()) if shape.pixels else 0
    squares = squared_distance(subject.rebuilt.astype(float), clean.astype(float))
    error = Worked("error", squares / len(clean), np.square(subject.rebuilt - clean).mean())
    code = f"z = {vector(subject.code.tolist())}"
    match moment.name:
        case "noise":
            added = num(float(subject.given[index]) - float(clean[index]), "noise")
            return Explanation(
                f"Random noise is added to {name}, but the clean one must still come out.",
                [r"\tilde{x} = x + \sigma\,\varepsilon"],
                [Worked(sub("x", index + 1), num(clean[index]) + added, subject.given[index])],
            )
        case "encode":
            how = "with pixels from 0 to 1" if shape.pixels else "centred and rescaled"
            return Explanation(
                f"The encoder squeezes the {features} of {name}, {how}, into a code of {size}. "
                "Its last layer is a weighted sum.",
                [r"z = b + \sum_j w_j h_j"],
                [*_last_layer(flow_of(moment), "encode", sub("z", 1), 0), code],
            )
        case "decode":
            return Explanation(
                f"From the code alone, the decoder rebuilds the {features} of {name}.",
                [
                    r"\hat{x} = \sigma(b + w \cdot h)"
                    if shape.pixels
                    else r"\hat{x} = b + w \cdot h"
                ],
                [
                    *_last_layer(flow_of(moment), "decode", sub("x̂", index + 1), index),
                    f"It should be {figure(clean[index])}.",
                ],
            )
        case "backward":
            return _backward(flow_of(moment))
        case "update":
            assert state.gradient is not None
            return Explanation(
                f"Adam moves all {len(state.weights):,} weights to shrink the batch's error. Here "
                f"is the weight w with the steepest slope, and then the new error of {name}.",
                [ADAM_FORMULA],
                [adam_line("w", state, int(np.abs(state.gradient).argmax())), error],
            )
    return Explanation(
        f"The loss of {name} is its error: how far off it comes out after its {features} "
        f"have been squeezed into {size}.",
        [r"L = \frac{1}{n} \sum_i (\hat{x}_i - x_i)^2"],
        [error, f"The batch's mean is {figure(state.loss)}." if moment.name == "loss" else code],
    )


def _backward(flow: Flow) -> Explanation:
    """The steepest weight of the first layer, which the gradient has furthest to go to."""
    first = next(node for node in flow.nodes if node.parameter)
    example = explain_gradient(flow, steepest(flow, first))
    start = "The error's gradient goes back through the decoder, the code and the encoder."
    return replace(example, sentence=f"{start} {example.sentence}")


def _last_layer(flow: Flow, phase: str, name: str, unit: int) -> list[Worked | str]:
    """One number of the code or of the rebuilt row, from the last dense layer on."""
    blocks = [block for block in flow.blocks if block.phase == phase]
    names = [name] if blocks[-1].weight_count else ["sum", name]
    lines: list[Worked | str] = []
    for block, label in zip(blocks[-len(names) :], names, strict=True):
        line = explain_value(flow, Cell(block.output, False, unit)).lines[-1]
        assert isinstance(line, Worked)
        lines.append(replace(line, name=label))
    return lines
