"""One head of attention over a few tokens, each with a query, a key and a value of two numbers."""

from dataclasses import dataclass

import numpy as np

from chalkstep.engine.algorithms.attention.settings import VECTORS, AttentionSettings
from chalkstep.engine.algorithms.attention.textbook import attention
from chalkstep.engine.base.arrays import Bools, Floats
from chalkstep.engine.contract.records import Moment, State

PHASES = ("scores", "scale", "mask", "softmax", "mix")


@dataclass(frozen=True, eq=False, kw_only=True)
class Head(State):
    """The tables have a row for each query and a column for each key."""

    words: tuple[str, ...]
    queries: Floats
    keys: Floats
    values: Floats
    scores: Floats
    scaled: Floats
    seen: Bools
    weights: Floats
    outputs: Floats


HeadMoment = Moment[AttentionSettings, Head]


def attend(settings: AttentionSettings) -> Head:
    words = tuple(settings.sentence.split())
    given = (getattr(settings, name) for name in VECTORS.values())
    queries, keys, values = (np.array(vectors[: len(words)]) for vectors in given)
    scores, scaled, seen, weights, outputs = attention(
        queries, keys, values, settings.scale, settings.causal
    )
    return Head(
        words=words,
        queries=queries,
        keys=keys,
        values=values,
        scores=scores,
        scaled=scaled,
        seen=seen,
        weights=weights,
        outputs=outputs,
    )


def pair_of(moment: HeadMoment) -> tuple[int, int]:
    """The query and the key in hand: those selected, or this step's and its best match."""
    head, last = moment.state, len(moment.state.words) - 1
    cell = moment.selected("cell")
    query = min((cell or moment.selected("queries") or ((head.step - 1) % (last + 1),))[0], last)
    key = cell or moment.selected("keys") or moment.selected("values")
    return query, min(key[-1], last) if key else int(head.weights[query].argmax())


def stage_of(moment: HeadMoment) -> int:
    """How many of the phases have been worked out. Before the first step, all are on show."""
    return moment.phase + 1 if moment.state.step else len(PHASES)
