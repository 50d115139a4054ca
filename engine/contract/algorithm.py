"""All that an algorithm must provide to get stepping, rewinding, drawing and the command line."""

from typing import Any

from chalkstep.engine.contract.description import Description
from chalkstep.engine.contract.learning import Learning
from chalkstep.engine.contract.presentation import Presentation
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.records import Moment, S, T
from chalkstep.engine.contract.typed_question import any_number


class Algorithm(Description[S], Learning[S, T], Presentation[S, T]):
    """It describes itself, learns, and presents what it has learnt."""

    def question(self, before: Moment[S, T], after: Moment[S, T]) -> Question | None:
        """What to ask before the next phase is shown. By default, a number of its arithmetic."""
        return any_number(self, before, after)


AnyAlgorithm = Algorithm[Any, Any]
