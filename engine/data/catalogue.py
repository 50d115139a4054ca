"""Data sets by name or by path: generated, bundled, or the user's own files."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from engine.data.bundled import BUNDLED
from engine.data.dataset import Dataset
from engine.data.generated import RECIPES, generate
from engine.errors import InputError

if TYPE_CHECKING:
    from engine.data.reading import Reading


def data_names() -> list[str]:
    """Every set that needs no file: the generated ones, then the bundled tables."""
    return [*RECIPES, *BUNDLED]


def dataset_of(reading: "Reading", name: str, credit: str = "") -> Dataset:
    """A table as it was read, with the roles that the reader chose."""
    return Dataset(name, reading.table, reading.features, reading.targets, credit=credit)


def read_data(name_or_path: str | Path) -> "Reading":
    """Read a bundled table or a file. A `Path` is always a file, and so is "./iris"."""
    if isinstance(name_or_path, str) and name_or_path in BUNDLED:
        return BUNDLED[name_or_path].load()
    # Unlike Path.exists, this is also quiet about names that the system cannot look up.
    if isinstance(name_or_path, str) and not os.path.exists(name_or_path):  # noqa: PTH110
        raise InputError(
            f"There is no file or data set “{name_or_path}”. `chalkstep list` names the data sets."
        )
    from engine.data.reading import read_table

    return read_table(Path(name_or_path))


def load_data(name_or_path: str | Path, seed: int = 0) -> Dataset:
    """A data set by name, or else the table in a file. Only generated sets use the seed."""
    if isinstance(name_or_path, str) and name_or_path in RECIPES:
        return generate(name_or_path, seed=seed)
    reading = read_data(name_or_path)
    if isinstance(name_or_path, str) and name_or_path in BUNDLED:
        return dataset_of(reading, BUNDLED[name_or_path].title, BUNDLED[name_or_path].credit)
    return dataset_of(reading, Path(name_or_path).name)
