"""The order of a category's levels, for ordinal codes."""

import re
from collections.abc import Sequence

LADDERS = (
    "none, very low, low, med, mid, medium, moderate, normal, high, very high, vhigh",
    "tiny, very small, small, med, medium, big, large, very large, huge",
    "xxs, xs, s, m, l, xl, xxl",
    "freezing, cold, cool, mild, warm, hot",
    "very bad, very poor, bad, poor, fair, average, ok, good, very good, great, excellent",
    "never, rarely, sometimes, often, usually, always",
    "strongly disagree, disagree, neutral, agree, strongly agree",
    "empty, none, few, some, many, more, most, full, all",
    "child, teen, young, youth, adult, middle aged, senior, old",
    "short, medium, long, tall",
    "weak, light, mild, moderate, medium, strong, heavy, severe",
    "first, second, third, fourth, fifth",
    "primary, secondary, high school, bachelor, master, phd",
    "mon, tue, wed, thu, thur, fri, sat, sun",
    "monday, tuesday, wednesday, thursday, friday, saturday, sunday",
    "jan, feb, mar, apr, may, jun, jul, aug, sep, oct, nov, dec",
)


def ordered(levels: Sequence[str], wanted: Sequence[str] = ()) -> tuple[str, ...]:
    """The `wanted` levels first, and any others in their natural order."""
    present = set(levels)
    return tuple(dict.fromkeys([*(w for w in wanted if w in present), *_natural(levels)]))


def _natural(levels: Sequence[str]) -> list[str]:
    """Up a familiar ladder if all are on one; otherwise alphabetical, with numbers by value."""
    plain = {level: re.sub(r"[\s_-]+", " ", level.casefold()) for level in levels}
    for ladder in LADDERS:
        rungs = ladder.split(", ")
        if all(word in rungs for word in plain.values()):
            return sorted(levels, key=lambda level: rungs.index(plain[level]))
    return sorted(levels, key=_text_and_numbers)


def _text_and_numbers(level: str) -> list[str | float]:
    parts = re.split(r"((?:^-)?\d+(?:\.\d+)?)", level.casefold())
    return [float(part) if index % 2 else part for index, part in enumerate(parts)]
