"""The speeds of play, from slow motion to flat out."""

import math
from dataclasses import dataclass

from chalkstep.engine.base.arithmetic import plural_of


@dataclass(frozen=True)
class Pace:
    """Phases a second or, when faster, whichever is more of `parts` and `steps` a second."""

    phases: float = 0.0
    parts: float = 0.0
    steps: float = 0.0

    @property
    def racing(self) -> bool:
        """Whether every frame shows another model."""
        return self.parts_per_second(1) >= 60

    def parts_per_second(self, parts_per_step: int) -> float:
        return max(self.parts, self.steps * parts_per_step)

    def describe(self, step_name: str, part_name: str, parts_per_step: int) -> str:
        if self.phases:
            return _per_second(self.phases, "phase")
        if math.isinf(self.steps):
            return "flat out"
        steps = self.parts_per_second(parts_per_step) / parts_per_step
        return _per_second(steps, step_name) if steps >= 1 else _per_second(self.parts, part_name)


def _per_second(rate: float, noun: str) -> str:
    return f"{rate:.3g} {noun if rate == 1 else plural_of(noun)}/s"


PACES = (
    Pace(phases=0.25),
    Pace(phases=0.5),
    Pace(phases=1.5),
    Pace(phases=4),
    Pace(parts=4),
    Pace(parts=15),
    Pace(parts=30, steps=1),
    Pace(parts=60, steps=10),
    Pace(parts=120, steps=60),
    Pace(steps=600),
    Pace(steps=math.inf),
)
