"""The phases of a run, with the words and numbers that the window shows."""

from collections.abc import Iterable, Iterator
from typing import Any

from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.timeline import Timeline

Account = dict[str, Any]  # of one phase, as `--explain --json` prints it


def explained(session: Session, timeline: Timeline, goal: float) -> Iterator[Account]:
    """Run to the end of step `goal` a phase at a time, giving an account of each."""
    shown = None
    while shown != (timeline.stop.place, timeline.phase):  # at the end, nothing moves
        shown = timeline.stop.place, timeline.phase
        yield _account(session, timeline)
        if timeline.next_step() <= goal:
            timeline.next_phase()


def latest_part(session: Session, timeline: Timeline) -> list[Account]:
    """The phases of the part at the position, as far as the one on show."""
    accounts, shown = [], timeline.phase
    try:
        for phase in range(shown + 1):
            timeline.phase = phase
            accounts.append(_account(session, timeline))
    finally:
        timeline.phase = shown
    return accounts


def heading_of(account: Account, session: Session) -> str:
    algorithm = session.algorithm
    step = f"{algorithm.step_name_for(session.settings)} {account['step']:,}"
    part = f" · {algorithm.part_name} {account['part']:,}" if account["part"] else ""
    return f"{step}{part} · {account['phase']}"


def explanation_lines(accounts: Iterable[Account], session: Session) -> Iterator[str]:
    for account in accounts:
        yield heading_of(account, session)
        yield f"  {account['sentence']}"
        yield from (f"    {line}" for line in account["lines"])
        yield ""


def _account(session: Session, timeline: Timeline) -> Account:
    moment = session.moment()
    state, explanation = moment.state, session.algorithm.explain(moment)
    parts = session.algorithm.parts(moment.job)
    return {
        "step": state.step + bool(state.part),
        "part": (state.part or parts) if parts > 1 and timeline.stop.tick else None,
        "phase": moment.name,
        "sentence": explanation.sentence,
        "formulas": list(explanation.formulas),
        "lines": list(map(str, explanation.lines)),
    }
