"""Rewriting a model's weights for other units, so that it stays the same function."""

from dataclasses import dataclass

import numpy as np

from chalkstep.engine.algorithms.shared.dense.dense import Network
from chalkstep.engine.base.arrays import Floats, frozen
from chalkstep.engine.data.scaling import Scale


def unscaled(columns: int) -> Scale:
    return Scale("none", np.zeros(columns), np.ones(columns))


@dataclass(frozen=True, eq=False)
class Units:
    """How a model's inputs and outputs relate to the user's numbers.

    Outputs are scaled only if their activation is the identity, and then all by the same size, so
    that the model's loss stays proportional to the user's.
    """

    inputs: Scale
    outputs: Scale

    @classmethod
    def users(cls, network: Network) -> "Units":
        return cls(unscaled(network.sizes[0]), unscaled(network.sizes[-1]))

    @property
    def scaled(self) -> bool:
        return self.inputs.method != "none" or self.outputs.method != "none"

    @property
    def loss_factor(self) -> float:
        """From the model's loss to the user's."""
        return float(self.outputs.size[0]) ** 2


def converted(network: Network, params: Floats, old: Units, new: Units) -> Floats:
    """The parameters that do in `new` units what these do in `old` ones."""
    params = np.array(params, np.float64)
    layers = network.layers(params)
    first, last = layers[0], layers[-1]
    first[:, 0] += first[:, 1:] @ ((new.inputs.shift - old.inputs.shift) / old.inputs.size)
    first[:, 1:] *= new.inputs.size / old.inputs.size
    last *= (old.outputs.size / new.outputs.size)[:, None]
    last[:, 0] += (old.outputs.shift - new.outputs.shift) / new.outputs.size
    return frozen(params)
