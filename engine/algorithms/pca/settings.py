"""The settings of PCA."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from chalkstep.engine.base.settings import Formerly, Settings, Trials, Ui
from chalkstep.engine.contract.records import Job


class PcaSettings(Settings):
    """The angle is only for looking: it changes no component."""

    trials: ClassVar = Trials(per_feature=("components",))

    components: Annotated[
        int,
        Field(ge=1),
        Ui("Components", "How many directions to keep.", slider=(1, 20)),
    ] = 2
    angle: Annotated[
        float,
        Field(ge=0, le=180),
        Ui(
            "Your axis, degrees",
            "An axis to turn by hand before the first step, in search of the most variance.",
            effect="view",
            slider=(0, 180),
        ),
    ] = 160.0
    divisor: Annotated[
        Literal["auto", "n-1", "n"],
        Ui(
            "Divide sums by",
            "For variances and covariances. Auto divides by n − 1, or by n if the features are "
            "standardised, as standardising did: the covariances are then the correlations.",
            folded=True,
            names={"n-1": "n − 1"},
        ),
        Formerly("n-1"),
    ] = "auto"


def lost_rows(job: Job[PcaSettings]) -> int:
    """What is taken from the number of rows before dividing by it: NumPy's `ddof`."""
    if job.settings.divisor == "auto":
        return 0 if job.data.scale.method == "standard" else 1
    return 0 if job.settings.divisor == "n" else 1


def correlates(job: Job[PcaSettings]) -> bool:
    """Whether the covariance matrix is the correlation matrix of the user's columns."""
    return job.data.scale.method == "standard" and not lost_rows(job)
