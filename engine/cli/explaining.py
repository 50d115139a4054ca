"""`--explain`: every phase of a run, with the words and numbers that the window shows."""

from collections.abc import Iterable, Iterator

from chalkstep.engine.cli.output import Report
from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.timeline import Timeline


def explained(session: Session, timeline: Timeline, goal: float) -> Iterator[Report]:
    """Run to the end of step `goal` a phase at a time, giving an account of each."""
    shown = None
    while shown != (timeline.stop.place, timeline.phase):  # at the end, nothing moves
        shown = timeline.stop.place, timeline.phase
        moment = session.moment()
        state, explanation = moment.state, session.algorithm.explain(moment)
        parts = session.algorithm.parts(moment.job)
        yield {
            "step": state.step + bool(state.part),
            "part": (state.part or parts) if parts > 1 and timeline.stop.tick else None,
            "phase": moment.name,
            "sentence": explanation.sentence,
            "formulas": list(explanation.formulas),
            "lines": list(map(str, explanation.lines)),
        }
        if timeline.next_step() <= goal:
            timeline.next_phase()


def explanation_lines(accounts: Iterable[Report], session: Session) -> Iterator[str]:
    algorithm = session.algorithm
    step_name = algorithm.step_name_for(session.settings)
    for account in accounts:
        part = f" · {algorithm.part_name} {account['part']:,}" if account["part"] else ""
        yield f"{step_name} {account['step']:,}{part} · {account['phase']}"
        yield f"  {account['sentence']}"
        yield from (f"    {line}" for line in account["lines"])
        yield ""
