"""The autoencoder's arithmetic, read from its tensors."""

import numpy as np

from chalkstep.engine.algorithms.autoencoder.selection import subject_of
from chalkstep.engine.algorithms.autoencoder.training import (
    CodeMoment,
    hourglass_of,
    passed,
    rows_of,
)
from chalkstep.engine.algorithms.shared.deep.library import Singles
from chalkstep.engine.algorithms.shared.deep.modules import by_name
from chalkstep.engine.algorithms.shared.deep.training import ADAM_FORMULA, adam_line, shown_weights
from chalkstep.engine.base.arithmetic import (
    call,
    counted,
    dot,
    figure,
    num,
    squared_distance,
    sub,
    vector,
)
from chalkstep.engine.base.explanation import Explanation, Worked


def explain(moment: CodeMoment) -> Explanation:
    job, state, subject = moment.job, moment.state, subject_of(moment)
    shape, clean = hourglass_of(job), rows_of(job)[subject.row]
    name = f"{'image' if shape.pixels else 'point'} {job.data.ids[subject.row]}"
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
                [_last_layer(moment, subject.given, 0, 0), code],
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
                    _last_layer(moment, subject.code, 1, index),
                    f"It should be {figure(clean[index])}.",
                ],
            )
        case "update":
            assert state.gradient is not None
            return Explanation(
                f"Adam moves all {len(state.weights):,} weights to shrink the batch's error. Here "
                f"is the weight w with the steepest slope, and then the new error of {name}.",
                [ADAM_FORMULA],
                [adam_line("w", state, int(np.abs(state.gradient).argmax())), error],
            )
    return Explanation(
        f"The error of {name} is how far it comes out from where it began, after its {features} "
        f"have been squeezed into {size}.",
        [r"L = \frac{1}{n} \sum_i (\hat{x}_i - x_i)^2"],
        [error, f"The batch's mean is {figure(state.loss)}." if moment.name == "loss" else code],
    )


def _last_layer(moment: CodeMoment, x: Singles, half: int, unit: int) -> Worked:
    """One number of the code (half 0) or of the rebuilt row (1)."""
    shape, weights = hourglass_of(moment.job), shown_weights(moment)
    values, squashed = passed(moment.job, weights, x[None], half), bool(half and shape.pixels)
    *_, table, bias = (v for k, v in by_name(shape, weights).items() if k.startswith(str(half)))
    entering = values[-2 - squashed][0].astype(float)
    total = dot(table[unit].astype(float), entering, float(bias[unit]), show=2)
    name, value = sub("x̂" if half else "z", unit + 1), values[-1][0, unit]
    if abs(value) < np.finfo(np.float32).tiny:  # too small for single precision to work out
        return Worked(name, num(value), value)
    return Worked(name, call("σ", total) if squashed else total, value)
