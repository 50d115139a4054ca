"""What will the new weight be?"""

from dataclasses import replace

from chalkstep.engine.algorithms.perceptron.explain import RULE, explain
from chalkstep.engine.algorithms.perceptron.training import PerceptronMoment
from chalkstep.engine.base.explanation import Worked
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.typed_question import new_weight


def ask(before: PerceptronMoment, after: PerceptronMoment) -> Question | None:
    if after.name != "update":
        return None
    after = replace(after, focus=None)  # the picture must be about the point that takes its turn
    weights = [x for x in explain(after).lines if isinstance(x, Worked)]
    # A different weight each turn, starting with the first after the bias.
    line = weights[(after.state.step + after.state.part) % len(weights)]
    point = after.job.data.ids[after.state.turn().row]
    sentence = f"What is {line.name} after point {point} has had its turn?"
    return new_weight(after, line, sentence, RULE, (line.name, "γ", "ŷ", "y", "x" + line.name[1:]))
