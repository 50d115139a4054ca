"""Finding the best question to ask in a node, from its stretch of the sorted lists."""

import math
from typing import NamedTuple

import numpy as np

from chalkstep.engine.algorithms.shared.trees.compiling import compiled
from chalkstep.engine.algorithms.shared.trees.lists_kernel import ROW, sort_rows
from chalkstep.engine.algorithms.shared.trees.prediction_kernel import BITS
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.kernels.simd.compiling import LEAN, inlined

ENTROPY, GINI, ERROR, SQUARES = range(4)
BY_GAIN, BY_RATIO, BY_RATIO_ABOVE_AVERAGE = range(3)
TIE = 1e-12  # remainders this close differ only by rounding
ALL_SUBSETS = 8  # of so many values every subset is tried


class Desk(NamedTuple):
    """The room that a search works in, made once for a whole tree."""

    order: Ints  # of the columns to try
    found: Floats  # for each that has a question: the column, threshold, remainder and merit
    ranked: Ints  # the best rows of `found`
    afresh: Ints  # these three are for `sort_rows`
    spare: Ints
    digits: Ints
    gathered: Floats  # these for `_cut`
    below: Floats
    above: Floats
    groups: Floats  # and these for a category
    sides: Floats


@inlined
def disorder(tally: Floats, weight: float, measure: int, terms: Floats) -> float:
    """Weight × impurity. For numbers that lacks the sum of squares, which no split changes."""
    size = summed = 0.0
    if len(terms):
        for c in range(len(tally)):
            summed += terms[np.uint32(tally[c])]
        return terms[np.uint32(weight)] - summed
    if measure == SQUARES:
        for c in range(len(tally)):
            summed += tally[c] * tally[c]
        return -summed / (weight * len(tally))
    for c in range(len(tally)):
        share = max(tally[c], 0.0)  # subtraction can leave a hair less
        size += share
        if measure == GINI:
            summed += share * share
        elif measure == ERROR:
            summed = max(summed, share)
        elif share:
            summed += share * np.log2(share)
    if measure == ERROR or not size:
        return size - summed
    return size - summed / size if measure == GINI else size * np.log2(size) - summed


@inlined
def _bits(part: float, whole: float) -> float:
    return -part / whole * np.log2(part / whole) if part > 0 else 0.0


@inlined
def _cut_one_target(
    entries: Ints, pulls: Floats, weight: float, min_leaf: int, tie: float
) -> tuple[float, int]:
    """The greatest fall in variance, and how many rows lie below its threshold."""
    best, bar, at, below, pulled = 0.0, -1.0, 0, 0.0, 0.0
    for i in range(len(entries) - min_leaf):
        entry = entries[i]
        below += pulls[entry & ROW, 0]
        pulled += pulls[entry & ROW, 1]
        spread = below * max(weight - below, TIE * weight)
        differs = (entry ^ entries[i + 1]) > ROW
        if (pulled * pulled > bar * spread) & differs & (i + 1 >= min_leaf):
            best, at = pulled * pulled / spread, i + 1
            bar = best + tie
    return best, at


@inlined
def _cut(
    entries: Ints, labels: Ints, pulls: Floats, below: Floats, above: Floats, gathered: Floats,
    weight: float, measure: int, terms: Floats, min_leaf: int, tie: float,
) -> tuple[float, int]:  # fmt: skip
    """The least `disorder`, and how many rows lie below its threshold. `above` has the tally."""
    least, at, left = np.inf, 0, 0.0
    below[:] = 0
    for i in range(len(entries)):  # gathering these first halves the time
        gathered[i, 0] = pulls[entries[i] & ROW, 0]
        gathered[i, 1] = labels[entries[i] & ROW] if measure != SQUARES else 0
    for i in range(len(entries) - min_leaf):
        left += gathered[i, 0]
        if measure == SQUARES:
            for t in range(len(below)):
                below[t] += pulls[entries[i] & ROW, 1 + t]
                above[t] = -below[t]
        else:
            below[np.uint32(gathered[i, 1])] += gathered[i, 0]
            above[np.uint32(gathered[i, 1])] -= gathered[i, 0]
        if i + 1 >= min_leaf and (entries[i] ^ entries[i + 1]) > ROW:
            right = max(weight - left, TIE * weight)
            mixed = disorder(below, left, measure, terms) + disorder(above, right, measure, terms)
            if mixed < least - tie * weight:
                least, at = mixed, i + 1
    return least, at


