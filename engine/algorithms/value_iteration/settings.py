"""The settings of value iteration."""

from typing import Annotated

from pydantic import Field

from chalkstep.engine.algorithms.shared.grid_world.settings import WorldSettings
from chalkstep.engine.algorithms.shared.settings import tolerance_ui


class SweepSettings(WorldSettings):
    """The world, and when to stop."""

    tolerance: Annotated[
        float,
        Field(ge=0),
        tolerance_ui("Stops when a sweep changes no value by this much."),
    ] = 1e-6
