"""The settings of t-SNE."""

from typing import Annotated, ClassVar

from pydantic import Field

from chalkstep.engine.algorithms.shared.settings import Share, tolerance_ui
from chalkstep.engine.algorithms.tsne.similarities import Ties
from chalkstep.engine.base.settings import Formerly, Settings, Trials, Ui

EARLY = 250  # iterations with an exaggerated pull
CHECK_EVERY = 50


class TsneSettings(Settings):
    """The learning rate is not one: it follows from the number of points."""

    trials: ClassVar = Trials(values={"perplexity": (5, 15, 40)})

    perplexity: Annotated[
        float,
        Field(ge=1, le=200),
        Ui(
            "Perplexity",
            "Roughly how many neighbours each point tries to stay close to.",
            slider=(2, 100),
            log=True,
        ),
    ] = 30.0
    exaggeration: Annotated[
        float,
        Field(ge=1, le=100),
        Ui(
            "Early exaggeration",
            f"Multiplies the pull for the first {EARLY} iterations, so that groups gather first.",
            slider=(1, 30),
        ),
    ] = 12.0
    tolerance: Annotated[
        Share,
        tolerance_ui(
            f"Stops when {CHECK_EVERY} iterations change the loss by less than this share of its "
            "whole fall. 0 never stops.",
            (1e-5, 0.1),
        ),
    ] = 1e-3
    ties: Annotated[
        Ties,
        Formerly("any"),
        Ui(
            "Ties",
            "Which of equally near neighbours count: the first in the table, or any that the "
            "processor picks.",
            hidden=True,
        ),
    ] = "first"
