"""The settings of Q-learning."""

from typing import Annotated, ClassVar

from pydantic import Field

from chalkstep.engine.algorithms.shared.grid_world.settings import WorldSettings
from chalkstep.engine.algorithms.shared.settings import Share, tolerance_ui
from chalkstep.engine.base.settings import Trials, Ui

PATIENCE = 40  # tries of an action before its rate begins to fall


class QSettings(WorldSettings):
    """The world, and how the agent explores it and learns."""

    trials: ClassVar = Trials(
        compared=("learning_rate", "discount"), values=WorldSettings.trials.values
    )

    epsilon: Annotated[
        Share,
        Ui("Exploration ε", "The chance of a random action instead of the best.", "live", (0, 1)),
    ] = 0.2
    learning_rate: Annotated[
        float,
        Field(gt=0, le=1),
        Ui("Learning rate α", "How far a Q-value moves towards its target.", "live", (0.01, 1)),
    ] = 0.5
    decay: Annotated[
        bool,
        Ui(
            "Let the rate fall",
            f"After {PATIENCE} tries of an action its rate falls as 1/tries, so luck averages out.",
            "live",
            folded=True,
        ),
    ] = True
    max_moves: Annotated[
        int,
        Field(ge=1, le=2000),
        Ui("Longest episode", "An episode stops after this many moves.", "live", (10, 500),
           folded=True),
    ] = 200  # fmt: skip
    tolerance: Annotated[
        float,
        Field(ge=0),
        tolerance_ui(
            "Stops when every value along the best route is this close to the exact answer."
        ),
    ] = 0.0
