"""The arithmetic of attention, one phase at a time."""

from chalkstep.engine.algorithms.attention.training import HeadMoment, pair_of
from chalkstep.engine.algorithms.shared.attention import ATTENTION_FORMULA, softmax_line
from chalkstep.engine.base.arithmetic import call, dot, figure, num, vector
from chalkstep.engine.base.explanation import Explanation, Worked


def explain(moment: HeadMoment) -> Explanation:
    head, settings, (query, key) = moment.state, moment.job.settings, pair_of(moment)
    asker, other = f"“{head.words[query]}”", f"“{head.words[key]}”"
    score = Worked("q · k", dot(head.queries[query], head.keys[key]), head.scores[query, key])
    seen, scaled = head.seen[query], head.scaled[query]
    weight: Worked | str = f"{other} is masked, so its weight is 0."
    if seen[key]:
        weight = softmax_line("weight", scaled[seen], key, head.weights[query, key])
    match moment.name:
        case "start":
            return Explanation(
                f"Each token has a query, a key and a value. {asker} takes most from the tokens "
                f"whose keys point the way of its query. Here it meets {other}.",
                [ATTENTION_FORMULA],
                [score, weight],
            )
        case "scores":
            return Explanation(
                f"The query of {asker} is multiplied with every key, here that of {other}. "
                "Vectors that point the same way score high.",
                [r"q \cdot k = q_1 k_1 + q_2 k_2"],
                [score, f"scores: {vector(head.scores[query], 6)}"],
            )
        case "scale" if settings.scale:
            return Explanation(
                "Scores grow with d, the count of numbers in a key, so each is divided by √d. "
                "Here d is 2.",
                [r"s = q \cdot k / \sqrt{d}"],
                [Worked("s", num(score.value) / call("√", 2), scaled[key])],
            )
        case "scale":
            sentence = "Scaling is off, so the scores stay larger and the weights less even."
            return Explanation(sentence, [r"s = q \cdot k"], [f"s = {vector(scaled, 6)}"])
        case "mask":
            sentence = (
                f"{asker} may not see the tokens after it: their scores become minus infinity."
            )
            if seen.all():
                why = f"No token comes after {asker}" if settings.causal else "The mask is off"
                sentence = f"{why}, so nothing is hidden."
            texts = [figure(s) if ok else "masked" for s, ok in zip(scaled, seen, strict=True)]
            formulas = [r"s_j \leftarrow -\infty \quad (j > i)"] if settings.causal else []
            return Explanation(sentence, formulas, [f"s = ({', '.join(texts)})"])
        case "softmax":
            return Explanation(
                f"Softmax turns the scores into weights that add up to 1. This is how much {asker} "
                f"attends to {other}.",
                [r"w_j = e^{s_j} / \sum_k e^{s_k}"],
                [weight, f"weights: {vector(head.weights[query], 6)}"],
            )
    return Explanation(
        f"The output for {asker} is the values mixed by their weights, so it lies among them.",
        [r"o = \sum_j w_j v_j"],
        [
            Worked(name, dot(head.weights[query, seen], values[seen]), output)
            for name, values, output in zip(
                ("o₁", "o₂"), head.values.T, head.outputs[query], strict=True
            )
        ],
    )
