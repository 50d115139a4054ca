"""States kept so that any earlier one is a short replay away."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.engine.base.arrays import footprint
from chalkstep.engine.contract.records import Job

BUDGET_BYTES = 160 * 2**20
MOST_STOPS = 2000  # so that a small model's memory levels off within a minute of play
# The Python objects around a checkpoint, and around each of its arrays.
STOP_BYTES = 4096
ARRAY_BYTES = 512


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


@dataclass(eq=False)
class _Kept:
    stop: Stop
    sizes: dict[int, int]  # bytes, by the id of what holds them
    seconds: float  # the work of getting here from the checkpoint before


class Checkpoints:
    """Stops in order, within a memory budget. What the first stop holds is not charged to it.

    Those that are `stored` came from a file. Another computer may have made them, so a replay need
    not give them back, and they are the last to be thinned.
    """

    def __init__(self, first: Stop, budget: int = BUDGET_BYTES) -> None:
        self._budget = budget
        self._kept = [_Kept(first, {}, 0.0)]
        self._job, self._job_sizes = first.job, dict[int, int]()
        self._holders: Counter[int] = Counter()
        self.nbytes = 0
        self.stored: dict[tuple[int, int], Stop] = {}  # the most needed first

    @property
    def last(self) -> Stop:
        return self._kept[-1].stop

    def before(self, place: tuple[int, int]) -> Stop:
        """The latest stop at or before a place."""
        return self._kept[self._count_to(place) - 1].stop

    def next_stored(self, place: tuple[int, int]) -> Stop | None:
        later = [other for other in self.stored if other > place]
        return self.stored[min(later)] if later else None

    def spread(self, count: int) -> list[Stop]:
        """Up to `count` stops along the run, where no stored one is near. The most needed first."""
        if not count:
            return []
        near = sum(self.last.place) / (2 * count)
        stops = [kept.stop for kept in self._kept[1:]]
        return _spread(stops, list(self.stored.values()), count, near)

    def take_up(
        self, stops: Sequence[Stop], stored: frozenset[tuple[int, int]], gap: float
    ) -> None:
        """Keep the stops of a recorded run, each about `gap` seconds of work from the next."""
        unique = {stop.place: stop for stop in stops if stop.place > (0, 0)}
        from_file = [stop for place, stop in unique.items() if place in stored]
        self.stored = {stop.place: stop for stop in _spread(from_file, [], len(from_file), 0)}
        for stop in unique.values():
            self.add(stop, gap)

    def add(self, stop: Stop, seconds: float = 0.0) -> None:
        """Keep a stop that lies `seconds` of work after the one before it."""
        if stop.job is not self._job:  # a wide table takes too long to measure every time
            self._job, self._job_sizes = stop.job, self._charges(stop.job)
        sizes = self._job_sizes | self._charges(stop.state)
        sizes[id(stop)] = STOP_BYTES
        self._kept.insert(self._count_to(stop.place), _Kept(stop, sizes, seconds))
        self.nbytes += sum(size for key, size in sizes.items() if not self._holders[key])
        self._holders.update(sizes.keys())
        while len(self._kept) > (2 if self.nbytes > self._budget else MOST_STOPS):
            self._thin()

    def forget_after(self, place: tuple[int, int]) -> None:
        count = self._count_to(place)
        for gone in self._kept[count:]:
            self._release(gone)
        del self._kept[count:]

    @cached_property
    def _free(self) -> set[int]:
        return set(footprint(self._kept[0].stop))

    def _charges(self, value: object) -> dict[int, int]:
        arrays = footprint(value).items()
        return {key: size + ARRAY_BYTES for key, size in arrays if key not in self._free}

    def _count_to(self, place: tuple[int, int]) -> int:
        return bisect_right(self._kept, place, key=lambda kept: kept.stop.place)

    def _thin(self) -> None:
        """Of the older three quarters, drop the few whose loss leaves the shortest gaps.

        Recent stops stay close together, and the longest replay grows only as the run does.
        """
        kept = self._kept
        inner = range(1, len(kept) - 1)
        spare = [i for i in inner if kept[i].stop.place not in self.stored] or inner
        older = spare[: max(1, len(spare) * 3 // 4)]
        cheapest = sorted(older, key=lambda i: kept[i].seconds + kept[i + 1].seconds)
        dropped: set[int] = set()
        for index in cheapest[: len(older) // 16 + 1]:
            if index - 1 not in dropped and index + 1 not in dropped:
                dropped.add(index)
                kept[index + 1].seconds += kept[index].seconds
                self._release(kept[index])
        self._kept = [one for index, one in enumerate(kept) if index not in dropped]

    def _release(self, gone: _Kept) -> None:
        self.stored.pop(gone.stop.place, None)
        for key, size in gone.sizes.items():
            self._holders[key] -= 1
            if not self._holders[key]:
                del self._holders[key]
                self.nbytes -= size


def _spread(stops: Sequence[Stop], taken: Sequence[Stop], count: int, near: float) -> list[Stop]:
    """Up to `count` of the stops, none `near` one that is taken. Each halves the widest gap left.

    So however few are kept from the front of the list, they lie all along the run.
    """
    along = np.array([sum(stop.place) for stop in stops], dtype=float)
    gaps = along.copy()  # to the start, or to whichever chosen stop is nearer
    for stop in taken:
        away = np.abs(along - sum(stop.place))
        gaps = np.where(away < near, 0, np.minimum(gaps, away))
    chosen: list[Stop] = []
    while len(chosen) < count and gaps.any():
        index = int(gaps.argmax())
        chosen.append(stops[index])
        gaps = np.minimum(gaps, np.abs(along - along[index]))
    return chosen
