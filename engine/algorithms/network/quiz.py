"""What will the new weight be?"""

from chalkstep.engine.algorithms.network.algorithm import ALGORITHM
from chalkstep.engine.algorithms.network.selection import NetworkMoment
from chalkstep.engine.algorithms.shared.descent.question import ask_update
from chalkstep.engine.contract.question import Question


def ask(before: NetworkMoment, after: NetworkMoment) -> Question | None:
    return ask_update(ALGORITHM, after)
