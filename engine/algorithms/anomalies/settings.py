"""The settings of anomaly detection."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field

from chalkstep.engine.base.settings import Settings, Trials, Ui


class AnomalySettings(Settings):
    """Scores and the threshold are distances, in scaled units if the features are scaled."""

    trials: ClassVar = Trials(compared=("k",), per_feature=("components",))

    method: Annotated[
        Literal["neighbours", "centroid", "reconstruction"],
        Ui(
            "Score by distance to",
            "Its k-th nearest neighbour, the nearest k-means centroid, or where PCA rebuilds it.",
            names={
                "neighbours": "Neighbours",
                "centroid": "Nearest centroid",
                "reconstruction": "PCA reconstruction",
            },
        ),
    ] = "neighbours"
    k: Annotated[
        int,
        Field(ge=1, le=100),
        Ui(
            "Neighbours, k",
            "The score is the distance to the k-th nearest, so a few odd points cannot hide.",
            slider=(1, 20),
            when={"method": ("neighbours",)},
        ),
    ] = 5
    clusters: Annotated[
        int,
        Field(ge=1, le=32),
        Ui(
            "Clusters",
            "How many centroids k-means places.",
            slider=(1, 9),
            when={"method": ("centroid",)},
        ),
    ] = 3
    components: Annotated[
        int,
        Field(ge=1),
        Ui(
            "Components",
            "How many directions count as normal. At least one is always left out.",
            slider=(1, 20),
            when={"method": ("reconstruction",)},
        ),
    ] = 1
    threshold: Annotated[
        float,
        Field(ge=0, le=1e150),
        Ui(
            "Threshold",
            "A higher score makes an anomaly. 0 sets it 1.5 interquartile ranges above the upper "
            "quartile of the scores.",
            names={0: "auto"},
        ),
    ] = 0.0

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A threshold means nothing on another scale of scores."""
        if any(changes.get(key, old) != old for key, old in self if key in ("method", "scaling")):
            changes = {"threshold": 0.0, **changes}
        return super().changed(changes)
