"""Settings and remedies that several algorithms have, declared once."""

from typing import Annotated

from pydantic import Field

from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.settings import Effect, Ui

STANDARDISE = Fix("Standardise the data", {"scaling": "standard"})
ANOTHER_START = Fix("Try another start", command="reseed")

Share = Annotated[float, Field(ge=0, le=1)]
AdamRate = Annotated[
    float,
    Field(gt=0, le=1000),
    Ui("Learning rate", "The size of Adam's steps.", "live", (0.0001, 0.1), log=True),
]


def tolerance_ui(rule: str, slider: tuple[float, float] = (0, 0.1)) -> Ui:
    """When to stop. `rule` says what this algorithm compares with the tolerance."""
    names: dict[object, str] = {} if slider[0] else {0: "off"}  # if the slider reaches 0
    return Ui("Tolerance", rule, "live", slider, log=True, folded=True, names=names)


def threshold_ui(votes: str, effect: Effect) -> Ui:
    """For a model that answers by majority among some `votes`."""
    rule = f"With two classes, the second needs this share of {votes}. At 0.5 the majority wins."
    return Ui("Threshold", rule, effect, (0.0, 1.0), folded=True, classes="two", role="threshold")
