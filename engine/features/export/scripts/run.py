"""The stretch of a run that a script repeats, and the loop that walks through it."""

from dataclasses import dataclass

from chalkstep.engine.contract.run import Run, Stretch
from chalkstep.engine.contract.script import filled, literal

__all__ = ["Loop", "Run"]


@dataclass(frozen=True)
class Loop:
    """A training loop. Places are (step, part), and the first rate is where the loop begins."""

    rates: dict[tuple[int, int], float]
    end: tuple[int, int]
    set_rate: str = "rate"  # what to assign a new rate to
    step: str = "epoch"
    part: str = "batch"

    @classmethod
    def over(
        cls, run: Run, stops: list[Stretch], rates: list[float], set_rate: str = "rate"
    ) -> "Loop":
        places = {(s.state.step, s.state.part): rate for s, rate in zip(stops, rates, strict=True)}
        before = [None, *places.values()]
        changes = {
            at: new for (at, new), old in zip(places.items(), before, strict=False) if new != old
        }
        step, part = run.step_name, run.part_name
        return cls(changes, (run.state.step, run.state.part), set_rate, step, part)

    @property
    def first_rate(self) -> float:
        return next(iter(self.rates.values()))

    def source(
        self, body: str, each: str = "", among: str = "", *, counted: bool = False, last: str = ""
    ) -> str:
        """`body` once a step, or once for `each` of `among` in every step.

        They are `counted` if the body needs that. `last` is source for the last step.
        """
        begin, *later = self.rates
        midway = any(place[1] for place in (*self.rates, self.end))
        here = f"({self.step}, {self.part})" if midway else self.step
        if later:
            body = f"if {here} in new_rates:\n    {self.set_rate} = new_rates[{here}]\n{body}"
        if begin[1] or self.end[1]:
            test = f"not {begin} <= {here} < {self.end}" if begin[1] else f"{here} >= {self.end}"
            body = f"if {test}:  # Chalkstep's run is part-way through\n    continue\n{body}"
        if among:
            header = (
                f"{self.part}, {each} in enumerate({among})"
                if midway or counted
                else f"{each} in {among}"
            )
            body = filled("for $header:\n    $body", header=header, body=body)
        steps = ([str(begin[0])] if begin[0] else []) + [
            last or str(self.end[0] + bool(self.end[1]))
        ]
        new_rates = {at if midway else at[0]: self.rates[at] for at in later}
        return filled(
            """
            $schedule
            for $step in range($steps):
                $body
            """,
            schedule=(
                f"new_rates = {literal(new_rates)}  # as changed on the way" if later else ""
            ),
            step=self.step,
            steps=", ".join(steps),
            body=body,
        )