@inlined
def _by_value(
    entries: Ints, values: Floats, labels: Ints, pulls: Floats, measure: int, groups: Floats
) -> int:
    """For each category that is present: its code, rows, weight and tally. Gives how many."""
    found = -1
    for i in range(len(entries)):
        row = entries[i] & ROW
        if i == 0 or (entries[i] ^ entries[i - 1]) > ROW:
            found += 1
            groups[found] = 0
            groups[found, 0] = values[row]
        groups[found, 1] += 1
        groups[found, 2] += pulls[row, 0]
        if measure == SQUARES:
            for t in range(1, pulls.shape[1]):
                groups[found, 2 + t] += pulls[row, t]
        else:
            groups[found, 3 + labels[row]] += pulls[row, 0]
    return found + 1


@compiled(**LEAN)
def _each_value(
    groups: Floats, weight: float, measure: int, terms: Floats, min_leaf: int
) -> tuple[float, float, float]:
    """With a branch for each value: `disorder`, no threshold, and the split information."""
    mixed = information = 0.0
    for g in range(len(groups)):
        if groups[g, 1] < min_leaf:
            return np.inf, 0.0, 0.0
        mixed += disorder(groups[g, 3:], groups[g, 2], measure, terms)
        information += _bits(groups[g, 2], weight)
    return mixed, 0.0, information


@inlined
def _subset(groups: Floats, number: int) -> int:
    """One of the subsets to try, as bits. Of many values, the lowest by some class or target."""
    if len(groups) <= ALL_SUBSETS:
        return number + 1
    by, taken, subset = 3 + number // (len(groups) - 1), 1 + number % (len(groups) - 1), 0
    for _ in range(taken):
        lowest, least = 0, np.inf
        for g in range(len(groups)):
            if not subset >> g & 1 and groups[g, by] / groups[g, 2] < least:
                lowest, least = g, groups[g, by] / groups[g, 2]
        subset |= 1 << lowest
    return subset


@inlined
def _in_two(
    groups: Floats, sides: Floats, weight: float, measure: int, terms: Floats, min_leaf: int,
    tie: float,
) -> tuple[float, float, float]:  # fmt: skip
    """The least `disorder` of two branches, the smaller's codes as bits, and the information."""
    count, least, best, information = len(groups), np.inf, 0, 0.0
    tries = 2 ** (count - 1) - 1 if count <= ALL_SUBSETS else (count - 1) * (groups.shape[1] - 3)
    for number in range(tries):
        subset, members, inside, outside = _subset(groups, number), 0, 0, 0
        sides[:] = 0
        for g in range(count):
            within = subset >> g & 1
            members += within
            inside |= within << int(groups[g, 0])
            outside |= (1 - within) << int(groups[g, 0])
            for part in range(groups.shape[1]):
                sides[within, part] += groups[g, part]
        mixed, _, bits = _each_value(sides, weight, measure, terms, min_leaf)
        if mixed < least - tie * weight:
            least, best, information = mixed, inside if 2 * members <= count else outside, bits
    return least, float(best), information


@inlined
def _one_against_rest(
    groups: Floats, sides: Floats, weight: float, measure: int, terms: Floats, min_leaf: int,
    tie: float,
) -> tuple[float, float, float]:  # fmt: skip
    """As `_in_two`, where the smaller branch has a single value."""
    least, best, information = np.inf, 0.0, 0.0
    sides[:] = 0
    for g in range(len(groups)):
        for part in range(groups.shape[1]):
            sides[2, part] += groups[g, part]
    for g in range(len(groups)):
        for part in range(groups.shape[1]):
            sides[0, part], sides[1, part] = groups[g, part], sides[2, part] - groups[g, part]
        sides[1, 2] = max(sides[1, 2], TIE * weight)
        mixed, _, bits = _each_value(sides[:2], weight, measure, terms, min_leaf)
        if mixed < least - tie * weight:
            least, best, information = mixed, math.ldexp(1.0, int(groups[g, 0])), bits
    return least, best, information


