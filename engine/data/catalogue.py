"""Data sets by name or by path: generated, bundled, or the user's own files.

A `str` is tried as a name first. A `Path` is always a file, and so is "./iris".
"""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.data.bundled import BUNDLED, MEDIA, TABLES
from engine.data.dataset import Dataset
from engine.data.generated import RECIPES, generate
from engine.data.media import PICTURE_SUFFIXES, read_picture, read_text
from engine.errors import InputError, Progress

if TYPE_CHECKING:
    from engine.data.reading import Reading


def data_names() -> list[str]:
    """Every set that needs no file: the generated ones, then the bundled ones."""
    return [*RECIPES, *BUNDLED]


def dataset_of(reading: "Reading", name: str, credit: str = "") -> Dataset:
    """A table that comes with Chalkstep or a lesson, whose author has checked how it is read."""
    return Dataset(name, reading.table, reading.features, reading.targets, credit=credit)


def load_with_notes(
    name_or_path: str | Path, progress: Progress | None = None, *, prose: bool = False
) -> tuple[Dataset, tuple[str, ...]]:
    dataset = load_data(name_or_path, progress=progress, prose=prose)
    return dataset, dataset.reading_notes()


def load_data(
    name_or_path: str | Path,
    seed: int = 0,
    progress: Progress | None = None,
    *,
    prose: bool = False,
) -> Dataset:
    """A data set, or a file's table. Only generated sets use the seed. `prose` reads one text."""
    name = name_or_path if isinstance(name_or_path, str) else ""
    if name in RECIPES:
        return generate(name, seed=seed)
    if name in MEDIA:
        return MEDIA[name].dataset()
    if name not in TABLES and Path(name_or_path).suffix.lower() in PICTURE_SUFFIXES:
        return read_picture(Path(name_or_path))
    if name not in TABLES and prose:
        return read_text(Path(name_or_path))
    reading = read_data(name_or_path, progress)
    if bundled := TABLES.get(name):
        dataset = dataset_of(reading, bundled.title, bundled.credit)
        return replace(dataset, layout=bundled.layout)
    return reading.dataset(Path(name_or_path).name)


def read_data(name_or_path: str | Path, progress: Progress | None = None) -> "Reading":
    """The table with an account of how it was read."""
    from engine.data.reading import Reading, ReadOptions, read_table

    if isinstance(name_or_path, str):
        if name_or_path in RECIPES or name_or_path in MEDIA:
            made = load_data(name_or_path)
            return Reading(made.table, ReadOptions(header=True), (), made.features, made.targets)
        if name_or_path in TABLES:
            return TABLES[name_or_path].load()
        # Unlike Path.exists, this is also quiet about names that the system cannot look up.
        if not os.path.exists(name_or_path):  # noqa: PTH110
            raise InputError(
                f"There is no file or data set “{name_or_path}”. `chalkstep list` names the sets."
            )
    return read_table(Path(name_or_path), progress=progress)
