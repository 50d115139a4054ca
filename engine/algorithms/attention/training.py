"""One head of attention over a few tokens, each with a query, a key and a value of two numbers."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from chalkstep.engine.base.arrays import Bools, Floats
from chalkstep.engine.base.settings import Ui, Unscaled
from chalkstep.engine.contract.records import Moment, State

REACH = 3.0  # of each number, either side of 0
MOST_TOKENS = 6
VECTORS = {"queries": "query_vectors", "keys": "key_vectors", "values": "value_vectors"}
PHASES = ("scores", "scale", "mask", "softmax", "mix")

Number = Annotated[float, Field(ge=-REACH, le=REACH)]
Vectors = Annotated[tuple[tuple[Number, Number], ...], Field(min_length=1, max_length=MOST_TOKENS)]


class AttentionSettings(Unscaled):
    """The sentence takes as many of the vectors as it has words."""

    sentence: Annotated[
        str,
        Field(max_length=200, coerce_numbers_to_str=True),
        Ui("Sentence", f"Up to {MOST_TOKENS} words, which are the tokens."),
    ] = "the cat licks itself"
    scale: Annotated[
        bool, Ui("Scale by √d", "Keeps long vectors from giving one token all the weight.")
    ] = True
    causal: Annotated[
        bool, Ui("Causal mask", "Hides later tokens, as a model that predicts them must.")
    ] = True
    query_vectors: Annotated[Vectors, Ui("Queries", "What each token looks for.", hidden=True)] = (
        (-2.0, -1.0),
        (-1.0, 2.0),
        (2.0, -0.5),
        (1.0, 2.0),
        (-0.5, -2.5),
        (2.5, -2.0),
    )
    key_vectors: Annotated[Vectors, Ui("Keys", "What each token is found by.", hidden=True)] = (
        (-1.5, 0.5),
        (2.0, 1.0),
        (0.5, -1.5),
        (0.0, 1.0),
        (-2.0, -2.0),
        (-2.5, 1.5),
    )
    value_vectors: Annotated[Vectors, Ui("Values", "What each token hands over.", hidden=True)] = (
        (-2.0, 1.0),
        (2.0, 2.0),
        (1.5, -2.0),
        (-1.5, -1.5),
        (0.0, 2.5),
        (2.5, 0.0),
    )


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
    scores = queries @ keys.T
    scaled = scores / math.sqrt(keys.shape[1]) if settings.scale else scores
    seen = np.tri(len(words), dtype=bool) | (not settings.causal)
    shares = np.exp(np.where(seen, scaled, -np.inf))
    weights = shares / shares.sum(axis=1, keepdims=True)
    return Head(
        words=words,
        queries=queries,
        keys=keys,
        values=values,
        scores=scores,
        scaled=scaled,
        seen=seen,
        weights=weights,
        outputs=weights @ values,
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
