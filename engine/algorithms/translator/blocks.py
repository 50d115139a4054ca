"""The translator as the blocks of the architecture view, and the phase in which each is lit."""

from functools import lru_cache

import numpy as np

from chalkstep.engine.algorithms.shared.deep.architecture.flow import Flow, Node
from chalkstep.engine.algorithms.shared.deep.library import Singles
from chalkstep.engine.algorithms.shared.deep.modules import by_name
from chalkstep.engine.algorithms.shared.deep.training import DeepState, randomness
from chalkstep.engine.algorithms.shared.language.stack import MOST_TRACED, later, numbered
from chalkstep.engine.algorithms.translator.pairs import PAD, START, PairsJob, batch_of, pairs_of
from chalkstep.engine.algorithms.translator.training import Shape, shape_of, translated
from chalkstep.engine.base.arrays import Ints

ENCODING = "Encoder", "encode"


def phases_of(layers: int) -> tuple[str, ...]:
    """Of a batch, before its update."""
    inner = (numbered(part, n + 1, layers) for n in range(layers) for part in ("decode", "cross"))
    return "encode", *inner, "predict", "loss", "backward"


@lru_cache(maxsize=1)
def batch_flow(job: PairsJob, state: DeepState) -> tuple[Flow, Ints]:
    """The last batch, as it was learnt from. The longest pair, with least padding, is on show."""
    assert state.before is not None
    batch = batch_of(job, randomness(job.seed, *state.batch))
    batch = batch[np.argsort(-np.count_nonzero(batch, axis=(1, 2)), kind="stable")]
    following = batch[:, 1, 1:]
    if len(batch) * shape_of(job).activation_count() > MOST_TRACED:
        batch, following = batch[:1], following[:1]
    sentences = batch[:, 0, : batch[:, 0].any(axis=0).sum()]
    flow, logits = _forward(job, state.before, sentences, batch[:, 1, :-1], "the longest pair")
    flow.section("Output", "loss")
    flow.cross_entropy(logits, np.where(following == PAD, -1, following))
    return flow, batch[0]


@lru_cache(maxsize=1)
def sentence_flow(job: PairsJob, state: DeepState) -> tuple[Flow, list[int], list[int]]:
    """The student's sentence and its translation, as the last word of that is written."""
    sentence, weights = pairs_of(job).sentence(job.settings.sentence)[0], state.weights
    last = _last_translation(shape_of(job), tuple(sentence))
    words, given = last[:], np.array([sentence])

    def writing() -> tuple[Flow, Node]:
        return _forward(job, weights, given, np.array([[START, *words[:-1]]]), "your sentence")

    # If each word of the last translation is still the likeliest, one pass does for them all.
    made = writing() if words else None
    if made is None or made[1].values[0].argmax(axis=-1).tolist() != words:
        last[:] = words = translated(job, weights, given)[0]
        made = writing()
    flow, logits = made
    flow.softmax(logits)
    return flow, sentence, words


@lru_cache(maxsize=4)
def _last_translation(shape: Shape, sentence: tuple[int, ...]) -> list[int]:
    return []


def _forward(
    job: PairsJob, weights: Singles, sentences: Ints, written: Ints, subject: str
) -> tuple[Flow, Node]:
    shape, pairs = shape_of(job), pairs_of(job)
    flow, padding = Flow(by_name(shape, weights), subject), (sentences == PAD)[:, None, None]

    def decoding(part: str, layer: int) -> tuple[str, str]:
        phase = "cross" if part in ("cross", "MLP") else "decode"
        return "Decoder", numbered(phase, max(layer, 1), shape.decoder.layers)

    flow.section(*ENCODING)
    given = flow.given("Sentence", sentences).named([pairs.sources[n] for n in sentences[0]])
    x = shape.encoder.run(flow, "encoder", given, pairs.sources, padding, lambda *_: ENCODING)
    source = padding, flow.layer_norm(x, "encoder.norm")

    flow.section(*decoding("embed", 0))
    given = flow.given("Written", written).named([pairs.targets[n] for n in written[0]])
    hidden = later(written.shape[1])
    x = shape.decoder.run(flow, "decoder", given, pairs.targets, hidden, decoding, source)

    flow.section("Output", "predict")
    logits = flow.dense(flow.layer_norm(x, "decoder.norm"), "output", "Logits")
    logits.axes, logits.across = ("place", "word"), pairs.targets
    return flow, logits
