"""Which split wins?"""

from dataclasses import dataclass, replace

import numpy as np

from chalkstep.engine.algorithms.decision_tree.panels.canvas import Slice
from chalkstep.engine.algorithms.decision_tree.selection import subject_of
from chalkstep.engine.algorithms.decision_tree.training import NOISE, TreeMoment
from chalkstep.engine.base.arithmetic import counted, figure
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.question import MOST_CHOICES, Click, Question, Verdict
from chalkstep.engine.contract.typed_question import any_number
from chalkstep.engine.scene.marks import Key, Labels, Lines, Mark, Scene

REACH_PIXELS = 30.0  # a click farther than this from every cut means none of them


@dataclass(frozen=True, eq=False, kw_only=True)
class BestSplit(Question):
    """A choice between a node's candidates, some of which are cuts on the canvas."""

    gains: list[float]
    cuts: list[Floats]  # each choice's segments
    winner: int

    def picture(self, canvas: Scene) -> Scene:
        marks: list[Mark] = list(canvas.marks)
        for number, cut in enumerate(self.cuts, 1):
            at = cut[:, 0] + 0.2 * (cut[:, 1] - cut[:, 0])
            names = Labels(at, [f" {number} "] * len(cut), "accent", 14, bold=True, backed=True)
            marks += [Lines(cut, "accent", 2.0, dashed=True), names]
        if not any(map(len, self.cuts)):
            return canvas
        legend = [*canvas.legend, Key("candidate", "accent", "dashed")]
        return replace(canvas, marks=marks, legend=legend, caption="Click the cut that gains most.")

    def click(self, click: Click) -> Verdict | Question:
        # A cut is level or upright, so its nearest place is the click, clipped to its ends.
        nearest = [np.clip(click.xy, cut[:, 0], cut[:, 1]) for cut in self.cuts]
        pixels = [click.pixels_to(places).min(initial=np.inf) for places in nearest]
        return self.answer(int(np.argmin(pixels))) if min(pixels) <= REACH_PIXELS else self

    def answer(self, value: float) -> Verdict:
        index, best = int(value), self.gains[self.winner]
        right, text = best - self.gains[index] <= NOISE, f"You said “{self.choices[index]}”"
        if index != self.winner:
            text += f", which gains {figure(self.gains[index])}"
            text += ": a tie" if right else f" against {figure(best)}"
        marks = [Lines(self.cuts[index], "warning", 6.0, opacity=0.45)] * len(self.cuts[index][:1])
        return Verdict(right, f"{text}.", marks, [Key("your guess", "warning")])


def ask(algorithm: AnyAlgorithm, before: TreeMoment, after: TreeMoment) -> Question | None:
    if after.name != "remainder":
        return None
    state, after = after.state, replace(after, focus=None)
    node = subject_of(after).node
    # In the order of the columns, since the ranking is the answer.
    ranks = sorted(state.candidates(node)[:MOST_CHOICES], key=lambda rank: state.test(node, rank))
    if len(ranks) == 1:
        return any_number(algorithm, replace(before, focus=None), after)
    canvas = Slice(after, replace(after.canvas, window=None))
    box = canvas.box(node) if canvas.boxed else None
    sentence = (
        f"Which question splits this node's {counted(state.size(node), 'point')} best? "
        "The winner leaves its branches the least mixed."
    )
    return BestSplit(
        told=Explanation(sentence),
        choices=tuple(state.question(node, rank) for rank in ranks),
        harmless=("tree", "candidates", "rows"),
        later=1,
        gains=[state.gain(node, rank) for rank in ranks],
        cuts=[np.empty((0, 2, 2)) if box is None else canvas.cuts(box, node, r) for r in ranks],
        winner=ranks.index(0),
    )
