"""Discriminant analysis: a bell for each class, and the boundary where two are equally likely."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.algorithms.discriminant import explain, notices, tables, training
from chalkstep.engine.algorithms.discriminant.panels.chances import draw_chances
from chalkstep.engine.algorithms.discriminant.panels.matrices import draw_matrices
from chalkstep.engine.algorithms.discriminant.script import write_script
from chalkstep.engine.algorithms.discriminant.selection import scoring_of, shown_covariances
from chalkstep.engine.algorithms.discriminant.settings import DiscriminantSettings
from chalkstep.engine.algorithms.discriminant.training import (
    BOUNDARY,
    COVARIANCES,
    MEANS,
    Bells,
    BellsJob,
    BellsMoment,
)
from chalkstep.engine.algorithms.shared.bayes_rule import canvas
from chalkstep.engine.algorithms.shared.bayes_rule.algorithm import BayesClassifier
from chalkstep.engine.algorithms.shared.bayes_rule.posterior import subject_of
from chalkstep.engine.algorithms.shared.bayes_rule.quiz import likeliest
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.base.hand_in import HandIn
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.contract.typed_question import Typed
from chalkstep.engine.data.viewpoint import ShownModel
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Mark, Panel, Points, Scene

PICTURES = {"matrices": draw_matrices, "chances": draw_chances}
CAPTIONS = (
    "Nothing is measured yet, so the commonest class is the answer everywhere.",
    "Large markers are the means. With round bells of one size, the boundaries are straight.",
    "The ellipses are measured, but the answers still come from round bells.",
    canvas.ELLIPSES,
)


class Discriminant(BayesClassifier[DiscriminantSettings, Bells]):
    """Three steps: the means, the covariances, and the boundary that they give."""

    name = "discriminant"
    title = "Discriminant analysis"
    summary = "Fits an ellipse to each class, and draws the boundary where two are equally likely."
    also_called = "LDA QDA GDA linear quadratic Gaussian Fisher Mahalanobis Bayes generative"
    settings, example, sensitivity = DiscriminantSettings, "iris", "nothing"
    reads = ("table", "images")
    panels = (Panel("matrices", "Covariances", "diagram"), Panel("chances", "Chances", "diagram"))
    step_name = part_name = "step"
    pace = 1
    write_script = staticmethod(write_script)

    def start(self, job: BellsJob) -> Bells:
        return training.fit(job)

    def scores(self, state: Bells, job: BellsJob, x: Floats) -> Floats:
        return training.scores_of(state, x, state.step)

    def cost(self, state: Bells, job: BellsJob) -> int:
        return state.means.size if job.settings.shared else state.roots.size + 1

    def result(self, state: Bells, job: BellsJob) -> dict[str, Any]:
        return {
            "priors": state.priors.tolist(),
            "means": state.means.tolist() if state.step >= MEANS else None,
            "covariances": state.covariances.tolist() if state.step >= COVARIANCES else None,
        }

    def simpler(self, state: Bells, job: BellsJob) -> Iterable[Fix]:
        more = (s for s in (0.1, 0.5) if s > job.settings.shrinkage)
        fixes = [Fix(f"Shrink by {s}", {"shrinkage": s}) for s in more]
        return fixes if job.settings.shared else [*fixes, notices.SHARE]

    def phases(self, state: Bells, job: BellsJob) -> tuple[str, ...]:
        if state.step != COVARIANCES:
            return {0: ("prior",), MEANS: ("means",), BOUNDARY: ("invert", "score")}[state.step]
        phases = ["spread", "pool"] if job.settings.shared else ["spread"]
        return (*phases, "shrink") if job.settings.shrinkage else tuple(phases)

    def explain(self, moment: BellsMoment) -> Explanation:
        return explain.explain(moment)

    def explain_query(self, moment: BellsMoment, x: Floats) -> Explanation:
        return explain.explain_query(moment, x)

    def tables(self, moment: BellsMoment) -> Sequence[HandIn]:
        return tables.tables(moment)

    def variables(self, moment: BellsMoment) -> Mapping[str, ArrayLike]:
        return tables.variables(moment)

    def notice(self, state: Bells, job: BellsJob) -> Notice | None:
        return notices.notice(state, job)

    def notes(self, state: Bells, job: BellsJob) -> tuple[str, ...]:
        return notices.notes(state)

    def question(self, before: BellsMoment, after: BellsMoment) -> Question | None:
        """Before the boundary moves, which class the ringed point will get; otherwise a number."""
        if after.name != "invert":
            number = super().question(before, after)
            # The next canvas has the very means or ellipses that are asked for.
            return replace(number, ahead=None) if isinstance(number, Typed) else number
        scoring = scoring_of(after)
        sentence = f"Next the ellipses decide. Which class will {scoring.subject.name} be given?"
        return likeliest(after, Explanation(sentence), scoring.chances)

    def shown_model(self, moment: BellsMoment) -> ShownModel:
        """With up to three classes, Fisher's discriminants hold all that decides the answer."""
        model, state = super().shown_model(moment), moment.state
        if not state.step:
            return replace(model, columns=0)
        kept, classes = state.roots.shape[2], len(state.sizes)
        if state.step < BOUNDARY or not moment.job.settings.shared or classes > min(3, kept + 1):
            return model
        sums = enumerate(training.directions(state), 1)
        return replace(model, sums=tuple((f"discriminant {n}", own) for n, own in sums))

    def draw(self, panel: str, moment: BellsMoment, view: View) -> Scene:
        if panel in PICTURES:
            return PICTURES[panel](moment, view)
        state, bells = moment.state, _bells(moment)
        caption = CAPTIONS[state.step] if bells or not state.step else ""
        model, subject = super().shown_model(moment).predict, subject_of(moment, state.example)
        wrong = self.wrong(moment)
        return canvas.draw_canvas(moment, view, model, wrong, subject, bells, caption)


def _bells(moment: BellsMoment) -> list[Mark]:
    state, plane = moment.state, moment.plane
    if not (state.step and canvas.shows_bells(plane)):
        return []
    seen = state.roundness * (plane.dual.T @ plane.dual)[None]
    if state.step > MEANS:
        seen = plane.dual.T @ shown_covariances(moment) @ plane.dual
    marks = canvas.class_ellipses(
        plane, state.means, np.broadcast_to(seen, (len(state.means), 2, 2))
    )
    return [*marks, Points(plane.project(state.means), plane.data.styles, 16.0, "centroid")]


ALGORITHM = Discriminant()
