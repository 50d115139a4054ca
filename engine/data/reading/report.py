"""How a table was read, as plain data for JSON."""

from typing import Any

import numpy as np

from chalkstep.engine.data.reading.options import Reading
from chalkstep.engine.data.table import Column


def describe(reading: Reading) -> dict[str, Any]:
    options = reading.options
    roles = dict.fromkeys(reading.features, "feature") | dict.fromkeys(reading.targets, "target")
    return {
        "rows": len(reading.table),
        "header": options.header,
        "separator": options.separator,
        "decimal": options.decimal,
        "encoding": options.encoding,
        "sheet": options.sheet,
        "sheets": list(reading.sheets),
        "columns": [
            _describe_column(column, roles.get(index, "ignored"))
            for index, column in enumerate(reading.table.columns)
        ],
        "notes": list(reading.notes),
    }


def _describe_column(column: Column, role: str) -> dict[str, Any]:
    present = column.values[~np.isnan(column.values)]
    facts: dict[str, Any] = {
        "name": column.name,
        "kind": column.form,
        "role": role,
        "missing": len(column.values) - len(present),
    }
    if column.form == "number":
        facts["unit"] = column.unit or None
    if column.kind == "category":
        return facts | {"levels": list(column.levels)}
    if column.kind == "text":
        return facts | {"distinct": len(column.levels)}
    if not len(present):
        return facts | {"mean": None, "min": None, "max": None}
    if column.form == "date":
        return facts | {"min": column.text(present.min()), "max": column.text(present.max())}
    # Scaling by a power of two is exact, and keeps the sum of huge values finite.
    _, power = np.frexp(np.abs(present).max())
    mean = np.ldexp(np.ldexp(present, -power).mean(), power)
    return facts | {"mean": float(mean), "min": float(present.min()), "max": float(present.max())}
