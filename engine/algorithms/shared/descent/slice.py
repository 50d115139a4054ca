"""A dense model across the canvas, at a cost that does not grow with the hidden features."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from chalkstep.engine.algorithms.shared.dense.dense import Network
from chalkstep.engine.algorithms.shared.dense.passes import activations, predict
from chalkstep.engine.algorithms.shared.descent.features import Features
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.data.plane import Plane


@dataclass(frozen=True, eq=False)
class Slice:
    """Runs a model at places on the canvas, where every hidden feature is held still.

    A first layer's sums then depend only on the two coordinates, so thousands of weights a unit
    fold into three.
    """

    plane: Plane
    features: Features

    @cached_property
    def folds(self) -> bool:
        """Powers of features and categories along an axis do not rise evenly across the canvas."""
        return self.features.unchanged and not self.plane.lookups and len(self.plane.origin) > 2

    @property
    def places(self) -> Plane:
        """For `regions` and `fitted_curve`, so that they hand their model places and not rows."""
        if self.plane.data.task == "regression" and not self.plane.sliced:
            return self.plane  # the fit is drawn at the rows themselves
        return replace(self.plane, origin=np.zeros(2), basis=np.eye(2), lookups=())

    def cost(self, network: Network) -> int:
        """The multiplications for one place."""
        return self._narrowed(network).parameter_count

    def inputs(self, xy: Floats, chosen: Ints) -> Floats:
        """Some of the model's inputs, as [input, place]."""
        if self.folds:
            return (self.plane.origin[chosen] + xy @ self.plane.basis[:, chosen]).T
        return self.features(self.plane.lift(xy)).T[chosen]

    def outputs(self, network: Network, params: Floats, xy: Floats) -> Floats:
        """As [place, output]."""
        return predict(*self._arguments(network, params, xy))

    def layers(self, network: Network, params: Floats, xy: Floats) -> list[Floats]:
        """The values [unit, place] of each layer after the inputs."""
        return activations(*self._arguments(network, params, xy))[1:]

    def _narrowed(self, network: Network) -> Network:
        return replace(network, sizes=(2, *network.sizes[1:])) if self.folds else network

    def _arguments(
        self, network: Network, params: Floats, xy: Floats
    ) -> tuple[Network, Floats, Floats]:
        if not self.folds:
            return network, params, self.features(self.plane.lift(xy))
        first, plane = network.layers(params)[0], self.plane
        biases, weights = first[:, 0], first[:, 1:]
        folded = np.column_stack([biases + weights @ plane.origin, weights @ plane.basis.T])
        return self._narrowed(network), np.append(folded, params[first.size :]), xy
