"""The settings of naive Bayes."""

from typing import Annotated, ClassVar

from pydantic import Field

from chalkstep.engine.algorithms.shared.bayes_rule.settings import (
    LOST,
    Divisor,
    Threshold,
    divisor_ui,
)
from chalkstep.engine.base.settings import Trials, Ui, Unscaled


class BayesSettings(Unscaled):
    """Each column is read alone and in its own units, so there is nothing to scale."""

    trials: ClassVar = Trials(
        compared=("smoothing",), searched=("smoothing",), values={"smoothing": (0.0, 1.0, 10.0)}
    )
    presets: ClassVar = {
        "Machine Learning (Mitchell)": {"smoothing": 0.0},
        "Data Mining (Witten and Frank)": {"smoothing": 0.0, "divisor": "n-1"},
    }

    smoothing: Annotated[
        float,
        Field(ge=0, le=1e6),
        Ui(
            "Smoothing, α",
            "Added to every count of a value or a word, so that none has a chance of 0. "
            "1 is Laplace’s rule. Numbers are not smoothed.",
            "live",
            slider=(0, 10),
            log=True,
            names={0: "off"},
        ),
    ] = 1.0
    divisor: Annotated[
        Divisor, divisor_ui("For a class’s variance: its number of values, or one less.")
    ] = "n"
    threshold: Threshold = 0.5

    @property
    def lost(self) -> int:
        return LOST[self.divisor]
