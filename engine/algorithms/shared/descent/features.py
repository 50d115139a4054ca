"""Extra inputs made from the features: powers, products and sines.

Terms are worked out from the user's own numbers and only then scaled, each as a column of its own.
So `Units(features.scale, …)` reports a weight for x² that multiplies the user's x².
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from chalkstep.engine.algorithms.shared.settings import STANDARDISE
from chalkstep.engine.algorithms.shared.typed_weights import LARGEST
from chalkstep.engine.base.arithmetic import SUPERSCRIPTS
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.contract.records import Job
from chalkstep.engine.data.scaling import CANVAS_REACH, Scale, can_descend

MOST_TERMS = 500
MOST_VALUES = 30_000_000
STRAIGHT = Fix("Go back to degree 1", {"degree": 1})


@dataclass(frozen=True)
class Term:
    """A product of features, or its sine: (0, 0) is x₁², and (0, 1) is x₁x₂."""

    factors: tuple[int, ...]
    sine: bool = False

    def name(self, names: Sequence[str]) -> str:
        powers = [
            names[factor] + str(power).translate(SUPERSCRIPTS) * (power > 1)
            for factor, power in Counter(self.factors).items()
        ]
        return ("sin " if self.sine else "") + "·".join(powers)


@lru_cache(maxsize=4)
def polynomial(width: int, degree: int) -> tuple[Term, ...]:
    """Every product of up to `degree` features, lowest first: x₁, x₂, x₁², x₁x₂, x₂² …"""
    count = math.comb(width + degree, degree) - 1
    if degree > 1 and count > MOST_TERMS:
        raise InputError(
            f"Degree {degree} on {width:,} features makes {count:,} terms, "
            f"and the most is {MOST_TERMS}.",
            STRAIGHT,
        )
    return tuple(
        Term(factors)
        for power in range(1, degree + 1)
        for factors in combinations_with_replacement(range(width), power)
    )


def expanded(values: Floats, terms: Sequence[Term]) -> Floats:
    """A column for each term, capped so that a place far off the canvas cannot overflow."""
    columns = np.ascontiguousarray(values.T)

    @cache
    def product(factors: tuple[int, ...]) -> Floats:
        last: Floats = columns[factors[-1]]
        return (product(factors[:-1]) * last).clip(-LARGEST, LARGEST) if factors[1:] else last

    table = [np.sin(product(t.factors)) if t.sine else product(t.factors) for t in terms]
    product.cache_clear()  # it refers to itself, so would outlive this call
    return np.array(table).reshape(len(terms), len(values)).T


@dataclass(frozen=True, eq=False)
class Features:
    """Call it on scaled rows, such as `data.x` or `plane.lift(…)`, to get the model's inputs."""

    terms: tuple[Term, ...]
    names: tuple[str, ...]
    source: Scale  # of the data
    scale: Scale  # of the terms; it is `source` itself when the rows pass through unchanged

    @property
    def unchanged(self) -> bool:
        """Told by an array, since a reopened run shares those but has records of its own."""
        return self.scale.shift is self.source.shift

    def __call__(self, x: Floats) -> Floats:
        if self.unchanged:
            return x
        return self.scale.apply(expanded(self.source.undo(x), self.terms))


def _reach(values: Floats) -> float:
    """The largest size of any value, found without a copy of them all."""
    return float(max(values.max(), -values.min()))


def check_reach(x: Floats) -> None:
    if _reach(x) > LARGEST:
        raise InputError(
            "The features’ values are too large to work out a gradient.",
            STANDARDISE,
        )


def features_of(
    job: Job[Any], terms: Sequence[Term], *, bias: bool = True, saturates: bool = False
) -> Features:
    """Fit the terms' scaling. Without a bias nothing is shifted, as a shift would act as one.

    If the model `saturates`, as hidden units do far from 0, even plain features are brought in.
    """
    data, terms = job.data, tuple(terms)
    plain = terms == polynomial(len(data.names), 1)
    names = data.names if plain else tuple(term.name(data.names) for term in terms)
    free = job.settings.scaling == "auto" and data.scale.method == "none"
    far = saturates and free and _reach(data.x) > CANVAS_REACH
    if plain and not far and (bias or data.scale.method == "none"):
        return Features(terms, names, data.scale, data.scale)
    if not plain and len(data) * len(terms) > MOST_VALUES:
        raise InputError(f"{len(terms)} terms for {len(data):,} rows are too many.", STRAIGHT)
    values = expanded(data.scale.undo(data.x), terms)
    if _reach(values) >= LARGEST:
        raise InputError("The features’ powers are too large to work with.", STRAIGHT)
    if job.dataset.is_exercise and not (job.dataset.drawn or saturates) and can_descend(values):
        free = False
    method = "standard" if free and _reach(values) > CANVAS_REACH else data.scale.method
    scale = Scale.fit(values, method)
    if not bias and method != "none":
        sizes = np.sqrt(np.mean(values**2, axis=0))
        scale = Scale(method, np.zeros(len(terms)), np.where(sizes > 0, sizes, 1.0))
    return Features(terms, names, data.scale, scale)
