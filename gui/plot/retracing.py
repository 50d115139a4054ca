"""Marks that stay the same from frame to frame are painted by repeating the calls to Qt."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from PySide6.QtGui import QPainter

from chalkstep.engine.scene.marks import Mark

MOST_COMPARED = 20_000  # numbers; a larger array is the same only if it is the very one

Call = tuple[Callable[..., object], tuple[object, ...]]


class _Recorder:
    """Stands in for a painter, and notes each call."""

    def __init__(self, painter: QPainter, calls: list[Call]) -> None:
        self._painter, self._calls = painter, calls

    def __getattr__(self, name: str) -> Callable[..., object]:
        method = getattr(QPainter, name)

        def call(*arguments: object) -> object:
            self._calls.append((method, arguments))
            return method(self._painter, *arguments)

        return call


@dataclass(eq=False)
class Trace:
    """What was last painted at one place in a scene's list of marks.

    Working out where and how to paint a small mark takes many times as long as painting it.
    """

    mark: Mark | None = None
    calls: list[Call] | None = None

    def paint(self, painter: QPainter, mark: Mark, work: Callable[[QPainter, Mark], None]) -> None:
        """`work` must leave unchanged whatever it has passed to the painter."""
        before, self.mark = self.mark, mark
        if before is None or not _alike(before, mark):
            self.calls = None  # it will probably change again, so recording would be wasted
            work(painter, mark)
        elif self.calls is None:
            calls: list[Call] = []
            work(cast(QPainter, _Recorder(painter, calls)), mark)
            self.calls = calls
        else:
            for method, arguments in self.calls:
                method(painter, *arguments)


def _alike(one: Mark, other: Mark) -> bool:
    if type(one) is not type(other):
        return False
    return one is other or all(map(_equal, vars(one).values(), vars(other).values()))


def _equal(one: Any, other: Any) -> bool:
    if one is other:
        return True
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        comparable = one.size <= MOST_COMPARED and one.shape == other.shape
        return comparable and one.dtype == other.dtype and one.tobytes() == other.tobytes()
    return type(one) is type(other) and bool(one == other)
