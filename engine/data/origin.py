"""What a data set remembers of its import: the file, and what the reader assumed."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from chalkstep.engine.data.table import Form

Role = Literal["feature", "target", "left out"]
Format = Literal["delimited", "workbook", "arff", "orange", "libsvm", "array"]

MOST_SKIPPED = 10_000


@dataclass(frozen=True)
class Note:
    """A sentence on the reading. One about a column holds while that has this role or form."""

    text: str
    column: str = ""
    role: Role | None = None
    form: Form | None = None


@dataclass(frozen=True)
class Guess:
    """The column that was made the target, though neither the file nor the user named one."""

    column: str
    by: Literal["name", "place", "classes"]

    @property
    def reason(self) -> str:
        return {
            "name": "its name suggests it",
            "place": "a target usually comes last",
            "classes": "it holds classes",
        }[self.by]


@dataclass(frozen=True)
class Origin:
    """The file that a table was read from, and how. None where an option does not apply."""

    path: str  # absolute; empty for pasted text
    format: Format = "delimited"
    packed: bool = False  # inside a gzip or zip file
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    header: int | None = None  # the line of names, from 1
    skipped: tuple[int, ...] = ()  # lines that are neither names nor data; the first MOST_SKIPPED
    gaps: tuple[str, ...] = ()  # the words that were read as missing, in any column
    # False if cells were mended on the way (units, merged spellings, joined or filled cells), so
    # that another reader given the options above would not get the same table.
    plain: bool = True
    checksum: int = 0  # of the table as it was read
    day_first: bool | None = None  # the order of dates such as 01/02/2024, if there were any

    def for_sharing(self) -> "Origin":
        """With the home folder as ~, so that a file that is passed on does not name its owner."""
        path, home = Path(self.path), Path.home()
        if not path.is_relative_to(home):
            return self
        return replace(self, path=f"~/{path.relative_to(home).as_posix()}")

    def at_home(self) -> "Origin":
        """The reverse, for whoever opens the file."""
        shared = self.path.startswith("~/")
        return replace(self, path=str(Path.home() / self.path[2:])) if shared else self
