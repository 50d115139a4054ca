"""Each phase's arithmetic, read from the architecture view's tensors."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.algorithms.cnn.blocks import Passage, passage_of
from chalkstep.engine.algorithms.cnn.selection import CnnMoment
from chalkstep.engine.algorithms.cnn.training import design_of
from chalkstep.engine.algorithms.shared.deep.architecture.explain import (
    explain_gradient,
    explain_selection,
    explain_value,
    steepest,
)
from chalkstep.engine.algorithms.shared.deep.architecture.selection import PICK, Cell, chosen_cell
from chalkstep.engine.algorithms.shared.deep.training import ADAM_FORMULA, adam_line
from chalkstep.engine.base.arithmetic import counted, figure, num, total
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.base.explanation import Explanation, Worked


def explain(moment: CnnMoment) -> Explanation:
    if moment.selected(PICK):
        passage = passage_of(moment)
        if told := explain_selection(passage.flow, moment):
            return _with_field(told, moment, passage, chosen_cell(passage.flow, moment))
    if moment.name == "loss":
        return _loss(moment)
    if moment.name == "backward":
        return _backward(moment)
    passage = passage_of(moment)
    cell = _named_unit(moment, passage)
    if cell is None and moment.name == "update":
        return _update(moment)
    first = passage.sums[0]
    lead = "" if cell else "Each layer works on what the last gave. Here is one sum, in "
    cell = cell or Cell(first, False, int(passage.flow.shown(first).argmax()))
    told = _with_field(explain_value(passage.flow, cell), moment, passage, cell)
    return replace(told, sentence=lead + told.sentence)


def _named_unit(moment: CnnMoment, passage: Passage) -> Cell | None:
    """The sum that the setting `unit` names, if the layers still have it."""
    key, shapes = moment.job.settings.unit, design_of(moment.job).shapes[1:]
    if not (key and key[0] < len(shapes) and all(np.less(key[1:], shapes[key[0]]))):
        return None
    return Cell(passage.sums[key[0]], False, int(np.ravel_multi_index(key[1:], shapes[key[0]])))


def _with_field(
    told: Explanation, moment: CnnMoment, passage: Passage, cell: Cell | None
) -> Explanation:
    for index, nodes in enumerate(zip(passage.sums, passage.outputs, strict=True)):
        side = design_of(moment.job).reach(index)
        if side and cell and cell.node in nodes and not cell.gradient:
            field = f"Its receptive field is {side} × {side} pixels."
            return replace(told, sentence=f"{told.sentence} {field}")
    return told


def batch_chances(moment: CnnMoment) -> tuple[Floats, Ints]:
    """In the phases "loss" and "backward": each image's chances, and its true class."""
    _, chances, truth, _ = passage_of(moment).flow.blocks[-1].tensors
    return chances.values, truth.values.astype(np.int64)


def _loss(moment: CnnMoment) -> Explanation:
    flow = passage_of(moment).flow
    losses = flow.blocks[-1].output.values
    mean = total(losses, lambda i: num(losses[i])) / len(losses)
    altered = ", each shifted, turned and resized" if moment.job.settings.augment else ""
    first = f"The first one's got {figure(float(np.exp(-losses[0])))}."
    return Explanation(
        f"The batch has {counted(len(losses), 'image')}{altered}. Each costs more the less "
        f"probability its true class got. {first}",
        [r"L = \frac{1}{n} \sum (-\ln p_{\text{true}})"],
        [Worked("L", mean, float(losses.mean()))],
    )


def _backward(moment: CnnMoment) -> Explanation:
    """The steepest weight of the first layer that learns."""
    flow = passage_of(moment).flow
    first = next(node for node in flow.nodes if node.parameter and node in flow.gradients)
    return explain_gradient(flow, steepest(flow, first))


def _update(moment: CnnMoment) -> Explanation:
    state, classes = moment.state, moment.job.data.classes
    assert state.gradient is not None
    label = int(np.abs(state.gradient[-len(classes) :]).argmax())
    return Explanation(
        "Adam moves each weight w against its recent mean gradient m, scaled by the gradient's "
        f"usual size √v. Here w is the bias for “{classes[label]}”.",
        [ADAM_FORMULA],
        [
            adam_line("w", state, label - len(classes)),
            f"This batch's loss was {figure(state.loss)}.",
        ],
    )
