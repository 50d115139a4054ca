"""What a phase is about: a point, a layer, a unit in it, and one of that unit's parameters."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from chalkstep.engine.algorithms.network.problem import predictions
from chalkstep.engine.algorithms.network.settings import NetworkSettings
from chalkstep.engine.algorithms.network.training import NetworkState
from chalkstep.engine.algorithms.shared.dense.dense import Network
from chalkstep.engine.algorithms.shared.dense.passes import Probe, Recipe, activations, probe
from chalkstep.engine.algorithms.shared.descent.slice import Slice
from chalkstep.engine.algorithms.shared.descent.steps import DescentState
from chalkstep.engine.base.arithmetic import SUPERSCRIPTS, sub
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.phases import untraced
from chalkstep.engine.contract.records import Moment
from chalkstep.engine.data.viewpoint import Model

NetworkMoment = Moment[NetworkSettings, NetworkState]

PROBED_VALUES = 50_000  # a batch with more rows × units than this is not written out row by row


def phases_of(state: DescentState) -> tuple[str, ...]:
    if state.last is None:
        return untraced(state)
    layers = len(state.problem.network.activations)
    return (*["forward"] * layers, "loss", *["backward"] * layers, "update")


@dataclass(frozen=True, eq=False)
class Spot:
    """Layers count from the inputs, which are layer 0. Slot 0 is a bias, and slot i + 1 the weight
    from unit i of the layer before."""

    params: Floats  # as the pictures show them
    row: int
    layer: int
    unit: int
    slot: int
    passes: Probe  # of the batch if `whole`, and otherwise of the row alone
    at: int  # where the row is in `passes`
    whole: bool
    in_batch: bool

    def index(self, network: Network) -> int:
        """Where the parameter is in the flat vector."""
        each = network.shapes[self.layer - 1][1]
        return network.offsets[self.layer - 1] + self.unit * each + self.slot


@lru_cache(maxsize=1)  # every panel of a frame asks
def spot_of(moment: NetworkMoment) -> Spot:
    state, problem = moment.state, moment.state.problem
    network, last = problem.network, state.last
    if last is None:  # no batch is in training, so no unit is dropped
        before, recipe, epoch, batch = state.params, Recipe(), 0, np.arange(0)
    else:
        before, recipe, epoch, batch = last.before, problem.recipe, last.epoch, last.rows
    row = moment.point if moment.point is not None else int(batch[0]) if last else 0
    in_batch = bool(np.any(batch == row))
    whole = in_batch and len(batch) * network.first_units[-1] <= PROBED_VALUES
    rows = batch if whole else np.array([row])
    passes = probe(network, before, problem.examples, recipe, rows, epoch)
    # Unless one is selected, follow the point with the most to learn.
    at = int(np.argmax(passes.losses if moment.point is None else rows == row))
    row = int(rows[at])
    return Spot(
        state.params_in(moment.name), row, *_parameter(moment, row), passes, at, whole, in_batch
    )


def model_of(moment: NetworkMoment) -> Model:
    """The network as the pictures show it."""
    state, params = moment.state, moment.state.params_in(moment.name)
    return partial(predictions, state.problem, moment.job, state.features, params)


def layer_values(moment: NetworkMoment, x: Floats) -> list[Floats]:
    """For scaled rows of the data, each layer's values [unit, row] as the pictures show them."""
    state = moment.state
    return activations(state.problem.network, spot_of(moment).params, state.features(x))


def slice_of(moment: NetworkMoment) -> Slice:
    return Slice(moment.plane, moment.state.features)


def layers_across(moment: NetworkMoment, xy: Floats) -> list[Floats]:
    """The same at places on the canvas, but beginning with the first layer after the inputs."""
    return slice_of(moment).layers(moment.state.problem.network, spot_of(moment).params, xy)


def selection(moment: NetworkMoment) -> tuple[int, int, int] | None:
    """The layer, unit and slot of the selected weight, or of the selected unit's bias."""
    unit = moment.selected("unit")
    key = (*unit, 0) if unit else moment.selected("weight")
    if key is None:
        return None
    layer, number, slot = key
    sizes = moment.state.problem.network.sizes
    exists = 1 <= layer < len(sizes) and number < sizes[layer] and slot <= sizes[layer - 1]
    return (layer, number, slot) if exists else None


def _parameter(moment: NetworkMoment, row: int) -> tuple[int, int, int]:
    problem, chosen = moment.state.problem, selection(moment)
    depth = len(problem.network.activations)
    if moment.name == "forward":
        layer = moment.phase + 1
    elif moment.name == "backward":
        layer = 2 * depth + 1 - moment.phase
    elif moment.name == "loss":
        layer = depth
    elif chosen:
        return chosen
    else:
        layer = 1 if moment.name == "update" else depth
    if chosen and chosen[0] == layer:
        return chosen
    if chosen and chosen[0] == layer + 1 and chosen[2]:  # the unit that feeds the chosen weight
        return layer, chosen[2] - 1, 1
    own_class = layer == depth and moment.job.data.task == "classification"
    steady = moment.name == "update"  # it must not jump about while playing
    return layer, int(problem.examples.y[row].argmax()) if own_class and not steady else 0, 1


def unit_name(moment: NetworkMoment, layer: int, unit: int) -> str:
    """A unit in words, short enough for a sentence."""
    sizes = moment.state.problem.network.sizes
    if layer == 0:
        return brief(moment.state.features.names[unit])
    if layer < len(sizes) - 1:
        return f"unit {unit + 1} of layer {layer}"
    return "the output" if sizes[-1] == 1 else f"output {brief(output_names(moment)[unit])}"


def short_name(state: NetworkState, layer: int, unit: int) -> str:
    """A unit in a table or a sum: an input's own name, h₁ or h₁⁽²⁾, and o₁."""
    sizes = state.problem.network.sizes
    if layer == 0:
        return state.features.names[unit]
    if layer == len(sizes) - 1:
        return sub("o", unit + 1) if sizes[-1] > 1 else "o"
    return sub("h", unit + 1) + (
        f"⁽{str(layer).translate(SUPERSCRIPTS)}⁾" if len(sizes) > 3 else ""
    )


def output_names(moment: NetworkMoment) -> tuple[str, ...]:
    data = moment.job.data
    names = data.target_names if data.task == "regression" else data.classes
    return names[-moment.state.problem.network.sizes[-1] :]


def brief(name: str) -> str:
    return name if len(name) <= 18 else name[:17] + "…"
