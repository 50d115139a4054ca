"""The settings of logistic regression."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Annotated, ClassVar, Literal

from chalkstep.engine.algorithms.shared.descent.settings import Multiclass, Threshold, UnitSettings
from chalkstep.engine.base.settings import Trials, Ui


class LogisticSettings(UnitSettings):
    """`threshold` matters with two classes, and `multiclass` with more."""

    trials: ClassVar = Trials(compared=("learning_rate", "degree"), searched=("degree",))

    threshold: Threshold = 0.5
    multiclass: Multiclass = "softmax"
    init: Annotated[
        Literal["zeros", "random"] | tuple[float, ...] | tuple[tuple[float, ...], ...],
        Ui(
            "Starting weights",
            "Zeros, random, or a list with the bias first; with many classes, a list of those.",
            folded=True,
            role="start",
        ),
    ] = "zeros"

    @classmethod
    @cache
    def declared(cls) -> Mapping[str, Ui]:
        return {
            key: replace(ui, folded=True) if key in ("batch_size", "optimizer") else ui
            for key, ui in super().declared().items()
        }
