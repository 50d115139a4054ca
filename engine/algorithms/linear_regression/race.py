"""The race: the other optimisers, trained alongside the chosen one on the same batches."""

from typing import get_args

from chalkstep.engine.algorithms.linear_regression.settings import LinearSettings
from chalkstep.engine.algorithms.shared.dense.passes import Optimizer
from chalkstep.engine.algorithms.shared.rivals import Changes

OPTIMIZERS: tuple[Optimizer, ...] = get_args(Optimizer)


def runners(settings: LinearSettings) -> list[Changes]:
    if not settings.race or settings.solver != "descent":
        return []
    others = (name for name in OPTIMIZERS if name != settings.optimizer)
    return [{"optimizer": name, "tolerance": 0.0, "race": False} for name in others]
