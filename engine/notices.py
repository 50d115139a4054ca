"""What is said about any run and its data, whatever the algorithm."""

from typing import Any

from engine.algorithms.contract import Job, Moment, Notice
from engine.arithmetic import counted
from engine.timeline.timeline import Timeline


def notice_at(moment: Moment[Any, Any], timeline: Timeline) -> Notice | None:
    algorithm, best = timeline.algorithm, timeline.best
    if moment.state.status != "running" or not timeline.out_of_patience(timeline.stop):
        return algorithm.notice(moment.state, moment.job)
    waited, name = counted(timeline.patience, algorithm.step_name), algorithm.step_name
    return Notice(
        f"Stopped early: the validation loss has not improved for {waited}. "
        f"It was lowest at {name} {best:,}.",
        trouble=False,
    )


def data_notes(job: Job[Any]) -> tuple[str, ...]:
    data, notes = job.data, []
    if data.scale.method != "none":
        how = "standardised" if data.scale.method == "standard" else "scaled to 0…1"
        notes.append(f"The arithmetic uses features {how}.")
    if data.account:
        notes += data.account.notes
    return tuple(notes)


def run_notes(job: Job[Any]) -> tuple[Notice, ...]:
    """Every guess and change between the file and the model, after any trouble in the data."""
    return tuple(Notice(text, trouble=False) for text in data_notes(job))
