"""What will the new weight be? The solvers without updates get questions on their arithmetic."""

from chalkstep.engine.algorithms.linear_regression.training import LinearMoment
from chalkstep.engine.algorithms.shared.descent.question import ask_update
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.typed_question import any_number


def ask(algorithm: AnyAlgorithm, before: LinearMoment, after: LinearMoment) -> Question | None:
    if "update" in after.phases:
        return ask_update(algorithm, after)
    return any_number(algorithm, before, after)
