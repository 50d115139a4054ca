"""Any model state as JSON and arrays, so that no algorithm needs saving code of its own.

Whatever a state shares with its surroundings, such as the training rows, is named and not stored.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chalkstep.engine.base.settings import Settings
from chalkstep.engine.saving.archive import PLAIN_KINDS, Members

COLLECTIONS: dict[str, type] = {"tuple": tuple, "list": list, "frozenset": frozenset}

Surroundings = Mapping[str, NDArray[Any]]


def arrays_within(value: object, path: str) -> Iterator[tuple[str, NDArray[Any]]]:
    """Each array with the way to it, such as "job.data.x"."""
    if isinstance(value, np.ndarray):
        yield path, value
    elif is_dataclass(value):
        for field in fields(value):
            yield from arrays_within(getattr(value, field.name), f"{path}.{field.name}")
    elif isinstance(value, tuple) and value and not isinstance(value[0], str | int | float):
        for index, item in enumerate(value):
            yield from arrays_within(item, f"{path}.{index}")


class Packer:
    """Collects in `members` the arrays of the values that it packs, each once.

    `kinds` has the classes of the records among them, by name.
    """

    def __init__(self) -> None:
        self.members: Members = {}
        self.kinds: dict[str, type] = {}
        self._stored: dict[object, str] = {}
        self._around: dict[object, str] = {}

    def pack(self, value: object, surroundings: Surroundings) -> Any:
        """Raises TypeError for what cannot be saved."""
        self._around = {_memory(array): path for path, array in surroundings.items()}
        return self._pack(value)

    def _pack(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (bool, int, str) or (kind is float and math.isfinite(value)):
            return value
        if kind is float:
            return {"float": str(value)}
        if isinstance(value, np.generic) and value.dtype.kind in PLAIN_KINDS:
            return {"scalar": value.dtype.str, "value": self._pack(value.item())}
        if kind is np.ndarray and value.dtype.kind in PLAIN_KINDS:
            return self._pack_array(value)
        if kind in COLLECTIONS.values():
            return {"collection": kind.__name__, "items": [self._pack(item) for item in value]}
        if kind is dict:
            return {"dict": self._pack(tuple(value.items()))}
        if not (names := field_names(kind)):
            raise TypeError(f"{kind} is not a record")
        self.kinds[kind.__name__] = kind
        own = {name: self._pack(getattr(value, name)) for name in names}
        return {"class": [kind.__module__, kind.__name__], "fields": own}

    def _pack_array(self, array: NDArray[Any]) -> Any:
        memory = _memory(array)
        if memory in self._around:
            return {"shared": self._around[memory]}
        name = self._stored.setdefault(memory, f"cache/{len(self._stored)}.npy")
        self.members[name] = array
        return {"array": name, "writeable": array.flags.writeable}


def unpack(
    packed: Any,
    stored: Callable[[str], NDArray[Any]],
    surroundings: Surroundings,
    kinds: Mapping[str, Any],
) -> Any:
    """Raises an exception if a record is not among `kinds`, or has since gained a field."""

    def again(inner: Any) -> Any:
        return unpack(inner, stored, surroundings, kinds)

    match packed:
        case None | bool() | int() | float() | str():
            return packed
        case {"float": text}:
            return float(text)
        case {"scalar": str(code), "value": value} if np.dtype(code).kind in PLAIN_KINDS:
            return np.dtype(code).type(again(value))
        case {"shared": path}:  # on another processor, even its length may differ
            return surroundings[path]
        case {"array": name, "writeable": writeable}:
            array = stored(name)
            array.flags.writeable &= bool(writeable)
            return array
        case {"collection": name, "items": items}:
            return COLLECTIONS[name](map(again, items))
        case {"dict": items}:
            return dict(again(items))
        case {"class": [_, name], "fields": own}:
            kind = kinds[name]
            if issubclass(kind, Settings):
                return kind.saved({key: again(value) for key, value in own.items()})
            return _build(kind, {key: again(own[key]) for key in field_names(kind)})
    raise TypeError("an unknown kind of value")


def field_names(kind: Any) -> Sequence[str]:
    """Of a frozen dataclass, settings or a named tuple. Anything else has none."""
    if is_dataclass(kind) and vars(kind)["__dataclass_params__"].frozen:
        return [field.name for field in fields(kind)]
    return list(kind.model_fields) if issubclass(kind, Settings) else getattr(kind, "_fields", ())


def _build(kind: Any, values: dict[str, Any]) -> Any:
    if issubclass(kind, tuple):
        return tuple.__new__(kind, values.values())
    record = object.__new__(kind)  # none of the class's own code runs
    for name, value in values.items():
        object.__setattr__(record, name, value)
    return record


def _memory(array: NDArray[Any]) -> object:
    """Equal for views that show the same numbers in the same way."""
    return array.__array_interface__["data"], array.shape, array.strides, array.dtype.str
