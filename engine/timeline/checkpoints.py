"""States kept so that any earlier one is a short replay away."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from typing import Any

from engine.algorithms.contract import Job
from engine.arrays import footprint

BUDGET_BYTES = 160 * 2**20
OVERHEAD_BYTES = 4096  # the Python objects around a checkpoint's arrays


@dataclass(frozen=True, eq=False)
class Stop:
    """A state and its place: `segment` live edits and `tick` parts from the start."""

    segment: int
    tick: int
    job: Job[Any]
    state: Any

    @property
    def place(self) -> tuple[int, int]:
        return self.segment, self.tick


class Checkpoints:
    """Stops in order, within a memory budget. What the first stop holds is not charged to it."""

    def __init__(self, first: Stop, budget: int = BUDGET_BYTES) -> None:
        self._budget = budget
        self._free = footprint(first).keys()
        self._kept: list[tuple[Stop, dict[int, int]]] = [(first, {})]
        self._holders: Counter[int] = Counter()
        self.nbytes = 0

    @property
    def last(self) -> Stop:
        return self._kept[-1][0]

    def before(self, place: tuple[int, int]) -> Stop:
        """The latest stop at or before a place."""
        return self._kept[self._count_to(place) - 1][0]

    def add(self, stop: Stop) -> None:
        arrays = {key: size for key, size in footprint(stop).items() if key not in self._free}
        arrays[id(stop)] = OVERHEAD_BYTES
        self._kept.append((stop, arrays))
        self.nbytes += sum(size for key, size in arrays.items() if not self._holders[key])
        self._holders.update(arrays.keys())
        while self.nbytes > self._budget and len(self._kept) > 2:
            # Every other one of the older three quarters goes, so gaps widen with age.
            self._drop(slice(1, max(2, len(self._kept) * 3 // 4), 2))

    def forget_after(self, place: tuple[int, int]) -> None:
        self._drop(slice(self._count_to(place), None))

    def _count_to(self, place: tuple[int, int]) -> int:
        return bisect_right(self._kept, place, key=lambda kept: kept[0].place)

    def _drop(self, which: slice) -> None:
        for _, arrays in self._kept[which]:
            for key, size in arrays.items():
                self._holders[key] -= 1
                if not self._holders[key]:
                    del self._holders[key]
                    self.nbytes -= size
        del self._kept[which]
