"""Whether a cached state has the form that today's code gives it.

Kernels do not check their indices, and another release may have laid the same fields out in
another way. So a cached state is compared with specimens: the first few states of the same job.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.learning import DivergedError
from chalkstep.engine.contract.records import Job, State
from chalkstep.engine.saving.tables import require

SPECIMEN_PARTS = 2  # a trace may refer to the part before its own

# What the specimens are too few to show, by the end of the way to it.
BATCH = ".last.rows"  # fewer at the end of an epoch
ROWS = (BATCH, ".alike.neighbours")  # any rows of the data
RAGGED = (BATCH, ".drafts", ".checks", ".alike.pairs", ".alike.p")  # of any length
TALLIES = (".counts", ".tries", ".updates")  # whole numbers that are not indices


def specimens_from(algorithm: AnyAlgorithm, state: State, job: Job[Any]) -> list[State]:
    states = [state]
    with suppress(DivergedError):
        while len(states) <= SPECIMEN_PARTS and states[-1].status == "running":
            states.append(algorithm.advance(states[-1], job, 1)[0])
    return states


def vet(value: Any, specimens: Sequence[Any], rows: int, way: str = "") -> None:
    """Raise ValueError unless the value is formed like the specimens, for data of so many rows."""
    kin = [one for one in specimens if _kind(one) is _kind(value)]
    if not kin:  # such as a best score, which is None until there is one
        require(all(one is None for one in specimens) and _is_plain(value))
    elif isinstance(value, np.ndarray):
        _vet_array(value, kin, rows, way)
    elif _is_constant(kin):
        require(value == kin[0])
    elif names := _field_names(value):
        for name in names:
            own = [getattr(one, name) for one in kin]
            vet(getattr(value, name), own, rows, f"{way}.{name}")
    elif isinstance(value, tuple | list):
        _vet_items(value, kin, rows, way)
    elif isinstance(value, Integral):
        require(int(value) >= min(0, *kin))


def _vet_array(array: NDArray[Any], kin: Sequence[NDArray[Any]], rows: int, way: str) -> None:
    model = kin[-1]
    fixed = slice(int(_any_length(kin, way)), None)
    require(array.dtype == model.dtype and array.ndim == model.ndim)
    require(array.shape[fixed] == model.shape[fixed])
    require(array.flags.c_contiguous or not all(one.flags.c_contiguous for one in kin))
    if array.dtype.kind == "f":
        require(bool(np.isfinite(array).all()) or not all(np.isfinite(one).all() for one in kin))
    elif array.dtype.kind in "iu" and array.size:
        highest = rows - 1 if way.endswith(ROWS) else max(one.max(initial=0) for one in kin)
        require(array.min() >= min(one.min(initial=0) for one in kin))
        require(way.endswith(TALLIES) or array.max() <= highest)


def _vet_items(items: Sequence[Any], kin: Sequence[Sequence[Any]], rows: int, way: str) -> None:
    if _any_length(kin, way):
        for item in items:
            vet(item, [other for one in kin for other in one], rows, way)
        return
    require(len(items) == len(kin[0]))
    for item, *others in zip(items, *kin, strict=True):
        vet(item, others, rows, way)


def _is_constant(kin: Sequence[Any]) -> bool:
    """Whether these are one record that compares by value, as a network's layout is."""
    by_value = is_dataclass(kin[0]) and type(kin[0]).__eq__ is not object.__eq__
    return by_value and len(kin) > 1 and all(one == kin[0] for one in kin)


def _any_length(kin: Sequence[Any], way: str) -> bool:
    lengths = {one.shape[:1] if isinstance(one, np.ndarray) else len(one) for one in kin}
    return len(lengths) > 1 or way.endswith(RAGGED)


def _field_names(value: Any) -> Sequence[str]:
    if is_dataclass(value):
        return [field.name for field in fields(value)]
    return getattr(value, "_fields", ())


def _kind(value: object) -> type:
    """NumPy's numbers count as Python's."""
    return next((kind for kind in (Integral, Real) if isinstance(value, kind)), type(value))


def _is_plain(value: object) -> bool:
    return all(map(_is_plain, value)) if type(value) is tuple else isinstance(value, Real | str)
