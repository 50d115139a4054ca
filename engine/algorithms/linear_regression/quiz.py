"""What will the new weight be? The solvers without updates get questions on their arithmetic."""

from chalkstep.engine.algorithms.linear_regression.algorithm import ALGORITHM
from chalkstep.engine.algorithms.linear_regression.training import LinearMoment
from chalkstep.engine.algorithms.shared.descent.question import ask_update
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.typed_question import any_number


def ask(before: LinearMoment, after: LinearMoment) -> Question | None:
    if "update" in after.phases:
        return ask_update(ALGORITHM, after)
    return any_number(ALGORITHM, before, after)
