"""Arrays, lists and data frames as data sets.

Frames are known by what they can do, so neither pandas nor polars is imported. Their columns go
through the reader of tables, so that a frame is read as the same table in a file would be.
"""

import datetime as dt
import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.dataset import Dataset, Layout
from chalkstep.engine.data.dates import date_text, days_of, time_text
from chalkstep.engine.data.media import picture_data, text_data
from chalkstep.engine.data.reading import limits
from chalkstep.engine.data.reading.formats import OpenFile
from chalkstep.engine.data.reading.notes import quoted
from chalkstep.engine.data.reading.options import ReadOptions
from chalkstep.engine.data.reading.reader import read_table
from chalkstep.engine.data.reading.rows import Declared, Role, Source
from chalkstep.engine.data.table import Column, Table

NAME = "Your data"
NUMBERS = "biuf"  # NumPy's kinds
HOUR = dt.timedelta(hours=1)


class _Series(NamedTuple):
    """A column. `name` is None if it has only a position."""

    name: str | None
    values: Any


def dataset_in(data: object, reads: Collection[str], options: ReadOptions | None) -> Dataset:
    """For an algorithm that `reads` these kinds of data. Only a frame has a guessed target."""
    if "text" in reads:
        return _text(data)
    series, layout = _named_series(data), Layout()
    if series is None:
        array = _array(data)
        if "picture" in reads and ("table" not in reads or _is_colour_picture(array)):
            return _picture(array)
        if array.ndim == 3:
            layout = Layout("images", *array.shape[1:])
        series = _series_of(array)
    side = math.isqrt(len(series))
    if "table" not in reads and layout.kind == "table" and side * side == len(series):
        layout = Layout("images", side, side)
    # pandas numbers the columns of an array that was given no names.
    guessing = any(one.name and not one.name.isdecimal() for one in series)
    opened = _opened(series, guessing=guessing and layout.kind == "table")
    dataset = read_table(opened, options or ReadOptions()).dataset(NAME)
    if guessing and layout.kind == "table":
        return dataset
    features = tuple(sorted(dataset.features + dataset.targets))
    return replace(dataset, features=features, targets=(), guess=None, layout=layout)


def with_target(dataset: Dataset, target: object) -> tuple[Dataset, list[str]]:
    """With these values as further columns, unless it has them already. Gives their names too."""
    table, series = dataset.table, _named_series(target)
    if series is None:
        array = _array(target)
        series = _series_of(array)
        if array.ndim == 1:  # as it was given, since a series knows its name and its categories
            name = getattr(target, "name", None)
            series = [_Series(name if isinstance(name, str) else None, target)]
    if len(series) == 1:
        series = [_Series(series[0].name or "target", series[0].values)]
    else:
        series = [_Series(n or f"target {i}", values) for i, (n, values) in enumerate(series, 1)]
    reading = read_table(_opened(series, guessing=False))
    if len(reading.table) != len(table):
        raise InputError(
            f"The target has {len(reading.table):,} values, and the data has {len(table):,} rows."
        )
    columns, names = {column.name: column for column in table.columns}, []
    for column in reading.table.columns:
        name = column.name
        while name in columns and not _same(columns[name], column):
            name = f"{name} (target)"
        columns.setdefault(name, replace(column, name=name))
        names.append(name)
    if len(columns) > len(table.columns):
        notes = dataset.notes + tuple(note for note in reading.remarks if note.role is None)
        table = Table(tuple(columns.values()), table.ids)
        # A generator could not draw more of these rows.
        dataset = replace(dataset, table=table, notes=notes, source=None, credit="")
    return dataset, names


def rows_in(rows: Any, dataset: Dataset) -> OpenFile:
    """Rows to predict for, with a model that was trained on `dataset`."""
    labelled = getattr(rows, "ndim", 0) == 1 and hasattr(rows, "keys")
    if labelled and not set(dataset.table.names).isdisjoint(rows.keys()):  # a row of pandas
        rows = dict(rows)
    series = _named_series(rows)
    if series is None:
        array, layout = _array([rows] if isinstance(rows, Number) else rows), dataset.layout
        one_image = layout.kind == "images" and array.shape == (layout.height, layout.width)
        if one_image or (array.ndim == 1 and len(dataset.features) > 1):
            array = array[None]
        series = _series_of(array)
    elif all(dataset.table.names[i] == f"column {i + 1}" for i in dataset.features):
        series = [_Series(None, one.values) for one in series]  # an array has no names to match
    return _opened(series, guessing=False)


def _named_series(data: Any) -> list[_Series] | None:
    """The columns of a frame, a dictionary, or records. None for anything else."""
    pairs: Iterable[tuple[object, object]]
    if hasattr(data, "get_columns"):  # polars
        pairs = [(series.name, series) for series in data.get_columns()]
    elif isinstance(data, Mapping) or (hasattr(data, "columns") and hasattr(data, "items")):
        pairs = data.items()
    elif isinstance(data, np.ndarray) and data.dtype.names:
        pairs = [(name, data[name]) for name in data.dtype.names]
    elif isinstance(data, list | tuple) and data and all(isinstance(r, Mapping) for r in data):
        names = dict.fromkeys(name for row in data for name in row)
        pairs = [(name, [row.get(name) for row in data]) for name in names]
    else:
        return None
    return [_Series(str(name).strip(), [v] if _is_cell(v) else v) for name, v in pairs]


