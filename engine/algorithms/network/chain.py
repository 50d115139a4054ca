"""One weight's gradient for one point: its chain-rule factors, and a check by nudging it."""

import math

import numpy as np

from chalkstep.engine.algorithms.network.selection import NetworkMoment, Spot
from chalkstep.engine.algorithms.shared.dense.passes import Recipe, probe
from chalkstep.engine.base.arithmetic import num
from chalkstep.engine.base.explanation import Worked

NUDGE = 0.001
THREE_FACTORS = (
    r"\frac{\partial \ell}{\partial w} = \frac{\partial \ell}{\partial a}"
    r" \, \frac{\partial a}{\partial z} \, \frac{\partial z}{\partial w}"
)
TWO_FACTORS = (
    r"\frac{\partial \ell}{\partial w} = \frac{\partial \ell}{\partial z}"
    r" \, \frac{\partial z}{\partial w}"
)
CHECK = r" \approx \frac{\ell(w + h) - \ell(w - h)}{2 h}"


def chain_rule(moment: NetworkMoment, spot: Spot) -> tuple[str, list[Worked | str]]:
    """The formula, then the factors multiplied and the same slope measured."""
    passes, layer, where = spot.passes, spot.layer, (spot.at, spot.unit)
    source = passes.a[layer - 1][spot.at, spot.slot - 1] if spot.slot else 1.0
    blame, delta = passes.blame[layer][where], passes.delta[layer][where]
    slope = passes.slope[layer][where] * passes.mask[layer][where]
    # A softmax's z moves every output, and a saturated sigmoid's slope has rounded to nothing.
    if math.isclose(blame * slope, delta, rel_tol=1e-10):
        formula, factors = THREE_FACTORS, num(blame) * slope
    else:
        formula, factors = TWO_FACTORS, num(delta)
    name = "w" if spot.slot else "b"
    product = Worked(f"∂ℓ/∂{name}", factors * source, delta * source)
    formula = (formula + CHECK).replace(" w}", f" {name}}}").replace("(w", f"({name}")
    return formula, [product, _nudged(moment, spot, product.value)]


def _nudged(moment: NetworkMoment, spot: Spot, expected: float) -> Worked:
    """Run the point through again with the weight a little higher, and a little lower."""
    state, problem, last = moment.state, moment.state.problem, moment.state.last
    recipe, epoch = (problem.recipe, last.epoch) if last else (Recipe(), 0)
    losses = []
    for nudge in (NUDGE, -NUDGE):
        params = np.array(last.before if last else state.params)
        params[spot.index(problem.network)] += nudge
        again = probe(
            problem.network, params, problem.examples, recipe, np.array([spot.row]), epoch
        )
        losses.append(float(again.losses[0]))
    slope = (losses[0] - losses[1]) / (2 * NUDGE)
    agrees = math.isclose(slope, expected, rel_tol=0.01, abs_tol=1e-9)
    remark = "✓" if agrees else "(the loss is not smooth enough here)"
    return Worked("by nudging", (num(losses[0]) - losses[1]) / (2 * NUDGE), slope, remark)
