"""Rows to predict for, prepared exactly as the training rows were."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from chalkstep.engine.base.arithmetic import counted, figure
from chalkstep.engine.base.arrays import Bools, Floats
from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.encoding import GAP, Encoder, cells
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.data.reading.formats import OpenFile
from chalkstep.engine.data.reading.notes import quoted
from chalkstep.engine.data.reading.numbers import is_number
from chalkstep.engine.data.reading.options import Reading, ReadOptions
from chalkstep.engine.data.reading.reader import read_table
from chalkstep.engine.data.table import Column, Form, Table
from chalkstep.engine.data.units import factor
from chalkstep.engine.data.words import word_counts

UNSEEN = -1.0  # the code of a label that the training table lacks
FAR = 5  # times the training range beyond its ends; further, a number may be in another unit
MOST_NAMED = 3  # labels in a note
NEVER_SEEN = "never came up in training"


@dataclass(frozen=True, eq=False)
class NewRows:
    """A table as it was read, its scaled features, and all that was assumed on the way."""

    table: Table
    x: Floats
    notes: tuple[str, ...]


def new_rows(
    source: Path | str | OpenFile, dataset: Dataset, data: Data, progress: Progress | None = None
) -> NewRows:
    """Read new rows for a model that was trained on `data`, from `dataset`."""
    reading = _read(source, dataset, inputs_of(data), progress)
    table = reading.table
    if not len(table):
        raise InputError("There are no new rows, only the names of columns.")
    notes = [note.text for note in reading.remarks if note.role is None]
    x = features_of(table, dataset, data, notes)
    return NewRows(table, x, tuple(dict.fromkeys(notes)))


def inputs_of(data: Data) -> list[int]:
    """The columns of the training table that the model reads."""
    return sorted({index for encoder in data.encoders for index in encoder.inputs})


def features_of(
    table: Table, dataset: Dataset, data: Data, notes: list[str] | None = None
) -> Floats:
    """The scaled features of new rows. Raises InputError if they do not fit.

    Every row gets features. What had to be filled, converted or ignored is added to `notes`.
    """
    said, known = [] if notes is None else notes, dataset.table.columns
    places = matching(table, dataset, inputs_of(data))
    given = {index: table.columns[place] for index, place in places.items()}
    parts: list[Floats] = []
    values: dict[int, Floats] = {}
    for encoder in data.encoders:
        first = encoder.inputs[0] if encoder.inputs else encoder.column
        if encoder.coding == "words":
            parts.append(_counted_words(given[first], encoder.terms))
            continue
        for index in set(encoder.inputs) - set(values):
            values[index] = values_as(known[index], given[index], said)
            if notes is not None and known[index].form == "number":
                said += _far_out(values[index], known[index])
        column = encoder.computed(*(values[index] for index in encoder.inputs))
        unseen = np.zeros(len(table), dtype=bool)
        if encoder.formula is None and known[first].kind != "number":
            unseen = column == UNSEEN
            said += _never_seen(encoder, given[first], column, cells(known[first], data.rows))
        said += _filled(encoder, int(np.isnan(column).sum()), known[first])
        features = encoder.features(encoder.filled(np.where(unseen, np.nan, column)))
        if encoder.coding == "one-hot":
            features[unseen] = 0
        parts.append(features)
    return data.scale.apply(np.hstack(parts))


def values_as(trained: Column, given: Column, notes: list[str]) -> Floats:
    """A column's cells as the trained column would hold them, in its unit or its codes."""
    if given.kind == trained.kind == "number":
        return _converted(given, trained, notes)
    known = ~np.isnan(given.values)
    _, rows, kinds = np.unique(given.values[known], return_index=True, return_inverse=True)
    rows = np.flatnonzero(known)[rows]  # the first with each different value
    texts = [given.cell(row) for row in rows]
    if texts and trained.kind == "number":
        _, row, text = min(zip(map(is_number, texts), rows, texts, strict=True))
        name = quoted(trained.name)
        raise InputError(f"New row {row + 1}: {quoted(text)} in {name} is not a {trained.form}.")
    codes = {label_key(level): code for code, level in enumerate(trained.levels)}
    codes |= {level: code for code, level in enumerate(trained.levels)}
    found = [codes.get(text, codes.get(label_key(text), UNSEEN)) for text in texts]
    values = np.full(len(known), np.nan)
    values[known] = np.array(found, dtype=float)[kinds]
    return values


