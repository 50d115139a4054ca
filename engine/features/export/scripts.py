"""An experiment as a short Python script that runs without Chalkstep."""

from collections.abc import Collection
from copy import copy
from functools import partial

from chalkstep.engine.contract.run import Run, Stretch
from chalkstep.engine.contract.script import Script
from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.timeline import Timeline


def script_for(session: Session) -> str:
    """The script for the position on show. Raises InputError if there is nothing to write."""
    algorithm, run, script = session.algorithm, _run_of(session), Script()
    script.include(algorithm.textbook(algorithm.pieces(run.state, run.job)).source)
    algorithm.write_script(script, run)
    return script.text(f"{algorithm.title}, exported from Chalkstep {run.position}.")


def _run_of(session: Session) -> Run:
    """A run that is only being revealed, and has shown nothing yet, is taken at its end."""
    moment, algorithm = session.moment(), session.algorithm
    assert session.timeline is not None
    timeline, job, state = copy(session.timeline), moment.job, moment.state
    stretches = partial(_stretches, timeline, timeline.stop.segment)
    if algorithm.constructive and not state.step:
        timeline.go(*timeline.frontier)
        state = timeline.stop.state
    names = algorithm.step_name_for(job.settings), algorithm.part_name
    return Run(
        algorithm, job, state, *names, session.cover.look(job.dataset) is not None, stretches
    )


def _stretches(timeline: Timeline, last: int, followed: Collection[str]) -> list[Stretch]:
    """From the last edit of anything but the `followed` settings, up to the `last` segment."""
    first, before = 0, timeline.first.job.settings
    for number, event in enumerate(timeline.events[:last], 1):
        changed = set(before.differences(event.settings)) - set(followed)
        effects = {before.declared()[key].effect for key in changed} - {"view"}
        if event.patch or event.edits or effects:
            first = number
        before = event.settings
    stretches = []
    for segment in range(first, last + 1):
        timeline.go(segment, timeline.segments[segment].tick)
        stretches.append(Stretch(timeline.stop.job, timeline.stop.state))
    return stretches
