"""Saying that a selected point is held out."""

from dataclasses import replace
from typing import Any

from engine.algorithms.contract import Moment
from engine.evaluation.placing import Placing
from engine.explanation import Explanation

__all__ = ["Placing", "mentioning_held_out"]


def mentioning_held_out(explanation: Explanation, moment: Moment[Any, Any]) -> Explanation:
    """The arithmetic follows the selected point only if that is a training point, so say if not."""
    data, key = moment.job.data, moment.selected("point")
    for part, rows in (("validation", data.validation), ("test", data.test)):
        if key and rows and moment.point is None and rows.find(key[0]) is not None:
            aside = f"Point {key[0]} is a {part} point, so it takes no part in this step."
            return replace(explanation, sentence=f"{aside} {explanation.sentence}")
    return explanation
