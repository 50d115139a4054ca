"""The transformer's arithmetic, read from its tensors."""

import numpy as np

from chalkstep.engine.algorithms.shared.attention import ATTENTION_FORMULA, softmax_line
from chalkstep.engine.algorithms.shared.deep.training import ADAM_FORMULA, adam_line
from chalkstep.engine.algorithms.transformer.selection import Shown, shown_of
from chalkstep.engine.algorithms.transformer.training import TextMoment
from chalkstep.engine.algorithms.transformer.writing import COLDEST
from chalkstep.engine.base.arithmetic import call, dot, figure, num, vector
from chalkstep.engine.base.explanation import Explanation, Worked

TEMPERATURE_FORMULA = r"p_i = e^{z_i / T} / \sum_j e^{z_j / T}"


def explain(moment: TextMoment) -> Explanation:
    shown = shown_of(moment)
    if shown.training:
        return {"embed": _embed, "attend": _attend, "predict": _predict, "loss": _loss}[
            moment.name
        ](moment, shown)
    if moment.selected("weight") or moment.selected("head"):
        return _attend(moment, shown)
    writing = moment.job.settings.written or moment.selected("token")
    return (_update if moment.name == "update" and not writing else _predict)(moment, shown)


def _embed(moment: TextMoment, shown: Shown) -> Explanation:
    place, token = shown.place, shown.tokens[shown.place]
    own, where = shown.parameters["tokens"][token], shown.parameters["places"][place]
    return Explanation(
        f"“{shown.label(place)}” is token {token + 1}. Its one-hot code picks that row of the "
        f"embeddings, and a row for its place, {place + 1}, is added.",
        [r"x = \mathrm{onehot}(t)\,E + P_{\mathrm{place}}"],
        [
            Worked("x₁", num(own[0], "token") + num(where[0], "place"), shown.embedded[place, 0]),
            f"x = {vector(shown.embedded[place].tolist())}",
        ],
    )


def _attend(moment: TextMoment, shown: Shown) -> Explanation:
    (layer, head, key), place = shown.cell, shown.place
    tensors = {name: each[head] for name, each in shown.layers[layer].items()}
    query, scores = tensors["queries"][place].astype(float), tensors["scores"][place]
    score = dot(query, tensors["keys"][key].astype(float), show=2) / call("√", len(query))
    return Explanation(
        f"In layer {layer + 1}, head {head + 1}, the query of “{shown.label(place)}” meets the key "
        f"of “{shown.label(key)}”. The better they match, the more of its value is taken.",
        [ATTENTION_FORMULA],
        [
            Worked("score", score, scores[key]),
            softmax_line(
                "weight", scores[: place + 1].astype(float), key, tensors["weights"][place, key]
            ),
        ],
    )


def _predict(moment: TextMoment, shown: Shown) -> Explanation:
    token, name = shown.following, shown.corpus.label(shown.following)
    chance, cold = shown.chances[token], shown.temperature < COLDEST
    lines: list[Worked | str] = [
        f"At temperature 0 only the top score counts: p = {figure(chance)}"
    ]
    if not cold:
        scaled = shown.logits.astype(float) / shown.temperature
        score = num(shown.logits[token]) / shown.temperature
        lines = [Worked("z / T", score, scaled[token]), softmax_line("p", scaled, token, chance)]
    sentence = (
        f"Every token gets a score z for coming after “{shown.label(shown.place)}”, and softmax "
        f"turns the scores into chances. Here “{name}” came next."
    )
    if shown.lot is not None:
        sentence = (
            f"With the chances laid end to end, the random number {shown.lot:.3f} falls on "
            f"“{name}”. Once written, it is fed back in to predict the token after."
        )
    return Explanation(sentence, [TEMPERATURE_FORMULA], lines)


def _loss(moment: TextMoment, shown: Shown) -> Explanation:
    logits, token = shown.logits.astype(float), shown.following
    surprise = np.logaddexp.reduce(logits) - logits[token]
    count, chance = moment.job.settings.batch_size * len(shown.tokens), shown.chances[token]
    lines: list[Worked | str] = [
        f"The mean over the batch's {count:,} tokens is {figure(moment.state.loss)}."
    ]
    if 0 < chance < 1:
        lines.insert(0, Worked("loss", -call("ln", chance), surprise.astype(np.float32)))
    return Explanation(
        f"The text goes on with “{shown.corpus.label(token)}”. The smaller the chance that the "
        "model gave it, the larger the loss.",
        [r"L = -\ln p_{\mathrm{next}}"],
        lines,
    )


def _update(moment: TextMoment, shown: Shown) -> Explanation:
    state = moment.state
    assert state.gradient is not None
    return Explanation(
        f"Adam moves all {len(state.weights):,} weights to make the batch's true next tokens "
        "likelier. This is the one with the steepest slope.",
        [ADAM_FORMULA],
        [
            adam_line("w", state, int(np.abs(state.gradient).argmax())),
            f"The batch's loss was {figure(state.loss)} nats per token.",
        ],
    )
