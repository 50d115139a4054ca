"""What will the new weight be?"""

from chalkstep.engine.algorithms.logistic_regression.algorithm import ALGORITHM
from chalkstep.engine.algorithms.logistic_regression.models import LogisticMoment
from chalkstep.engine.algorithms.shared.descent.question import ask_update
from chalkstep.engine.contract.question import Question


def ask(before: LogisticMoment, after: LogisticMoment) -> Question | None:
    return ask_update(ALGORITHM, after)
