"""torch modules whose weights come from, and go to, one flat array."""

import math
import threading
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from chalkstep.engine.algorithms.shared.deep.library import Singles, load_torch
from chalkstep.engine.base.errors import Fix, InputError

if TYPE_CHECKING:
    from torch import nn

# A state holds up to seven numbers for each weight, so history has room for six such states.
MOST_WEIGHTS = 1_000_000
MOST_ACTIVATIONS = 50_000_000  # in one batch; with their gradients, about 600 MB

_building = threading.Lock()  # new modules draw their weights from torch's one generator


@dataclass(frozen=True)
class Blueprint(ABC):
    """The shape of a model. Subclasses are frozen dataclasses too, so that equal ones are alike."""

    @abstractmethod
    def build(self) -> "nn.Module":
        """A new module. It must keep nothing but its parameters, and draw no random numbers later.

        Dropout and noise come from the generator that `batch_loss` is given.
        """

    @abstractmethod
    def weight_count(self) -> int:
        """Worked out without building anything."""

    @abstractmethod
    def activation_count(self) -> int:
        """About how many numbers one row of a batch gives rise to."""

    def check_size(self, batch: int, *fixes: Fix) -> None:
        """Refuse a model that would not fit in memory with its history."""
        if self.weight_count() > MOST_WEIGHTS:
            raise InputError(
                f"This model would have {self.weight_count():,} weights, and there is memory to "
                f"train and rewind {MOST_WEIGHTS:,}. Make it smaller.",
                *fixes,
            )
        if batch * self.activation_count() > MOST_ACTIVATIONS:
            raise InputError(
                f"One batch would fill {batch * self.activation_count():,} activations, and there "
                f"is memory for {MOST_ACTIVATIONS:,}. Make the model or the batch smaller.",
                *fixes,
            )


class Bench:
    """A module whose parameters are all views of `flat`, in the order of `parameters()`."""

    def __init__(self, blueprint: Blueprint, seed: int = 0, after: Blueprint | None = None) -> None:
        load_torch()
        import torch

        with _building:
            torch.default_generator.manual_seed(seed)
            if after:
                after.build()
            self.module = blueprint.build()
        self.parameters = list(self.module.parameters())
        self.flat = torch.nn.utils.parameters_to_vector(self.parameters).detach()
        torch.nn.utils.vector_to_parameters(self.flat, self.parameters)
        self.weights: Singles = self.flat.numpy()


def first_weights(blueprint: Blueprint, seed: int, after: Blueprint | None = None) -> Singles:
    """The weights that the module gives itself, perhaps drawn `after` another's."""
    seed = int(np.random.SeedSequence(seed).generate_state(1)[0])
    return Bench(blueprint, seed, after).weights.copy()


def bench_with(blueprint: Blueprint, weights: Singles) -> Bench:
    """This thread's bench for the blueprint, holding these weights until it is next asked for."""
    bench = _bench(blueprint, threading.get_ident())
    bench.weights[:] = weights
    return bench


def module_with(blueprint: Blueprint, weights: Singles) -> "nn.Module":
    """The module to run at once, under `torch.no_grad()`. It is reused, so do not keep it.

    One that was first built under `torch.inference_mode()` could never be trained.
    """
    return bench_with(blueprint, weights).module


def by_name(blueprint: Blueprint, flat: Singles) -> dict[str, Singles]:
    """Flat weights, gradients or moments as views with the parameters' names and shapes."""
    views, start = {}, 0
    for name, shape in _shapes(blueprint):
        end = start + math.prod(shape)
        views[name], start = flat[start:end].reshape(shape), end
    return views


@lru_cache(maxsize=8)
def _bench(blueprint: Blueprint, thread: int) -> Bench:
    return Bench(blueprint)


@lru_cache(maxsize=32)
def _shapes(blueprint: Blueprint) -> tuple[tuple[str, tuple[int, ...]], ...]:
    module = _bench(blueprint, threading.get_ident()).module
    return tuple((name, tuple(each.shape)) for name, each in module.named_parameters())
