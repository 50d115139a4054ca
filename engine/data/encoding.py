"""Turning a table's columns into the numbers that an algorithm reads."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, freeze_fields
from engine.data.table import Column


@dataclass(frozen=True, eq=False)
class Encoder:
    """How one column becomes features, as fitted on the training rows."""

    column: int
    names: tuple[str, ...]
    fill: float  # stands in for a missing cell
    codes: Floats | None  # for a category, the features of each level

    def __post_init__(self) -> None:
        freeze_fields(self)

    @classmethod
    def fit(cls, index: int, column: Column) -> "Encoder":
        known = column.values[~np.isnan(column.values)]
        if column.kind == "number":
            return cls(index, (column.name,), float(known.mean()) if len(known) else 0.0, None)
        counts = np.bincount(known.astype(np.int64), minlength=max(1, len(column.levels)))
        names = tuple(f"{column.name} = {level}" for level in column.levels)
        return cls(index, names, float(counts.argmax()), np.eye(len(counts))[:, : len(names)])

    def filled(self, values: Floats) -> Floats:
        return np.where(np.isnan(values), self.fill, values)

    def encode(self, values: Floats) -> Floats:
        values = self.filled(values)
        return values[:, None] if self.codes is None else self.codes[values.astype(np.int64)]
