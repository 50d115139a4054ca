"""Looking one phase ahead for a question, without touching the run."""

from dataclasses import replace
from typing import Any

from chalkstep.engine.contract.learning import DivergedError
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.records import Moment
from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.timeline import Timeline


def next_question(session: Session) -> Question | None:
    """The question that the next phase would answer, if there is one."""
    timeline = session.running
    if timeline is None or timeline.ended:
        return None
    before = replace(session.moment(), pointer=None)
    after = _following(before, timeline)
    return session.algorithm.question(before, after) if after else None


def _following(moment: Moment[Any, Any], timeline: Timeline) -> Moment[Any, Any] | None:
    """The next phase, worked out aside so that the timeline records nothing."""
    if moment.phase < len(moment.phases) - 1:
        return replace(moment, phase=moment.phase + 1)
    algorithm, stop = timeline.algorithm, timeline.stop
    if any(event.tick == stop.tick for event in timeline.events[stop.segment :]):
        return None  # what comes next is the user's own edit
    try:
        state, _ = algorithm.advance(stop.state, stop.job, 1)
    except DivergedError:
        return None
    return replace(moment, state=state, phases=algorithm.phases(state, stop.job), phase=0)
