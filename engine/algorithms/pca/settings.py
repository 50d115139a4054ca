"""The settings of PCA."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from chalkstep.engine.base.settings import Formerly, Settings, Trials, Ui
from chalkstep.engine.contract.records import Job
from chalkstep.engine.data.encoding import spans


class PcaSettings(Settings):
    """The angle is only for looking: it changes no component."""

    trials: ClassVar = Trials(per_feature=("components",), untuned=("sign",))
    presets: ClassVar = {
        "ISLR, or R’s prcomp with scaling": {"divisor": "n-1", "scaling": "standard-n-1"},
        "Tutorial on PCA (Smith)": {
            "divisor": "n-1",
            "sign": "largest-negative",
            "scaling": "none",
        },
    }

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
            "For variances and covariances. Auto divides by n − 1, or by n if the features were "
            "standardised by n: the covariances are then the correlations.",
            convention=True,
            names={"n-1": "n − 1"},
        ),
        Formerly("n-1"),
    ] = "auto"
    sign: Annotated[
        Literal["largest-positive", "largest-negative", "first-positive"],
        Ui(
            "Eigenvectors’ sign",
            "An eigenvector's opposite is as good. This says which of its numbers sets the sign.",
            convention=True,
            names={
                "largest-positive": "largest is positive",
                "largest-negative": "largest is negative",
                "first-positive": "first is positive",
            },
        ),
        Formerly("largest-positive"),
    ] = "largest-positive"


def lost_rows(job: Job[PcaSettings]) -> int:
    """What is taken from the number of rows before dividing by it: NumPy's `ddof`."""
    if job.settings.divisor == "auto":
        return 0 if _lost_in_scaling(job) == 0 else 1
    return 0 if job.settings.divisor == "n" else 1


def correlates(job: Job[PcaSettings]) -> bool:
    """Whether the covariance matrix is the correlation matrix of the user's columns."""
    data = job.data
    coded = zip(data.encoders, spans(data.encoders), strict=True)
    spared = any(one.coding == "one-hot" and not data.scale.shift[at].any() for one, at in coded)
    return not spared and _lost_in_scaling(job) == lost_rows(job)


def _lost_in_scaling(job: Job[PcaSettings]) -> int | None:
    standardised = job.data.scale.method == "standard"
    return int(job.settings.scaling == "standard-n-1") if standardised else None
