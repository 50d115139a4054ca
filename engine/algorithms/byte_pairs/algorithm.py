"""A byte-pair tokeniser: the commonest pair of neighbouring tokens becomes one, again and again."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from chalkstep.engine.algorithms.byte_pairs import explain, pictures, quiz
from chalkstep.engine.algorithms.byte_pairs.settings import PairSettings
from chalkstep.engine.algorithms.byte_pairs.sheet import set_questions
from chalkstep.engine.algorithms.byte_pairs.training import (
    PairJob,
    PairMoment,
    study_of,
    text_for,
    tried_tokens,
    words_in,
)
from chalkstep.engine.algorithms.shared.language.tokens import cut_short
from chalkstep.engine.algorithms.shared.language.typed_text import typed_on
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.base.hand_in import HandIn
from chalkstep.engine.contract.algorithm import Algorithm
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.records import Notice, State
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script, literal
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.nearby import reworded
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Panel, Scene

# The example of Sennrich, Haddow and Birch (2016).
FOUR_WORDS = " ".join(["low"] * 5 + ["lower"] * 2 + ["newest"] * 6 + ["widest"] * 3)
BY_HAND = 20  # words, in a variant


class BytePairs(Algorithm[PairSettings, State]):
    """Each step is one merge."""

    name, title = "byte-pairs", "Byte-pair tokeniser"
    also_called = "BPE byte pair encoding tokenizer tokens subword"
    summary = "Makes tokens for a language model, by merging the commonest pair again and again."
    settings, example, sensitivity, reads = PairSettings, "tiny-text", "nothing", ("text",)
    canvas = Panel("canvas", "Tokens", "diagram")
    panels = (Panel("pairs", "Pairs", "diagram"),)
    step_name = part_name = "merge"
    curve_name = "tokens in the text"
    constructive, random = True, False
    set_questions = staticmethod(set_questions)

    def other_numbers(self, state: State, job: PairJob, rng: Generator) -> Mapping[str, Any]:
        words = text_for(job).split()
        stretch = words[rng.integers(max(1, len(words) - BY_HAND)) :][:BY_HAND]
        return {"text": reworded([" ".join(stretch)], rng)[0], "typed_on": ""}

    def task(self, settings: PairSettings, dataset: Dataset) -> Task:
        return "clustering"

    def offers(self, settings: PairSettings, dataset: Dataset) -> tuple[Fix, ...]:
        tokens = {"tokens": "byte-pairs"}
        return (
            Fix(
                "Sennrich’s four words",
                {"text": FOUR_WORDS} | typed_on(dataset),
                tip="Few enough to count by hand.",
            ),
            Fix("Train a transformer", tokens, "transformer", tip="On such tokens of the data."),
        )

    def start(self, job: PairJob) -> State:
        return State(status="running" if study_of(job).learnt.merges else "finished")

    def advance(self, state: State, job: PairJob, count: int) -> tuple[State, Floats]:
        learnt = study_of(job).learnt
        after = state.revealed(count, len(learnt.merges))
        return after, np.array(learnt.lengths[state.step + 1 : after.step + 1], dtype=float)

    def measure(self, state: State, job: PairJob) -> float:
        return study_of(job).learnt.lengths[0]

    def phases(self, state: State, job: PairJob) -> tuple[str, ...]:
        return ("count", "merge") if state.step else ("start",)

    def explain(self, moment: PairMoment) -> Explanation:
        return explain.explain(moment)

    def tables(self, moment: PairMoment) -> Sequence[HandIn]:
        return explain.tables(moment)

    def variables(self, moment: PairMoment) -> Mapping[str, ArrayLike]:
        if not moment.state.step:
            return {}
        pair, count = next(iter(study_of(moment.job).learnt.leaders[moment.state.step - 1].items()))
        return {"highest": count} if moment.name == "count" else {"pair": list(map(repr, pair))}

    def question(self, before: PairMoment, after: PairMoment) -> Question | None:
        return quiz.ask(after)

    def draw(self, panel: str, moment: PairMoment, view: View) -> Scene:
        return (pictures.draw_canvas if panel == "canvas" else pictures.draw_pairs)(moment, view)

    def notice(self, state: State, job: PairJob) -> Notice | None:
        if state.status == "finished" and state.step < job.settings.merges:
            return Notice("No pair occurs twice, so there is no more to merge.", trouble=False)
        return None

    def notes(self, state: State, job: PairJob) -> tuple[str, ...]:
        return cut_short(text_for(job))

    def result(self, state: State, job: PairJob) -> dict[str, Any]:
        study, step = study_of(job), state.step
        merges = study.learnt.merges[:step]
        return {
            "merges": list(map(list, merges)),
            "counts": [study.learnt.leaders[index][pair] for index, pair in enumerate(merges)],
            "tokens": study.learnt.lengths[step],
            "vocabulary": study.vocabulary(step),
            "tried": [token for word in tried_tokens(job, step) for token in word],
        }

    @staticmethod
    def write_script(script: Script, run: Run) -> None:
        settings, result = run.job.settings, run.result
        script.add(
            """
            # Each word, with its space, and how often it occurs.
            TIMES = $times
            merges = learn(TIMES, $steps)
            tried = [token for word in $tried for token in encode(word, merges)]
            """,
            times=literal(dict(study_of(run.job).times)),
            steps=run.state.step,
            tried=literal(words_in(settings.tried, settings.space)),
        )
        merges = "|".join(map("+".join, result["merges"]))
        script.compare("merges", '"|".join(map("+".join, merges))', merges)
        script.compare("tried", '"|".join(tried)', "|".join(result["tried"]))


ALGORITHM = BytePairs()
