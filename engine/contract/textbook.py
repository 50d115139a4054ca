"""An algorithm's `textbook.py` as text, and the lines of it that belong to each phase."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import ModuleType

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.base.arithmetic import figure

# "# Predict: ..." begins the block of a phase, and "# Loss, gradient: ..." that of two.
MARK = re.compile(r"( *)# ([A-Z][\w ,-]*):")

# What a line assigns to: "z = …", "a, b += …" or "for i, row in …".
ASSIGNED = re.compile(r"\s*(?:for ([\w, ()]+) in |([\w., ()]+?)(?:\[.*?\])? ?[-+*/]?= )")
SHOWN, WHOLE = 4, 6  # numbers along each side of an array, and in a list that is not cut

# Shared code that a textbook calls, such as an optimiser.
Pieces = tuple[ModuleType | Callable[..., object], ...]


@dataclass(frozen=True)
class Textbook:
    """Source that a student can read and run. It is only read here, so torch stays unloaded."""

    source: str

    def lines_of(self, phase: str) -> tuple[int, ...]:
        """The lines, from 0, of the blocks marked for a phase. "Forward" marks "forward 2" too.

        A block ends at a blank line, at the next mark, or where its indentation does.
        """
        found, margin = [], None
        for number, line in enumerate(self.source.splitlines()):
            if mark := MARK.match(line):
                names = mark[2].lower().split(", ")
                meant = any(f"{phase.lower()} ".startswith(f"{name} ") for name in names)
                margin = mark[1] if meant else None
            elif margin is not None and not (line and line.startswith(margin)):
                margin = None
            if margin is not None:
                found.append(number)
        return tuple(found)

    def line_with(self, name: str, phase: str) -> int | None:
        """The line of a phase that last gives a name its value, or else the first to use it."""
        return _line_with(name, self._code_of(phase))

    def values_by_line(self, phase: str, values: Mapping[str, str]) -> dict[int, list[str]]:
        """Texts such as "z = 0.5", for the lines under which they belong."""
        code = self._code_of(phase)
        placed: dict[int, list[str]] = {}
        for name, text in values.items():
            if (line := _line_with(name, code)) is not None:
                placed.setdefault(line, []).append(f"{name} = {text}")
        return placed

    def _code_of(self, phase: str) -> dict[int, str]:
        """A phase's lines by number, without their comments."""
        lines = self.source.splitlines()
        return {number: lines[number].partition("#")[0] for number in self.lines_of(phase)}


def _line_with(name: str, code: dict[int, str]) -> int | None:
    word = re.compile(rf"(?<![\w.]){re.escape(name)}(?!\w)")
    for number in reversed(code):
        if (found := ASSIGNED.match(code[number])) and word.search(found[1] or found[2]):
            return number
    return next((number for number in code if word.search(code[number])), None)


def value_text(value: ArrayLike) -> str:
    """A variable's value on one line. An array that is cut short gives its shape."""
    array = np.asarray(value)
    if array.ndim == 1 and len(array) <= WHOLE:
        return _written(array, WHOLE)
    if max(array.shape, default=0) <= SHOWN and array.size <= 3 * SHOWN:
        return _written(array)
    return f"shape {' × '.join(f'{side:,}' for side in array.shape)}: {_written(array)}"


def _written(array: np.ndarray, most: int = SHOWN) -> str:
    if not array.ndim:
        return figure(float(array)) if array.dtype.kind in "fiu" else str(array)
    shown = [_written(np.asarray(item)) for item in array[:most]]
    return f"[{', '.join(shown)}{', …' if len(array) > most else ''}]"
