"""What will the new weight be? The solvers without updates get questions on their arithmetic."""

from engine.algorithms.descent.question import ask_update
from engine.algorithms.linear_regression import ALGORITHM
from engine.algorithms.linear_regression.state import LinearMoment
from engine.quiz.question import Question
from engine.quiz.typed import any_number


def ask(before: LinearMoment, after: LinearMoment) -> Question | None:
    if "update" in after.phases:
        return ask_update(ALGORITHM, after)
    return any_number(ALGORITHM, before, after)
