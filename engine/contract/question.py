"""What a question provides.

An algorithm's package may have a `question.py` with `ask(before, after) -> Question | None`. It is
given the moment on screen and the one that follows, and returns None if that one tells nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus, Key, Mark, Scene

GUESS = "guess"  # as a scene's `click`: a click answers, and edits nothing
MOST_CHOICES = 4


@dataclass(frozen=True, eq=False)
class Verdict:
    """How a guess did, and the marks that put it beside the truth. `right` is None for a skip."""

    right: bool | None
    text: str
    marks: Sequence[Mark] = ()
    legend: Sequence[Key] = ()


@dataclass(frozen=True, eq=False)
class Click:
    """A place on the canvas, and the width and height of a pixel there."""

    xy: Floats
    pixel: Floats

    def pixels_to(self, places: Floats) -> Floats:
        distances: Floats = np.linalg.norm((places - self.xy) / self.pixel, axis=-1)
        return distances


@dataclass(frozen=True, eq=False, kw_only=True)
class Question:
    """It is answered by a click, by one of `choices`, or with a number if it is `typed`."""

    told: Explanation  # shown in place of this step's arithmetic
    choices: tuple[str, ...] = ()
    typed: bool = False
    harmless: tuple[str, ...] = ()  # the panels that give nothing away; the rest are covered
    selection: Focus | None = None  # what the reveal's arithmetic is about
    later: int = 0  # phases between the next one and the one that reveals the answer

    def backdrop(self, canvas: Scene, view: View) -> Scene:
        """The canvas that the question is about, given that of the phase on screen."""
        return canvas

    def picture(self, canvas: Scene) -> Scene:
        """The canvas while the question stands, given its backdrop with nothing to press."""
        return canvas

    def click(self, click: Click) -> "Verdict | Question":
        """The verdict, or the question as it stands if the click does not settle it."""
        return self

    def answer(self, value: float) -> "Verdict | Question":
        """The same for a typed number, or the index of a choice."""
        return self
