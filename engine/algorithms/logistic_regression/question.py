"""What will the new weight be?"""

from engine.algorithms.descent.question import ask_update
from engine.algorithms.logistic_regression import ALGORITHM
from engine.algorithms.logistic_regression.models import LogisticMoment
from engine.quiz.question import Question


def ask(before: LogisticMoment, after: LogisticMoment) -> Question | None:
    return ask_update(ALGORITHM, after)
