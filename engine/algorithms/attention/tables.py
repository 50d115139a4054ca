"""Attention as tables to hand in, and as the textbook's variables."""

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.algorithms.attention.training import PHASES, HeadMoment, pair_of, stage_of
from chalkstep.engine.base.hand_in import Entry, HandIn

HEADER = ("key", "k₁", "k₂", "q · k", "s", "exp(s)", "w", "w v₁", "w v₂")
FILLED = dict(zip(PHASES, (4, 5, 5, 7, 9), strict=True))  # columns, by then


def tables(moment: HeadMoment) -> list[HandIn]:
    return [_token(moment), _weights(moment)]


def _token(moment: HeadMoment) -> HandIn:
    head, (query, key) = moment.state, pair_of(moment)
    phase, seen = PHASES[stage_of(moment) - 1], head.seen[query]
    powers, weights = np.where(seen, np.exp(head.scaled[query]), 0), head.weights[query]
    columns = head.keys, head.scores[query], head.scaled[query], powers, weights
    values = np.column_stack([*columns, weights[:, None] * head.values + 0.0]).tolist()
    rows: list[list[Entry]] = [[word, *row] for word, row in zip(head.words, values, strict=True)]
    if phase not in ("scores", "scale"):
        for hidden in np.flatnonzero(~seen).tolist():
            rows[hidden][HEADER.index("s")] = "masked"
    sums: list[Entry] = ["Σ", "", "", "", "", float(powers.sum()), 1.0]
    sums += head.outputs[query].tolist()
    filled = FILLED[phase]
    return HandIn(
        "This token",
        HEADER[:filled],
        [row[:filled] for row in rows],
        [sums[:filled]] if phase in ("softmax", "mix") else [],
        [(key, 0), (key, filled - 1)],
        f"The query of “{head.words[query]}” against every key."
        + (" w is the weight." if "w" in HEADER[:filled] else ""),
    )


def _weights(moment: HeadMoment) -> HandIn:
    head, (query, key) = moment.state, pair_of(moment)
    values = np.hstack([head.weights, head.outputs])
    if head.step:  # later tokens are still to come, as is some of this one
        values[head.step :] = np.nan
        if moment.name != "mix":
            values[head.step - 1, len(head.words) if moment.name == "softmax" else 0 :] = np.nan
    rows: list[list[Entry]] = [
        [w, *row] for w, row in zip(head.words, values.tolist(), strict=True)
    ]
    note = "How much each query takes from each key's value, and the output o that this makes."
    header = ["query", *head.words, "o₁", "o₂"]
    return HandIn("Weights and outputs", header, rows, lit=[(query, key + 1)], note=note)


def variables(moment: HeadMoment) -> dict[str, ArrayLike]:
    head = moment.state
    by_phase: dict[str, dict[str, ArrayLike]] = {
        "scores": {"Q": head.queries, "K": head.keys, "scores": head.scores},
        "scale": {"d": head.keys.shape[1], "scaled": head.scaled},
        "mask": {"seen": head.seen, "masked": np.where(head.seen, head.scaled, -np.inf)},
        "softmax": {"powers": np.where(head.seen, np.exp(head.scaled), 0), "weights": head.weights},
        "mix": {"V": head.values, "outputs": head.outputs},
    }
    return by_phase.get(moment.name, {})
