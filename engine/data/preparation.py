"""The user's choices for splitting and preparing a table. Columns are named, not numbered."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from chalkstep.engine.base.expressions import parse
from chalkstep.engine.base.settings import Formerly, Ui, Unscaled
from chalkstep.engine.data.rules import Bins, Derived, Fill, Fills, Logs, Orders

MOST_FOLDS = 100
MOST_LAGS = 400
MOST_WORDS = 1000
MOST_LEVELS = 1000  # of one column that get a one-hot feature
RULES = ("orders", "fills", "logs", "bins", "derived")  # the keys that pair columns with rules

FILLS: dict[object, str] = {
    "mean": "fill with the mean",
    "median": "fill with the median",
    "mode": "fill with the mode",
    "zero": "fill with 0",
    "level": "a category of its own",
    "drop": "drop row",
}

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
        Literal["mean", "median", "mode", "drop"],
        Ui(
            "Gaps",
            "What to do with an empty cell among numbers. Dropping rows applies to labels too.",
            names=FILLS,
        ),
    ] = "mean"
    outliers: Annotated[
        Literal["keep", "z-score", "z-score-n-1", "iqr"],
        Ui(
            "Outliers",
            "Leaves out training rows in which a number is far from the rest.",
            names={
                "z-score": "drop by z-score",
                "z-score-n-1": "drop by z-score, n − 1",
                "iqr": "drop by IQR",
            },
        ),
    ] = "keep"
    z_limit: Annotated[
        float,
        Field(gt=0, le=100),
        Ui(
            "Largest |z|",
            "How many standard deviations from the mean a value may be.",
            slider=(1, 5),
            when={"outliers": ("z-score", "z-score-n-1")},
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
        Ui("Coding", "One feature for each category, or one feature with its rank."),
    ] = "one-hot"
    orders: Annotated[
        Orders,
        Ui("Orders", "Columns that get ordinal codes, each with its levels in order.", hidden=True),
    ] = ()
    words: Annotated[
        int,
        Field(ge=1, le=MOST_WORDS),
        Ui("Words kept", "How many of a text's words become features.", slider=(5, 200)),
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
    missing_labels: Annotated[
        Literal["level", "mode"],
        Ui(
            "Gaps in categories",
            "An empty cell often means something, such as “no garage”, which is worth keeping.",
            names=FILLS,
            when={"missing": ("mean", "median", "mode")},
        ),
        Formerly("mode"),
    ] = "level"
    most_levels: Annotated[
        int,
        Field(ge=0, le=MOST_LEVELS),
        Ui(
            "Categories kept",
            "How many of a column's commonest categories get a feature; the rest are pooled. "
            "0 keeps all that fit, unless they are names or ids.",
            slider=(0, 100),
            names={0: "auto"},
            when={"codes": ("one-hot",)},
        ),
        Formerly(50),
    ] = 0
    vocabulary: Annotated[
        Literal["telling", "commonest"],
        Ui(
            "Which words",
            "Telling words go with the target or, if there is none, set texts apart.",
            names={"telling": "the most telling", "commonest": "the commonest"},
        ),
        Formerly("commonest"),
    ] = "telling"
    category_distance: Annotated[
        Literal["once", "per-feature"],
        Ui(
            "Categories in distances",
            "Scaled like numbers, the one-hot features of a category outweigh any number.",
            names={"once": "count once", "per-feature": "scale like numbers"},
        ),
        Formerly("per-feature"),
    ] = "once"
    fills: Annotated[
        Fills,
        Ui("Gaps by column", "Columns with a rule of their own, as age:median.", hidden=True),
        Formerly(()),
    ] = ()
    derived: Annotated[
        Derived,
        Ui(
            "New columns",
            "Features made by a formula, as bmi=weight/height^2.",
            hidden=True,
            made=True,
        ),
        Formerly(()),
    ] = ()
    logs: Annotated[
        Logs,
        Ui("Logs", "Columns replaced by their log, as income or fare:log1p.", hidden=True),
        Formerly(()),
    ] = ()
    bins: Annotated[
        Bins,
        Ui("Bins", "Columns cut into so many ranges, as age:5.", hidden=True),
        Formerly(()),
    ] = ()
    binning: Annotated[
        Literal["equal-count", "equal-width"],
        Ui(
            "Cuts",
            "Where the bins of every binned column begin and end.",
            names={"equal-count": "equally many rows", "equal-width": "equal widths"},
        ),
        Formerly("equal-count"),
    ] = "equal-count"
    distances: Annotated[
        bool,
        Ui(
            "Read distances",
            "Takes a square table with nothing on its diagonal as the distances between its rows.",
            hidden=True,
        ),
        Formerly(False),
    ] = True
    exercise: Annotated[
        bool,
        Ui(
            "Small tables are exercises",
            "Up to 20 rows keep their own numbers if they can be learnt so, and get a tighter ε.",
            hidden=True,
        ),
        Formerly(False),
    ] = True
    lags: Annotated[
        int,
        Field(ge=0, le=MOST_LAGS),
        Ui(
            "Lags",
            "How many of the target's earlier values become features of a row.",
            slider=(0, 24),
            names={0: "none"},
        ),
        Formerly(0),
    ] = 0
    time: Annotated[
        str,
        BeforeValidator(str),  # a column may be given by its number
        Ui("Time", "The column that orders the rows, or (rows). Empty finds it.", hidden=True),
        Formerly(""),
    ] = ""
    periods: Annotated[
        bool,
        Ui(
            "Sort by periods",
            "Takes columns such as a year and a month together for the time.",
            hidden=True,
        ),
        Formerly(False),
    ] = True
    signs: Annotated[
        bool,
        Ui("Signed classes", "Takes a class called − or −1 for the negative one.", hidden=True),
        Formerly(False),
    ] = True
    split_by: Annotated[
        Literal["auto", "time", "shuffling"],
        Ui(
            "Split and folds",
            "In time order, the rows that are held out come after those that are learnt from.",
            names={"auto": "in time order if lagged", "time": "in time order"},
        ),
        Formerly("auto"),
    ] = "auto"
    ahead: Annotated[
        int,
        Field(ge=0, le=500),
        Ui("Steps ahead", "How far past the end of the series to forecast.", slider=(0, 48)),
        Formerly(12),
    ] = 12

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

    def fill_for(self, column: str, *, numeric: bool) -> Fill:
        """What becomes of a column's gaps: its own rule, or else the one for its kind."""
        if rule := dict(self.fills).get(column):
            return rule
        return self.missing if numeric or self.missing == "drop" else self.missing_labels

    def with_rule(self, key: str, column: str, rule: object) -> dict[str, Any]:
        """The changes that give a column a rule under one of `RULES`, or with None take it away."""
        if rule is not None:
            return {key: tuple((dict(getattr(self, key)) | {column: rule}).items())}
        if key == "derived":  # a column that is no more needs no other rule
            return self._without(column)
        return {key: self._without(column)[key]}

    def _without(self, column: str) -> dict[str, Any]:
        rules = {key: tuple(r for r in getattr(self, key) if r[0] != column) for key in RULES}
        unused = tuple(name for name in self.unused if name != column)
        return rules | {"unused": unused, "time": "" if self.time == column else self.time}

    def without(self, column: str) -> Self:
        """For a table that has lost this column. A formula that uses it stays, to be mended."""
        return self.changed(self._without(column))

    def renamed(self, old: str, new: str) -> Self:
        """For a table in which a column has a new name."""
        names = {old: new}
        changes: dict[str, Any] = {
            key: [(names.get(name, name), rule) for name, rule in getattr(self, key)]
            for key in RULES
        }
        changes["derived"] = [(n, parse(text).renamed(old, new)) for n, text in changes["derived"]]
        changes["time"] = names.get(self.time, self.time)
        return self.changed(changes | {"unused": [names.get(n, n) for n in self.unused]})
