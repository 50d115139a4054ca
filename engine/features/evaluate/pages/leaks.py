"""Honest and leaky scores side by side."""

from statistics import fmean

import numpy as np

from chalkstep.engine.base.arithmetic import num
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.features.evaluate.leakage import DEALS, DEMONSTRATIONS
from chalkstep.engine.features.evaluate.pages.page import Case, Page
from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.marks import Boxes, Ink, Key, Lines, Mark, Scene
from chalkstep.engine.scene.shapes import box_of, text_at

CHANCE = 0.5
WAYS: dict[bool, tuple[str, Ink]] = {
    False: ("after the split", "accent"),
    True: ("before the split", "warning"),
}


class LeaksPage:
    """One trial is run in each frame until there are enough."""

    def __init__(self) -> None:
        self._scores: dict[tuple[int, bool], list[float]] = {
            (index, leak): [] for index in range(len(DEMONSTRATIONS)) for leak in WAYS
        }

    def __call__(self, case: Case) -> Page:
        (index, leak), scores = min(self._scores.items(), key=lambda item: len(item[1]))
        if again := len(scores) < DEALS:
            scores.append(DEMONSTRATIONS[index].score(len(scores), leak=leak))
        means = {key: fmean(scores) for key, scores in self._scores.items() if scores}
        view, (chosen,) = case.view, case.selected("demonstration") or (0,)
        left, length, height = 120, view.width - 180, min(160, (view.height - 8) / 2)
        marks: list[Mark] = []
        for index, each in enumerate(DEMONSTRATIONS):
            top = 6 + height * index
            area, keys = Rect(8, view.width - 8, top + height - 8, top), np.array([index])
            ink: Ink = "muted" if index == chosen else "faint"
            marks.append(Boxes(box_of(area), ink, radius=6, pick="demonstration", keys=keys))
            marks.append(text_at(18, top + 0.16 * height, each.title, align="left", bold=True))
            for leak, (name, ink) in WAYS.items():
                y = top + height * (0.42 + 0.28 * leak)
                marks.append(text_at(18, y, name, align="left"))
                if (mean := means.get((index, leak))) is not None:
                    end = left + length * mean
                    marks.append(Boxes(box_of(Rect(left, end, y + 11, y - 11)), ink, 0, 0.8))
                    marks.append(
                        text_at(view.width - 18, y, f"{mean:.0%}", align="right", bold=True)
                    )
            x = left + length * CHANCE
            ends = np.array([[(x, top + 0.28 * height), (x, top + 0.84 * height)]])
            marks.append(Lines(ends, "text", 1.2, dashed=True))
        legend = [Key("honest", "accent"), Key("leaky", "warning"), Key("chance", "text", "dashed")]
        caption = (
            f"Balanced test accuracy of k-NN on pure noise, over {DEALS} trials. Click either."
        )
        lines: list[Worked | str] = [
            "This is not your data. Its labels are random, so 50% is the truth."
        ]
        if (chosen, True) in means:
            leaky, honest = means[chosen, True], means[chosen, False]
            lines.append(Worked("leaky − honest", num(leaky) - honest, leaky - honest))
        scene = Scene(marks, view.pixels, caption=caption, legend=legend)
        return Page(scene, Explanation(DEMONSTRATIONS[chosen].story, lines=lines), again=again)
