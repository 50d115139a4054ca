"""The recommender's settings."""

from dataclasses import replace
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from chalkstep.engine.algorithms.shared.settings import PATIENCE, Keep, Patience
from chalkstep.engine.base.settings import Formerly, Trials, Ui, Unscaled

NEAR, FACTORS = {"method": ("users", "items")}, {"method": ("factors",)}
MOST_EPOCHS = 5000


class RecommenderSettings(Unscaled):
    """Each method has its own."""

    trials: ClassVar = Trials(
        compared=("method", "neighbours", "factors", "l2"), searched=("neighbours", "l2")
    )
    presets: ClassVar = {
        "Jannach et al.": {"similarity": "pearson"},
        "Zafarani, Abbasi and Liu": {"similarity": "cosine"},
    }

    method: Annotated[
        Literal["users", "items", "factors"],
        Ui(
            "Fill gaps by",
            "Ask users with like tastes, go by items that are rated alike, or learn hidden tastes.",
            names={"users": "similar users", "items": "similar items", "factors": "learnt factors"},
        ),
    ] = "users"
    neighbours: Annotated[
        int,
        Field(ge=1, le=1000),
        Ui("Neighbours", "How many of the most similar have a say.", "live", (1, 50), when=NEAR),
    ] = 5
    overlap: Annotated[
        int,
        Field(ge=0, le=1000),
        Ui(
            "Ratings in common",
            "With fewer than this, two are not compared: on a few ratings, many agree by chance.",
            "live",
            (0, 20),
            folded=True,
            names={0: "auto"},
            when=NEAR,
        ),
    ] = 0
    similarity: Annotated[
        Literal["pearson", "cosine", "adjusted"],
        Ui(
            "Similarity",
            "Pearson's centres each of the two on its own mean. Adjusted cosine centres each "
            "rating on its user's mean when items are compared, and on its item's when users are.",
            "live",
            convention=True,
            names={"pearson": "Pearson’s correlation", "adjusted": "adjusted cosine"},
            when=NEAR,
        ),
    ] = "pearson"
    centred: Annotated[
        bool,
        Ui(
            "Allow for means",
            "Averages how far each neighbour's rating is from its mean, not the rating itself.",
            "live",
            convention=True,
            when=NEAR,
        ),
    ] = True
    zero: Annotated[
        Literal["rating", "gap"],
        Ui(
            "A 0 is",
            "Many tables write 0 where a user has not rated an item.",
            convention=True,
            names={"rating": "a rating", "gap": "a gap"},
        ),
        Formerly("rating"),
    ] = "rating"
    factors: Annotated[
        int,
        Field(ge=1, le=100),
        Ui("Factors", "How many numbers describe a taste.", slider=(1, 20), when=FACTORS),
    ] = 2
    learning_rate: Annotated[
        float,
        Field(gt=0, le=100),
        Ui("Learning rate", "The size of each step.", "live", (0.001, 0.2), True, when=FACTORS),
    ] = 0.02
    l2: Annotated[
        float,
        Field(ge=0, le=100),
        Ui(
            "Penalty, λ",
            "Pulls biases and factors towards 0, so that a few ratings cannot carry them far.",
            "live",
            (0, 1),
            log=True,
            when=FACTORS,
        ),
    ] = 0.1
    epochs: Annotated[
        int,
        Field(ge=1, le=MOST_EPOCHS),
        Ui("Epochs", "How many times to go through the ratings.", "live", (1, 500), when=FACTORS),
    ] = 100
    patience: Annotated[Patience, replace(PATIENCE, when=FACTORS)] = 0
    keep: Keep = "best"
