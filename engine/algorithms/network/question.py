"""What will the new weight be?"""

from engine.algorithms.descent.question import ask_update
from engine.algorithms.network import ALGORITHM
from engine.algorithms.network.spot import NetworkMoment
from engine.quiz.question import Question


def ask(before: NetworkMoment, after: NetworkMoment) -> Question | None:
    return ask_update(ALGORITHM, after)
