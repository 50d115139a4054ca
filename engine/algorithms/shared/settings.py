"""Settings and remedies that several algorithms have, declared once."""

from typing import Annotated, Literal

from pydantic import Field

from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.settings import Effect, Formerly, Ui

STANDARDISE = Fix("Standardise the data", {"scaling": "standard"})
ANOTHER_START = Fix("Try another start", command="reseed")

Share = Annotated[float, Field(ge=0, le=1)]
AdamRate = Annotated[
    float,
    Field(gt=0, le=1000),
    Ui("Learning rate", "The size of Adam's steps.", "live", (0.0001, 0.1), log=True),
]

# An algorithm that trains declares `patience` and `keep`, and the timeline does the rest.
MOST_PATIENCE = 10**9
PATIENCE = Ui(
    "Early stopping",
    "Ends training after this many steps without a lower loss on the validation rows.",
    "view",
    slider=(0, 500),
    log=True,
    folded=True,
    names={0: "off"},
    role="patience",
)
Patience = Annotated[int, Field(ge=0), PATIENCE, Formerly(0)]
Keep = Annotated[
    Literal["best", "last"],
    Ui(
        "Step to keep",
        "Whether early stopping goes back to the lowest validation loss, or stays where it stops.",
        "view",
        folded=True,
        when={"patience": range(1, MOST_PATIENCE + 1)},
        role="keep",
    ),
    Formerly("best"),
]


def tolerance_ui(rule: str, slider: tuple[float, float] = (0, 0.1)) -> Ui:
    """When to stop. `rule` says what this algorithm compares with the tolerance."""
    names: dict[object, str] = {} if slider[0] else {0: "off"}  # if the slider reaches 0
    return Ui("Tolerance", rule, "live", slider, log=True, folded=True, names=names)


def threshold_ui(votes: str, effect: Effect) -> Ui:
    """For a model that answers by majority among some `votes`."""
    rule = f"With two classes, the second needs this share of {votes}. At 0.5 the majority wins."
    return Ui("Threshold", rule, effect, (0.0, 1.0), folded=True, classes="two", role="threshold")
