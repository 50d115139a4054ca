"""The user's choices for splitting and preparing a table. Columns are named, not numbered."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from engine.settings import Formerly, Ui, Unscaled

MOST_FOLDS = 100
MOST_WORDS = 1000

Percentage = Annotated[int, Field(ge=0, le=100)]
Seed = Annotated[int, Field(ge=0, lt=2**63)]


class Preparation(Unscaled):
    """Every step but scaling, which each algorithm has among its own settings."""

    split: Annotated[
        tuple[Percentage, Percentage, Percentage],
        Ui("Split", "Percentages for training, validation and test.", hidden=True),
    ] = (100, 0, 0)
    split_seed: Annotated[Seed, Ui("Split seed", "Another seed deals the rows anew.")] = 0
    stratified: Annotated[
        bool, Ui("Stratified", "Gives every part the same mix of classes as the whole.")
    ] = True
    folds: Annotated[
        int,
        Field(ge=2, le=MOST_FOLDS),
        Ui("Folds", "Into how many parts cross-validation cuts the rows.", slider=(2, 10)),
    ] = 5
    fold: Annotated[
        Annotated[int, Field(ge=0)] | None,
        Ui("Fold", "Validates on this fold, from 0, of all but the test rows.", hidden=True),
    ] = None
    train_share: Annotated[
        float,
        Field(gt=0, le=1),
        Ui("Share of training rows", "Trains on only this share of them.", hidden=True),
    ] = 1.0
    leak: Annotated[
        bool,
        Ui("Leak", "The mistake of preparing and resampling all rows before splitting them."),
    ] = False

    missing: Annotated[
        Literal["mean", "mode", "drop"],
        Ui(
            "Gaps",
            "What to do with an empty cell. Categories have no mean, so they take the mode.",
            names={"mean": "fill with the mean", "mode": "fill with the mode", "drop": "drop row"},
        ),
    ] = "mean"
    outliers: Annotated[
        Literal["keep", "z-score", "iqr"],
        Ui(
            "Outliers",
            "Leaves out training rows in which a number is far from the rest.",
            names={"z-score": "drop by z-score", "iqr": "drop by IQR"},
        ),
    ] = "keep"
    z_limit: Annotated[
        float,
        Field(gt=0, le=100),
        Ui(
            "Largest |z|",
            "How many standard deviations from the mean a value may be.",
            slider=(1, 5),
            when={"outliers": ("z-score",)},
        ),
    ] = 3.0
    iqr_factor: Annotated[
        float,
        Field(ge=0, le=100),
        Ui(
            "IQRs beyond",
            "How many interquartile ranges beyond a quartile a value may be.",
            slider=(0.5, 3),
            when={"outliers": ("iqr",)},
        ),
    ] = 1.5
    codes: Annotated[
        Literal["one-hot", "ordinal"],
        Ui("Codes", "One feature for each category, or one feature with its rank."),
    ] = "one-hot"
    orders: Annotated[
        tuple[tuple[str, tuple[str, ...]], ...],
        Ui("Orders", "Columns that get ordinal codes, each with its levels in order.", hidden=True),
    ] = ()
    words: Annotated[
        int,
        Field(ge=1, le=MOST_WORDS),
        Ui("Words kept", "How many of a text's commonest words become features.", slider=(5, 200)),
    ] = 100
    balance: Annotated[
        Literal["none", "oversample", "undersample"],
        Ui(
            "Resampling",
            "Evens out the classes, by copying rows of small ones or dropping rows of large ones.",
        ),
    ] = "none"
    unused: Annotated[
        tuple[str, ...], Ui("Unused", "Feature columns left out by hand.", hidden=True)
    ] = ()
    best: Annotated[
        int,
        Field(ge=0),
        Ui(
            "Keep the best",
            "How many of the features with the highest scores to keep; 0 keeps all.",
            slider=(0, 30),
            names={0: "all"},
        ),
    ] = 0
    duplicates: Annotated[
        Literal["keep", "drop"],
        Ui(
            "Duplicates",
            "Leaves out a row whose features and target repeat an earlier row's, before the split.",
            names={"drop": "keep only the first"},
        ),
        Formerly("keep"),
    ] = "keep"

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if sum(self.split) != 100 or not self.split[0]:
            raise ValueError("The split must add up to 100, with some rows for training.")
        if self.fold is not None and self.fold >= self.folds:
            raise ValueError(f"With {self.folds} folds, the last is number {self.folds - 1}.")
        return self

    @property
    def holds_out(self) -> bool:
        """Whether any rows are kept from training for validation or test."""
        return self.split[0] < 100 or self.fold is not None
