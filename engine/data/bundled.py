"""The tables that come with Chalkstep. `tools/make_data.py` writes their files."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from engine.data.dataset import Layout

if TYPE_CHECKING:
    from engine.data.reading import Reading

FOLDER = Path(__file__).resolve().parents[2] / "assets" / "data"
UCI = "UCI Machine Learning Repository, CC BY 4.0"
SYNTHETIC = "Synthetic: made up for Chalkstep, and no guide to the real world."


@dataclass(frozen=True)
class Bundled:
    """A table that ships as a CSV file, and whom to thank for it."""

    name: str
    title: str
    credit: str
    synthetic: bool = False
    numbered_classes: int | None = None  # a column whose numbers are names of classes
    layout: Layout = field(default_factory=Layout)

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.name}.csv"

    def load(self) -> "Reading":
        from engine.data.reading import ReadOptions, read_table

        column = self.numbered_classes
        options = ReadOptions(
            separator=",",
            decimal=".",
            encoding="utf-8",
            header=True,
            kinds={} if column is None else {column: "category"},
        )
        return read_table(self.path, options)


_TABLES = (
    Bundled("iris", "Iris flowers", f"R. A. Fisher (1936). {UCI}."),
    Bundled("wine", "Wine cultivars", f"S. Aeberhard and M. Forina (1992). {UCI}."),
    Bundled(
        "breast-cancer",
        "Breast cancer (Wisconsin)",
        f"W. Wolberg, O. Mangasarian, N. Street and W. Street (1993). {UCI}.",
    ),
    Bundled(
        "digits",
        "Handwritten digits, 8 × 8",
        f"E. Alpaydin and C. Kaynak (1998). {UCI}.",
        numbered_classes=64,
        layout=Layout("images", 8, 8),
    ),
    *(
        Bundled(
            f"anscombe-{number}",
            f"Anscombe's quartet, {numeral}",
            "F. J. Anscombe (1973), Graphs in Statistical Analysis, The American Statistician 27.",
        )
        for number, numeral in enumerate(("I", "II", "III", "IV"), 1)
    ),
    Bundled(
        "play-tennis",
        "Play tennis",
        "J. R. Quinlan (1986), Induction of Decision Trees, Machine Learning 1.",
    ),
    Bundled("house-prices", "House prices (synthetic)", SYNTHETIC, synthetic=True),
    Bundled("spam", "Spam messages (synthetic)", SYNTHETIC, synthetic=True),
)
BUNDLED: dict[str, Bundled] = {table.name: table for table in _TABLES}
