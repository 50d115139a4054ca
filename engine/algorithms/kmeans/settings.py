"""The settings of k-means."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from chalkstep.engine.algorithms.shared.lloyd import MOST_CENTROIDS
from chalkstep.engine.algorithms.shared.settings import Share, tolerance_ui
from chalkstep.engine.base.settings import Settings, Trials, Ui
from chalkstep.engine.contract.records import Job


class KMeansSettings(Settings):
    """Centroids given in `init` are in the user's units."""

    trials: ClassVar = Trials(compared=("k",))

    k: Annotated[
        int,
        Field(ge=1, le=MOST_CENTROIDS),
        Ui("Clusters, k", "How many centroids compete for the points.", slider=(1, 9)),
    ] = 3
    init: Annotated[
        Literal["k-means++", "random"] | tuple[tuple[float, ...], ...],
        Ui(
            "Start",
            "Both put the centroids on points; k-means++ favours points far from the centroids "
            "so far. You can also drag the centroids.",
            names={"k-means++": "k-means++", "random": "Random points"},
            role="start",
        ),
    ] = "k-means++"
    restarts: Annotated[
        int,
        Field(ge=1, le=1000),
        Ui(
            "Starts to try",
            "Runs this many starts, and shows the one that ends with the least inertia.",
            slider=(1, 30),
            when={"init": ("k-means++", "random")},
        ),
    ] = 1
    tolerance: Annotated[
        Share,
        tolerance_ui(
            "Stops when no centroid moves more than this share of the typical distance from a "
            "point to its centroid. 0 never stops.",
            (1e-9, 0.1),
        ),
    ] = 1e-9

    @model_validator(mode="before")
    @classmethod
    def _count_given_centroids(cls, values: dict[str, Any]) -> dict[str, Any]:
        init = values.get("init")
        return {"k": len(init)} | values if init and isinstance(init, list | tuple) else values

    @model_validator(mode="after")
    def _check_given_centroids(self) -> Self:
        if isinstance(self.init, tuple) and len(self.init) != self.k:
            raise ValueError(f"k is {self.k}, but the centroids in init number {len(self.init)}.")
        return self

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """Another k cannot keep centroids that were placed by hand."""
        if isinstance(self.init, tuple) and changes.get("k", self.k) != self.k:
            changes = {"init": "k-means++", **changes}
        return super().changed(changes)


KJob = Job[KMeansSettings]
