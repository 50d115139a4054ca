"""A tiny algorithm whose state depends on every part and edit before it, for timeline tests."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.base.settings import Settings, Ui
from chalkstep.engine.contract.algorithm import Algorithm
from chalkstep.engine.contract.canvas import canvas_scene, data_points
from chalkstep.engine.contract.editing import Editing
from chalkstep.engine.contract.learning import DivergedError
from chalkstep.engine.contract.records import Edit, Notice, State


class TallySettings(Settings):
    rate: Annotated[float, Ui("Rate", "Added each part.", "live")] = 1.0
    batch: Annotated[int, Ui("Batch", "Rows in a part.", "live")] = 2
    goal: Annotated[float, Ui("Goal", "It converges here.", "live")] = 1e30
    limit: Annotated[float, Ui("Limit", "It diverges past here.", "live")] = 1e30
    init: Annotated[float, Ui("Start", "The first total.")] = 0.0
    ballast: Annotated[int, Ui("Ballast", "Numbers in each state.")] = 0
    caption: Annotated[str, Ui("Caption", "Under the picture.", "view")] = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class TallyState(State):
    total: float
    story: int  # a hash of everything so far
    traced: bool = False
    ballast: np.ndarray | None = None


class Tally(Algorithm, Editing):
    name, title, summary, example = "tally", "Tally", "Counts.", "line"
    settings, panels, sensitivity = TallySettings, (), "nothing"
    write_script = None

    def task(self, settings, dataset):
        return "clustering"

    def start(self, job):
        if job.settings.init < 0:
            raise InputError("The start is negative.")
        return TallyState(total=job.settings.init, story=job.seed)

    def random_start(self, settings):
        return {"init": 0.0}

    def parts(self, job):
        return -(-len(job.data) // job.settings.batch)

    def advance(self, state, job, count):
        assert state.status == "running" and count > 0
        step, part, total, story = state.step, state.part, state.total, state.story
        settings, parts, curve, status = job.settings, self.parts(job), [], "running"
        for done in range(count):
            total += settings.rate
            if total > settings.limit:
                raise DivergedError(done)
            story = hash((story, step, total, *job.data.x[part * settings.batch].tolist()))
            step, part = step + (part + 1) // parts, (part + 1) % parts
            if not part:
                curve.append(total)
                if total >= settings.goal:
                    status = "converged"
                    break
        after = TallyState(step=step, part=part, status=status, total=total, story=story)
        return replace(after, traced=True, ballast=np.zeros(settings.ballast)), np.array(curve)

    def measure(self, state, job):
        return state.total

    def adapt(self, state, old, new):
        return replace(state, traced=False, story=hash((state.story, *new.data.x.ravel().tolist())))

    def apply(self, state, job, edit):
        return replace(state, total=edit.values[0])

    def react(self, moment, handle, xy):
        return Edit("total", (), xy[:1]) if handle.kind == "total" else {"init": xy[0]}

    def phases(self, state, job):
        return ("look", "think", "add") if state.traced else ("start",)

    def explain(self, moment):
        return Explanation(moment.name)

    def draw(self, panel, moment, view):
        caption = moment.job.settings.caption
        return canvas_scene(moment.plane, [data_points(moment.plane)], caption=caption)

    def notice(self, state, job):
        return None if state.status == "running" else Notice(state.status)

    def result(self, state, job):
        return {"total": state.total}


class Revealed(Tally):
    """The same, as a run that is worked out whole and cannot be adapted."""

    constructive = True

    def adapt(self, state, old, new):
        return None
