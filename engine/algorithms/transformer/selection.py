"""The passage on show, and what the model makes of it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from chalkstep.engine.algorithms.shared.deep.library import Singles, tensor
from chalkstep.engine.algorithms.shared.deep.modules import by_name, module_with
from chalkstep.engine.algorithms.shared.deep.training import randomness
from chalkstep.engine.algorithms.transformer.corpus import Corpus, batch_of, corpus_of
from chalkstep.engine.algorithms.transformer.training import TextMoment, shape_of
from chalkstep.engine.algorithms.transformer.writing import chances_of, drawn, lot, text_so_far
from chalkstep.engine.base.arrays import Floats

TRAINING_PHASES = ("embed", "attend", "predict", "loss")


@dataclass(frozen=True, eq=False)
class Shown:
    """A passage of the batch while it is learnt from, and otherwise the student's text."""

    corpus: Corpus
    training: bool
    text: tuple[int, ...]
    tokens: tuple[int, ...]  # the end of the text, which the model reads
    parameters: dict[str, Singles]
    embedded: Singles  # (places, width)
    layers: list[dict[str, Singles]]  # queries, keys, scores and weights, each (heads, places, …)
    place: int  # the token whose successor is predicted
    cell: tuple[int, int, int]  # the layer, head and key of the attention weight in hand
    logits: Singles
    temperature: float
    chances: Floats
    lot: float | None  # None where the next token is already known
    following: int

    def label(self, place: int) -> str:
        return self.corpus.label(self.tokens[place])


@lru_cache(maxsize=2)
def shown_of(moment: TextMoment) -> Shown:
    import torch

    job, state, training = moment.job, moment.state, moment.name in TRAINING_PHASES
    shape, weights = shape_of(job), state.weights
    if training and state.before is not None:
        *passage, following = batch_of(job, randomness(job.seed, *state.batch))[0].tolist()
        text, weights = tuple(passage), state.before
    else:
        text, following = text_so_far(job), None
    tokens = text[-shape.context :]
    record: list[dict[str, torch.Tensor]] = []
    with torch.no_grad():
        logits = module_with(shape, weights)(tensor(np.array([tokens])), record)[0].numpy()
    first, *layers = ({name: each[0].numpy() for name, each in part.items()} for part in record)

    place, cell = _selection(moment, layers, len(tokens))
    temperature = 1.0 if training else job.settings.temperature
    chances, number = chances_of(logits[place], temperature), None
    if place < len(tokens) - 1:
        following = tokens[place + 1]
    elif following is None:
        number = lot(job.seed, len(text))
        following = drawn(chances, number)
    return Shown(
        corpus_of(job),
        training,
        text,
        tokens,
        by_name(shape, weights),
        first["embedded"],
        layers,
        place,
        cell,
        logits[place],
        temperature,
        chances,
        number,
        following,
    )


def _selection(
    moment: TextMoment, layers: list[dict[str, Singles]], length: int
) -> tuple[int, tuple[int, int, int]]:
    """Without a selection: the last token, and the strongest weight of one head."""
    layer, head = moment.selected("head") or (0, 0)
    (place,) = moment.selected("token") or (length - 1,)
    layer, head, place, key = moment.selected("weight") or (layer, head, place, length)
    layer, head = min(layer, len(layers) - 1), min(head, moment.job.settings.heads - 1)
    place = min(place, length - 1)
    if key > place:
        key = int(layers[layer]["weights"][head, place].argmax())
    return place, (layer, head, key)
