"""The settings of DBSCAN."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from chalkstep.engine.base.settings import Settings, Trials, Ui

WIDEST = 1e150  # its square is still a number


class DbscanSettings(Settings):
    """What counts as dense."""

    trials: ClassVar = Trials(compared=("eps",), values={"eps": (0.15, 0.3, 0.6)})

    eps: Annotated[
        Annotated[float, Field(gt=0, le=WIDEST)] | Literal["auto"],
        Ui(
            "Radius ε",
            "Points this close are neighbours. Auto chooses it from the k-distance plot.",
            slider=(0.02, 2),
        ),
    ] = "auto"
    min_points: Annotated[
        int,
        Field(ge=1, le=1000),
        Ui(
            "Minimum points",
            "A core point has at least this many points in its circle, counting itself.",
            slider=(1, 30),
        ),
    ] = 5
