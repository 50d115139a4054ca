"""The settings of linear regression."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Annotated, ClassVar, Literal

from chalkstep.engine.algorithms.shared.descent.settings import UnitSettings
from chalkstep.engine.base.settings import Settings, Trials, Ui
from chalkstep.engine.scene.solid import Tilt, Turn

ONLY_DESCENT = ("learning_rate", "batch_size", "optimizer", "tolerance", "init", "race")


class _Solver(Settings):
    """A base of its own, which puts this setting first."""

    solver: Annotated[
        Literal["descent", "exact", "grid"],
        Ui(
            "Solver",
            "Walk downhill, work the answer out from sums, or try every weight from −5 to 5.",
            names={"descent": "Gradient descent", "exact": "Least squares", "grid": "Grid search"},
        ),
    ] = "descent"


class LinearSettings(UnitSettings, _Solver):
    """The model's shape, and the way in which its weights are found."""

    trials: ClassVar = Trials(
        compared=("learning_rate", "degree"), searched=("degree",), untuned=("fit_classes", "race")
    )

    bias: Annotated[
        bool, Ui("Bias", "Without a bias, the fit passes through the origin.", folded=True)
    ] = True
    race: Annotated[
        bool,
        Ui("Race the optimisers", "Runs all four from the same start, side by side.", folded=True),
    ] = False
    init: Annotated[
        Literal["zeros", "random"] | tuple[float, ...],
        Ui(
            "Starting weights",
            "Zeros, random, or a list with the bias first. A click on the loss map sets them.",
            folded=True,
            role="start",
        ),
    ] = "zeros"
    fit_classes: Annotated[
        bool,
        Ui(
            "Fit classes as 0 and 1",
            "On data with two classes, predicts the class and not the last feature.",
            folded=True,
        ),
    ] = False
    turn: Turn = 35.0
    tilt: Tilt = 22.0

    @classmethod
    @cache
    def declared(cls) -> Mapping[str, Ui]:
        return {
            key: replace(ui, when={"solver": ("descent",)}) if key in ONLY_DESCENT else ui
            for key, ui in super().declared().items()
        }
