"""A script's call of its textbook's training, with this run's order of rows and rates."""

from collections.abc import Sequence
from itertools import groupby

from chalkstep.engine.contract.run import Run, Stretch
from chalkstep.engine.contract.script import filled, literal


def training_source(
    run: Run, stretches: Sequence[Stretch], call: str, turns: str, rates: Sequence[float] = ()
) -> str:
    """Source that makes `call` for the parts from the first of the `stretches` to the position.

    `turns` is source for an iterator with an item for each part, in which `$steps` is the range
    of the steps. In `call`, `$turns` is those items and `$rate` the rate: by default, the
    setting `learning_rate`. A call is made for each rate, so it must go on from the one before.
    """
    rates = rates or [each.job.settings.learning_rate for each in stretches]
    parts, start, end = run.algorithm.parts(run.job), stretches[0].state, run.state
    states = [*(each.state for each in stretches), end]
    done = [state.step * parts + state.part for state in states]
    spans = [(b - a, rate) for a, b, rate in zip(done, done[1:], rates, strict=False) if b > a]
    counts = [[sum(n for n, _ in same), rate] for rate, same in groupby(spans, lambda s: s[1])]
    last = end.step + bool(end.part)
    steps = f"range({start.step}, {last})" if start.step else f"range({last})"
    name = run.part_name if parts > 1 else run.step_name
    name += "es" if name.endswith("ch") and name != "epoch" else "s"
    lines = [f"{name} = {filled(turns, steps=steps)}"]
    if start.part or end.part or len(counts) > 1:
        lines.insert(0, "from itertools import islice")
    if start.part or end.part:
        span = (
            f"{start.part}, {start.part + done[-1] - done[0]}"
            if start.part
            else sum(count for count, _ in spans)
        )
        lines.append(f"{name} = islice({name}, {span})  # Chalkstep's run is part-way through")
    if len(counts) < 2:
        rate = counts[0][1] if counts else rates[-1]
        return "\n".join([*lines, filled(call, turns=name, rate=repr(rate))])
    return filled(
        """
        $lines
        new_rates = $counts  # how many $name ran at each rate
        for count, rate in new_rates:
            $call
        """,
        lines="\n".join(lines),
        name=name,
        counts=literal(counts),
        call=filled(call, turns=f"islice({name}, count)", rate="rate"),
    )
