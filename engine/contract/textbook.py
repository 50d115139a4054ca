"""An algorithm's `textbook.py` as text, and the lines of it that belong to each phase."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

# "# Predict: ..." begins the block of a phase, and "# Loss, gradient: ..." that of two.
MARK = re.compile(r"( *)# ([A-Z][\w ,-]*):")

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