def _is_cell(value: object) -> bool:
    return np.isscalar(value) or not (isinstance(value, Collection) or hasattr(value, "__array__"))


def _array(data: Any) -> NDArray[Any]:
    if hasattr(data, "toarray"):  # sparse
        limits.check_size(8 * math.prod(data.shape), "Written out in full, the table is")
        data = data.toarray()
    if isinstance(data, np.ma.MaskedArray):
        data = data.tolist()  # with None in the gaps
    try:
        array = np.asarray(data)
    except ValueError:
        raise InputError("The rows are not all of the same length.") from None
    if array.dtype.kind == "U":  # which would have turned numbers and gaps into words
        array = np.asarray(data, dtype=object)
    if not array.ndim:
        raise InputError(f"Give an array, a list or a data frame, not {type(data).__name__}.")
    return array


def _series_of(array: NDArray[Any]) -> list[_Series]:
    if not array.size:
        raise InputError(f"The array is empty: its shape is {array.shape}.")
    flat = array.reshape(len(array), -1)
    limits.check_shape(*flat.shape)
    if flat.dtype == bool:
        flat = flat.astype(np.uint8)
    return [_Series(None, values) for values in flat.T]


def _opened(series: list[_Series], *, guessing: bool) -> OpenFile:
    """Without `guessing`, no column is left out for looking like the rows' numbers."""
    if not series:
        raise InputError("The data has no columns.")
    limits.check_shape(columns=len(series))
    arrays: dict[str, NDArray[Any]] = {}
    declared = []
    for position, (own, values) in enumerate(series, 1):
        name = own or f"column {position}"
        if name in arrays:
            raise InputError(f"Two columns are called {quoted(name)}. Rename one.")
        labelled = str(getattr(values, "dtype", "")).lower().startswith(("categor", "enum"))
        arrays[name] = cells = _cells(name, _array(values), as_text=labelled)
        role: Role | None = None if guessing else "feature"
        if labelled:
            declared.append(Declared(name, "category", role, tuple(set(cells.tolist()))))
        else:
            declared.append(Declared(name, None, role))
    if len(lengths := {len(cells) for cells in arrays.values()}) > 1:
        raise InputError("The columns are not all of the same length.")
    limits.check_shape(rows=lengths.pop())
    return OpenFile(Source(iter(()), None, ".", declared, "array"), arrays=arrays)


def _cells(name: str, values: NDArray[Any], *, as_text: bool) -> NDArray[Any]:
    """Numbers, or else the text that a file would hold."""
    kind = values.dtype.kind
    if values.ndim > 1 or kind in "cV":
        raise InputError(f"Column {quoted(name)} holds neither real numbers nor labels.")
    if kind in "iuf" and not as_text:
        return values
    if kind in "Mm":  # in nanoseconds, they would become plain integers
        values = values.astype(f"{kind}8[us]")
    return np.array([_cell_text(name, cell) for cell in values.tolist()], dtype=object)


def _cell_text(name: str, cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):  # the gaps of pandas
        return ""
    if isinstance(cell, float | np.floating):
        return "" if math.isnan(cell) else repr(float(cell)).removesuffix(".0")
    if isinstance(cell, Number):
        return str(cell)
    if isinstance(cell, dt.datetime):
        return date_text(days_of(cell.replace(tzinfo=None)))
    if isinstance(cell, dt.timedelta):
        return time_text(cell / HOUR)
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if isinstance(cell, Collection):
        raise InputError(f"Column {quoted(name)} has a {type(cell).__name__} in a cell.")
    return str(cell)


def _same(one: Column, other: Column) -> bool:
    if one.kind == other.kind and one.levels == other.levels:
        return np.array_equal(one.values, other.values, equal_nan=True)
    return all(one.cell(row) == other.cell(row) for row in range(len(one.values)))


def _is_colour_picture(array: NDArray[Any]) -> bool:
    """Rather than images that are three or four pixels wide, which would be about as high."""
    return array.ndim == 3 and array.shape[2] in (3, 4) and array.shape[1] > 8


def _picture(array: NDArray[Any]) -> Dataset:
    coloured = array.ndim == 3 and array.shape[2] in (3, 4)
    usable = (coloured or array.ndim == 2) and array.size and array.dtype.kind in NUMBERS
    if not (usable and array.min() >= 0 and array.max() <= 255):
        raise InputError(
            "A picture is an array of height × width, or height × width × 3, with values from 0 "
            "to 255, or fractions from 0 to 1."
        )
    limits.check_shape(rows=array.shape[0] * array.shape[1])
    if array.dtype.kind in "bf" and array.max() <= 1:
        array = array * 255.0
    channels = array[..., :3] if coloured else np.dstack([array] * 3)
    return picture_data(NAME, channels.round().astype(np.uint8))


def _text(data: object) -> Dataset:
    lines = _array(data).tolist()
    if not all(isinstance(line, str) for line in lines):
        raise InputError("Give the text as a list of strings, or as the path of a file.")
    return text_data(NAME, "\n".join(lines))
