"""The perceptron's settings."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from chalkstep.engine.algorithms.shared.settings import Keep, Patience
from chalkstep.engine.base.settings import Settings, Trials, Ui


class PerceptronSettings(Settings):
    """The defaults are the textbook's: zero weights, and rows in their order."""

    trials: ClassVar = Trials(compared=("learning_rate",), untuned=("positive",))

    learning_rate: Annotated[
        float,
        Field(gt=0, le=1e15),
        Ui("Learning rate", "γ: how far a mistake moves the weights.", "live", (0.001, 10), True),
    ] = 0.5
    init: Annotated[
        Literal["zeros", "random"] | tuple[float, ...],
        Ui(
            "Starting weights",
            "Zeros, random, or a list of weights with the bias first.",
            role="start",
        ),
    ] = "zeros"
    shuffle: Annotated[
        bool, Ui("Shuffle", "Visit the points in a new random order in every epoch.", "live")
    ] = False
    positive: Annotated[
        int,
        Field(ge=0),
        Ui(
            "Class that is +1",
            "Its number among the sorted classes; all others are −1. "
            "Auto takes the last of two, or the first of many.",
            slider=(0, 9),
            folded=True,
            names={0: "auto"},
        ),
    ] = 0
    tolerance: Annotated[
        float,
        Field(ge=0, le=1),
        Ui(
            "Tolerance",
            "Stop after an epoch in which less than this share of the points were mistakes. "
            "0 never stops.",
            "live",
            (1e-9, 0.5),
            log=True,
            folded=True,
            names={0: "never stop"},
        ),
    ] = 1e-9
    patience: Patience = 0
    keep: Keep = "best"
