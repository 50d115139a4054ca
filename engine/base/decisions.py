"""Operations of `rules` that follow a student's own merges and splits.

Written out in arithmetic, these would multiply in size with every decision.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, pairwise
from statistics import pvariance
from typing import Any

PLACES = 10  # numbers that agree to so many figures are equal by hand


def settled(number: float) -> float:
    """Without what binary fractions add, so that 0.1 + 0.2 is 0.3."""
    return float(f"{number:.{PLACES}g}")


def merge(linkage: str, wanted: str, count: float, *rest: Any) -> float | str:
    """`rest` is the points' names, the distance of each pair, and the merges that were chosen."""
    n = int(count)
    if not 0 < n * (n + 1) // 2 <= len(rest):
        raise ValueError(count)
    names, pairs = rest[:n], list(combinations(range(n), 2))
    apart = dict(zip(pairs, map(float, rest[n:]), strict=False))
    meant: dict[str, tuple[int, ...]] = {f"{names[a]} and {names[b]}": (a, b) for a, b in pairs}
    meant |= {name: (place,) for place, name in enumerate(names)}
    chosen = [point for text in rest[n + len(pairs) :] for point in meant[text]]
    holder, height = list(range(n)), math.nan  # a cluster goes by its first point
    for one, other in zip(chosen[::2], chosen[1::2], strict=True):
        a, b = sorted((holder[one], holder[other]))
        height, sizes = apart.pop((a, b)), Counter(holder)
        for c in sizes.keys() - {a, b}:
            kept, gone = (min(a, c), max(a, c)), (min(b, c), max(b, c))
            gaps = apart[kept], apart.pop(gone), height
            apart[kept] = _joined(linkage, gaps, sizes[a], sizes[b], sizes[c])
        holder = [a if each == b else each for each in holder]
    if wanted == "height":
        return height
    a, b = min(apart, key=lambda pair: settled(apart[pair]))
    answers = {"pair": f"{names[a]} and {names[b]}", "earlier": names[a], "later": names[b]}
    return str(answers[wanted])


def _joined(linkage: str, gaps: tuple[float, float, float], a: int, b: int, c: int) -> float:
    """From a merged cluster to a third, by Lance and Williams. `a`, `b` and `c` are sizes."""
    ac, bc, ab = gaps
    if linkage in ("single", "complete"):
        return min(ac, bc) if linkage == "single" else max(ac, bc)
    if linkage == "average":
        return (a * ac + b * bc) / (a + b)
    if linkage == "centroid":
        return math.sqrt(max(0, (a * ac**2 + b * bc**2 - a * b * ab**2 / (a + b)) / (a + b)))
    return math.sqrt(max(0, ((a + c) * ac**2 + (b + c) * bc**2 - c * ab**2) / (a + b + c)))


def flags(inside: Iterable[bool]) -> str:
    """A set of rows, with a 1 or a 0 for each row of the table."""
    return "".join(str(int(one)) for one in inside)


def side(cut: float, own: float, *values: float) -> str:
    """The rows whose values are on the same side of a cut as `own`."""
    return flags((value > cut) == (own > cut) for value in values)


def in_all(*sets: str) -> str:
    return flags("0" not in row for row in zip(*sets, strict=True))


def remainder(measure: str, inside: str, *rows: Any) -> float:
    """The mean impurity of the branches of a set of rows. A row is its target and its branch."""
    return _remainder(measure, _within(inside, rows))


def threshold(measure: str, inside: str, *rows: Any) -> float:
    """The lowest of the best cuts of a set of rows. A row is its target and its value."""
    own = _within(inside, rows)
    values = sorted({value for _, value in own})
    cuts = [(low + high) / 2 for low, high in pairwise(values)] or values
    best = min(cuts, key=lambda cut: settled(_remainder(measure, [(y, x > cut) for y, x in own])))
    return float(best)


def _within(inside: str, rows: Sequence[Any]) -> list[tuple[Any, Any]]:
    every = zip(inside, rows[::2], rows[1::2], strict=True)
    return [(target, other) for flag, target, other in every if flag == "1"]


def _remainder(measure: str, rows: Sequence[tuple[Any, Any]]) -> float:
    branches = defaultdict(list)
    for target, branch in rows:
        branches[branch].append(target)
    return sum(len(each) * _impurity(measure, each) for each in branches.values()) / len(rows)


def _impurity(measure: str, targets: list[float]) -> float:
    if measure == "mse":
        return pvariance(targets)
    shares = [count / len(targets) for count in Counter(targets).values()]
    if measure == "gini":
        return 1 - sum(share**2 for share in shares)
    return sum(share * math.log2(1 / share) for share in shares)


DECISIONS: dict[str, Callable[..., float | str]] = {
    "merge": merge,
    "side": side,
    "in all": in_all,
    "remainder": remainder,
    "threshold": threshold,
}