def targets_in(table: Table, dataset: Dataset) -> dict[str, int]:
    """Where new rows have the training table's targets, if they do."""
    known = dataset.table
    if _is_named(table) and _is_named(known):
        places = {known.names[i]: _place_of(known.names[i], table) for i in dataset.targets}
        return {name: place for name, place in places.items() if place is not None}
    whole = len(table.columns) == len(known.columns)
    return {known.names[index]: index for index in dataset.targets if whole}


def _place_of(name: str, table: Table) -> int | None:
    """The column of this name, or else one that differs only in case and spaces."""
    if name in table.names:
        return table.names.index(name)
    return next(
        (i for i, other in enumerate(table.names) if label_key(other) == label_key(name)), None
    )


def has_columns(table: Table, dataset: Dataset, wanted: Sequence[int]) -> bool:
    """Whether a table names every one of these columns of the data, or is it without targets."""
    known = dataset.table
    if not (_is_named(table) or _is_named(known)):
        return len(table.columns) == len(known.columns) - len(dataset.targets) < len(known.columns)
    return bool(wanted) and all(_place_of(known.names[i], table) is not None for i in wanted)


def _read(
    source: Path | str | OpenFile, dataset: Dataset, wanted: list[int], progress: Progress | None
) -> Reading:
    """First to find the columns, and then to read each as it was read for training."""
    report, options = progress or (lambda _: None), ReadOptions(keep_empty=True)
    reading = read_table(source, options, lambda done: report(done / 2))
    if _header_is_mistaken(reading, dataset.table):
        options = replace(options, header=not reading.options.header)
        reading = read_table(source, options, lambda _: report(0.5))
    table = reading.table
    trained = {at: dataset.table.columns[i] for i, at in matching(table, dataset, wanted).items()}
    for name, place in targets_in(table, dataset).items():
        trained.setdefault(place, dataset.table.columns[dataset.table.names.index(name)])
    # The other columns are only handed on, and as text an id keeps its leading zeros and digits.
    kinds: dict[int, Form] = dict.fromkeys(set(range(len(table.columns))) - set(trained), "text")
    kinds |= {place: column.form for place, column in trained.items() if column.form != "number"}
    options = replace(
        options,
        header=reading.options.header,
        day_first=dataset.origin.day_first if dataset.origin else None,
        kinds=kinds,
        merge_case=dict.fromkeys(kinds, False),
        na_label={at: at not in trained or "NA" in trained[at].levels for at in kinds},
    )
    return read_table(source, options, lambda done: report(0.5 + done / 2))


def _header_is_mistaken(reading: Reading, known: Table) -> bool:
    """A row or two may not show whether there is a header; training's names and labels do."""
    table, header = reading.table, reading.options.header
    if not (header or len(table)):
        return False
    names = set(map(label_key, known.names))
    first = table.names if header else [column.cell(0) for column in table.columns]
    words = {label_key(cell) for cell in first if not is_number(cell)}
    if header and names & words:
        return False
    labels = {label_key(level) for column in known.columns for level in column.levels}
    return bool(labels & words if header else names & words - labels)


def matching(table: Table, dataset: Dataset, wanted: list[int]) -> dict[int, int]:
    """Where each wanted column of the training table is in the new one."""
    known = dataset.table
    if _is_named(table) and _is_named(known):
        places = {}
        for index in wanted:
            if (place := _place_of(known.names[index], table)) is None:
                raise InputError(f"The new rows have no column {quoted(known.names[index])}.")
            places[index] = place
        return places
    # By position: laid out as the whole training table, as its features, or as all but its target.
    every = range(len(known.columns))
    untargeted = [i for i in every if i not in dataset.targets]
    for layout in (list(every), wanted, untargeted, list(dataset.features)):
        if len(layout) == len(table.columns) and set(wanted) <= set(layout):
            return {index: layout.index(index) for index in wanted}
    raise InputError(
        f"The new rows have {counted(len(table.columns), 'column')}, and the model reads "
        f"{len(wanted):,}: {quoted(', '.join(known.names[index] for index in wanted))}."
    )