@inlined
def _on_category(
    groups: Floats, levels: int, sides: Floats, weight: float, measure: int, terms: Floats,
    min_leaf: int, tie: float, binary: int,
) -> tuple[float, float, float]:  # fmt: skip
    if not binary:
        return _each_value(groups, weight, measure, terms, min_leaf)
    if levels > BITS:
        return _one_against_rest(groups, sides, weight, measure, terms, min_leaf, tie)
    return _in_two(groups, sides[:2], weight, measure, terms, min_leaf, tie)


@inlined
def _threshold(values: Floats, entries: Ints, at: int) -> float:
    """Halfway between two neighbouring values."""
    lower, upper = values[entries[at - 1] & ROW], values[entries[at] & ROW]
    middle = lower / 2 + upper / 2
    return middle if middle < upper else lower


@inlined
def _rank_questions(found: Floats, before: float, choice: int, tie: float, ranked: Ints) -> int:
    """Order the rows of `found` (column, threshold, remainder, information) by their merit."""
    average = 0.0
    for i in range(len(found)):
        average += (before - found[i, 2]) / len(found)
    for i in range(len(found)):
        gain = before - found[i, 2]
        merit = -found[i, 2] if choice == BY_GAIN else gain / found[i, 3] if gain > tie else 0.0
        if choice == BY_RATIO_ABOVE_AVERAGE and gain < average - tie:
            merit -= 2  # no ratio is above 1
        found[i, 3], place = merit, min(i, len(ranked))
        while place and merit > found[ranked[place - 1], 3] + tie:
            if place < len(ranked):
                ranked[place] = ranked[place - 1]
            place -= 1
        if place < len(ranked):
            ranked[place] = i
    return min(len(found), len(ranked))


@inlined
def ask(
    columns: Floats, sorted_lists: Ints, levels: Ints, labels: Ints, terms: Floats,
    rules: tuple[int, ...], lists: Ints, first: int, last: int, pulls: Floats, tally: Floats,
    weight: float, before: float, desk: Desk,
) -> int:  # fmt: skip
    """Find each column's best question for a node, and rank them on the desk. Gives how many."""
    measure, choice, outputs, _, min_leaf, drawn, binary, _, by_row = rules
    order, found, ranked, afresh, spare, digits, gathered, below, above, groups, sides = desk
    numeric, single = measure == SQUARES, pulls.shape[1] == 2
    tie, tried, asked = TIE * before if numeric else TIE, 0, 0
    for turn in range(len(order)):
        c = int(order[turn])
        entries = afresh[: last - first] if by_row else lists[c, first:last]
        if by_row:
            sort_rows(sorted_lists[c], lists[0, first:last], entries, spare, digits)
        if (entries[0] ^ entries[-1]) <= ROW:
            continue
        mixed, cut, information, at = np.inf, 0.0, 0.0, 0
        if levels[c]:
            present = _by_value(entries, columns[c], labels, pulls, measure, groups)
            mixed, cut, information = _on_category(
                groups[:present], levels[c], sides, weight, measure, terms, min_leaf, tie,
                binary,
            )  # fmt: skip
        elif single:
            times = 1 if numeric else 2
            fall, at = _cut_one_target(entries, pulls, weight, min_leaf, tie / times)
            if at:
                mixed = weight * (-fall if numeric else before - 2 * fall)
        else:
            for label in range(outputs):
                above[label] = tally[label]
            mixed, at = _cut(
                entries, labels, pulls, below, above, gathered, weight, measure, terms,
                min_leaf, tie,
            )  # fmt: skip
        if at:
            cut, part = _threshold(columns[c], entries, at), 0.0
            if choice != BY_GAIN:
                for entry in entries[:at]:
                    part += pulls[entry & ROW, 0]
                information = _bits(part, weight) + _bits(weight - part, weight)
        if mixed < np.inf:
            left = mixed / weight + (before if numeric else 0.0)
            found[asked, 0], found[asked, 1], found[asked, 3] = c, cut, information
            found[asked, 2] = left if left > tie else 0.0
            asked += 1
        tried += 1
        if tried == drawn:
            break
    return _rank_questions(found[:asked], before, choice, tie, ranked)
