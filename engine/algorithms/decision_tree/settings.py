"""The decision tree's settings."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from chalkstep.engine.algorithms.shared.settings import Keep, Patience, Share, threshold_ui
from chalkstep.engine.base.settings import Settings, Trials, Ui

DEEPEST = 200  # JSON nested much deeper than this cannot be read back


class TreeSettings(Settings):
    """How splits are scored, and when to stop."""

    trials: ClassVar = Trials(compared=("max_depth",), searched=("max_depth",))

    criterion: Annotated[
        Literal["entropy", "gini"],
        Ui(
            "Impurity",
            "How mixed a node is: the bits needed to name a point's class (entropy), or the "
            "chance that two points drawn from it differ (Gini).",
            names={"entropy": "Entropy", "gini": "Gini"},
        ),
    ] = "entropy"
    max_depth: Annotated[
        int,
        Field(ge=0, le=DEEPEST),
        Ui(
            "Greatest depth",
            "Prunes the tree to this many questions in a row. 0 lets it grow.",
            slider=(0, 12),
            names={0: "any"},
        ),
    ] = 0
    min_leaf: Annotated[
        int,
        Field(ge=1),
        Ui(
            "Smallest leaf", "Forbids a split that leaves fewer points in a branch.", slider=(1, 30)
        ),
    ] = 1
    threshold: Annotated[Share, threshold_ui("a leaf", "view")] = 0.5
    patience: Patience = 0
    keep: Keep = "best"
