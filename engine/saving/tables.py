"""Data sets to and from their saved form."""

from dataclasses import asdict
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chalkstep.engine.data.dataset import Dataset, Layout, Source
from chalkstep.engine.data.preparation import Preparation
from chalkstep.engine.data.reading.limits import MAX_COLUMNS, MAX_ROWS
from chalkstep.engine.data.table import Column, Table
from chalkstep.engine.saving.archive import Archive, Members, TooLargeError
from chalkstep.engine.saving.data_recipe import (
    SavedColumn,
    SavedData,
    SavedLayout,
    SavedSource,
    Texts,
)

MOST_LISTED_CHARACTERS = 2000  # levels longer than this in all are kept out of the JSON


def save_data(dataset: Dataset, folder: str, members: Members) -> SavedData:
    """Add the arrays to `members`, and return the rest."""

    def put(name: str, array: NDArray[Any]) -> str:
        members[f"{folder}/{name}.npy"] = array
        return f"{folder}/{name}.npy"

    columns = []
    for index, column in enumerate(dataset.table.columns):
        levels: tuple[str, ...] | Texts = column.levels
        if sum(map(len, column.levels)) > MOST_LISTED_CHARACTERS:
            texts = [level.encode(errors="surrogatepass") for level in column.levels]
            levels = Texts(
                utf8=put(f"{index}-utf8", np.frombuffer(b"".join(texts), np.uint8)),
                ends=put(f"{index}-ends", np.cumsum([len(text) for text in texts])),
            )
        values = put(str(index), column.values.astype(np.float64, copy=False))
        columns.append(
            SavedColumn(
                name=column.name, kind=column.kind, values=values, levels=levels, unit=column.unit
            )
        )
    return SavedData(
        name=dataset.name,
        columns=tuple(columns),
        ids=put("ids", dataset.table.ids.astype(np.int64, copy=False)),
        features=dataset.features,
        targets=dataset.targets,
        drawn=dataset.drawn,
        credit=dataset.credit,
        layout=SavedLayout(**asdict(dataset.layout)),
        # Scaling is the algorithm's to choose.
        preparation=dataset.preparation.model_dump(exclude={"scaling"}),
        source=SavedSource(**asdict(dataset.source)) if dataset.source else None,
        notes=dataset.notes,
        guess=dataset.guess,
        origin=dataset.origin.for_sharing() if dataset.origin else None,
    )


def open_data(saved: SavedData, archive: Archive) -> Dataset:
    ids = typed(archive, saved.ids, np.int64)
    # Points can be added to a table that was read at the limit.
    if len(ids) > 2 * MAX_ROWS or len(saved.columns) > 2 * MAX_COLUMNS:
        raise TooLargeError
    names = [column.values for column in saved.columns]
    names += [c.levels.utf8 for c in saved.columns if isinstance(c.levels, Texts)]
    require(len(set(names)) == len(names))  # or a small file could stand for a vast table
    columns = tuple(
        Column(
            c.name, c.kind, typed(archive, c.values, np.float64), _levels(c.levels, archive), c.unit
        )
        for c in saved.columns
    )
    table, layout = Table(columns, ids), Layout(**dict(saved.layout))
    check_table(table)
    for role in (saved.features, saved.targets):
        require(len(set(role)) == len(role) and max(role, default=0) < len(columns))
    require(layout.kind != "text" or bool(columns[0].levels))
    require(layout.height * layout.width <= max(MAX_ROWS, len(ids)))
    return Dataset(
        saved.name,
        table,
        saved.features,
        saved.targets,
        saved.drawn,
        saved.credit,
        layout,
        Preparation.saved(saved.preparation),
        Source(**dict(saved.source)) if saved.source else None,
        saved.notes,
        saved.guess,
        saved.origin.at_home() if saved.origin else None,
    )


def check_table(table: Table) -> None:
    """Raise ValueError unless the table keeps the promises that the engine relies on."""
    require(bool(np.all(table.ids[1:] > table.ids[:-1])))
    for column in table.columns:
        require(column.values.shape == table.ids.shape and not np.isinf(column.values).any())
        if column.kind != "number":
            require(not column.unit)
            codes = column.values[~np.isnan(column.values)]
            known = (codes >= 0) & (codes < len(column.levels)) & (codes == np.floor(codes))
            require(bool(known.all()))


def typed(archive: Archive, name: str, kind: type, dimensions: int = 1) -> NDArray[Any]:
    array = archive.array(name)
    require(array.dtype == kind and array.ndim == dimensions)
    return array


def require(condition: bool) -> None:
    if not condition:
        raise ValueError("the parts of the file do not agree")


def _levels(levels: tuple[str, ...] | Texts, archive: Archive) -> tuple[str, ...]:
    if not isinstance(levels, Texts):
        return levels
    utf8, ends = typed(archive, levels.utf8, np.uint8), typed(archive, levels.ends, np.int64)
    require(len(ends) <= 2 * MAX_ROWS and bool(np.all(np.diff(ends, prepend=0) >= 0)))
    content = utf8.tobytes()
    return tuple(
        content[start:end].decode(errors="surrogatepass")
        for start, end in pairwise([0, *ends.tolist()])
    )
