"""All that an algorithm must provide to get stepping, rewinding, drawing and the command line."""

import inspect
from abc import abstractmethod
from pathlib import Path
from typing import Any

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.contract.description import Description
from chalkstep.engine.contract.learning import Learning
from chalkstep.engine.contract.presentation import Presentation
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.records import Job, Moment, S, T
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script
from chalkstep.engine.contract.textbook import Pieces, Textbook
from chalkstep.engine.contract.typed_question import any_number
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.series import is_lagged


class Algorithm(Description[S], Learning[S, T], Presentation[S, T]):
    """It describes itself, learns, and presents what it has learnt."""

    def forecasts(self, settings: S, dataset: Dataset) -> bool:
        try:
            return is_lagged(self.recast(settings, dataset))
        except InputError:
            return False

    def question(self, before: Moment[S, T], after: Moment[S, T]) -> Question | None:
        """What to ask before the next phase is shown. By default, a number of its arithmetic."""
        return any_number(self, before, after)

    def textbook(self, pieces: Pieces = ()) -> Textbook:
        """The `textbook.py` of its package, its mathematics put plainly, and then the pieces."""
        path = Path(inspect.getfile(type(self))).with_name("textbook.py")
        sources = path.read_text(encoding="utf-8"), *map(inspect.getsource, pieces)
        return Textbook("\n\n".join(sources).replace("  # fmt: skip", ""))

    @staticmethod
    def pieces(state: Any, job: Job[Any]) -> Pieces:
        """The shared code that this run calls, for its script and for the Code page."""
        return ()

    @staticmethod
    @abstractmethod
    def write_script(script: Script, run: Run) -> None:
        """Add to a script that begins with the textbook: the data, and the calls for this run."""


AnyAlgorithm = Algorithm[Any, Any]