def _is_named(table: Table) -> bool:
    return any(name != f"column {position}" for position, name in enumerate(table.names, 1))


def _counted_words(column: Column, vocabulary: tuple[str, ...]) -> Floats:
    return word_counts([column.cell(row) for row in range(len(column.values))], vocabulary)[:-1]


def _converted(given: Column, trained: Column, notes: list[str]) -> Floats:
    name, units = quoted(trained.name), (given.unit, trained.unit)
    if given.unit == trained.unit or np.isnan(given.values).all():
        return given.values
    if "date" in (given.form, trained.form):
        held = [f"{c.unit if c.form == 'date' else 'number'}s" for c in (given, trained)]
        raise InputError(f"{name} holds {held[0]} in the new rows, but {held[1]} in training.")
    if not given.unit:
        notes.append(f"{name} has no unit here, and was taken to be in {units[1]}, as in training.")
    elif not trained.unit:
        notes.append(f"{name} is in {units[0]} here. Training named no unit, so none was changed.")
    elif (times := factor(*units)) is None:
        raise InputError(
            f"{name} is in {units[0]} in the new rows, but in {units[1]} in training. "
            "Write both in one unit."
        )
    else:
        notes.append(f"{name} was converted from {units[0]} to {units[1]}, as in training.")
        return given.values * times
    return given.values


def _far_out(values: Floats, trained: Column) -> Iterator[str]:
    low, high = float(np.fmin.reduce(trained.values)), float(np.fmax.reduce(trained.values))
    far = (values < low - FAR * (high - low)) | (values > high + FAR * (high - low))
    if high > low and far.any():
        yield (
            f"{quoted(trained.name)} is far outside the table’s range, {figure(low)} to "
            f"{figure(high)}, in {_rows(far)}. Is its unit the same?"
        )


def _never_seen(encoder: Encoder, given: Column, codes: Floats, trained: Floats) -> Iterator[str]:
    strange = codes == UNSEEN
    if encoder.coding == "one-hot":  # a label that only held-out rows have is as strange
        strange = ~np.isnan(codes) & ~np.isin(codes, np.unique(trained))
    if not strange.any():
        return
    labels = np.unique(given.values[strange])
    named = ", ".join(quoted(given.text(label)) for label in labels[:MOST_NAMED])
    if len(labels) > MOST_NAMED:
        named += f" and {len(labels) - MOST_NAMED:,} more"
    fate = "all of that column’s one-hot features are 0"
    if encoder.skips_gaps:
        fate = "that column is skipped"
    elif encoder.coding == "ordinal":
        level = encoder.levels[int(encoder.fill)]
        fate = "it counts as unknown" if level == GAP else f"{quoted(level)} stands in"
    yield f"{named} in {quoted(encoder.name)} {NEVER_SEEN}, so {fate} in {_rows(strange)}."


def _filled(encoder: Encoder, gaps: int, column: Column) -> Iterator[str]:
    if not gaps:
        return
    if encoder.skips_gaps:
        yield f"{counted(gaps, 'gap')} in {quoted(encoder.name)} skipped, as in training."
        return
    fill = figure(encoder.fill)
    if encoder.formula is None and column.form != "number":
        fill = encoder.levels[int(encoder.fill)] if column.levels else column.text(encoder.fill)
    fate = "kept as a category of its own, as in training"
    if fill != GAP:
        fate = f"filled with {quoted(fill) if column.levels else fill}, from the training rows"
    yield f"{counted(gaps, 'gap')} in {quoted(encoder.name)} {fate}."


def _rows(chosen: Bools) -> str:
    count, first = int(chosen.sum()), int(chosen.argmax()) + 1
    return f"row {first:,}" if count == 1 else f"{count:,} rows, from row {first:,}"


def label_key(text: str) -> str:
    """The same for labels that differ only in case, spaces, a last full stop, or “.0”."""
    text = " ".join(text.casefold().split()).removesuffix(".")
    return text.removesuffix(".0") if text[:-2].lstrip("-").isdecimal() else text
