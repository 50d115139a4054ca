"""What will the new weight be?"""

from typing import Any

from chalkstep.engine.algorithms.shared.descent.explain import UPDATE_FORMULAS
from chalkstep.engine.base.explanation import Worked
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.records import Moment
from chalkstep.engine.contract.typed_question import new_weight

# The numbers in an update, in order. The other optimisers have too many to list.
SYMBOLS = {"sgd": ("w", "η", "g"), "momentum": ("w", "η", "new v")}


def ask_update(algorithm: AnyAlgorithm, after: Moment[Any, Any]) -> Question | None:
    """Ask for the weight that the update's arithmetic ends on."""
    if after.name != "update":
        return None
    told, optimizer = algorithm.explain(after), after.job.settings.optimizer
    moved = [x for x in told.lines if isinstance(x, Worked) and x.name.startswith("new ")]
    sentence = f"{told.sentence} What is the {moved[-1].name}?"
    symbols = SYMBOLS.get(optimizer, ())
    return new_weight(after, moved[-1], sentence, UPDATE_FORMULAS[optimizer], symbols)
