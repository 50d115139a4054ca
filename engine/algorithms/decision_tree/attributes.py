"""What a tree can ask about: numbers in the user's units, and whole category columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.records import Job
from chalkstep.engine.data.encoding import spans
from chalkstep.engine.data.prepared import Data

OTHER = "(other)"  # stands for all the levels that have no feature of their own


@dataclass(frozen=True)
class Attribute:
    """One numeric feature, or the one-hot features of a category with their `levels`."""

    name: str
    feature: int  # the first, if there are several
    levels: tuple[str, ...] = ()
    width: int = 1  # how many features

    def question(self, threshold: float, digits: int = 4) -> str:
        return self.name if self.levels else f"{self.name} ≤ {figure(threshold, digits)}"

    def answer(self, branch: float) -> str:
        return (self.levels or ("yes", "no"))[int(branch)]


def attributes_of(job: Job[Any]) -> tuple[Attribute, ...]:
    found: list[Attribute] = []
    for encoder, span in zip(job.data.encoders, spans(job.data.encoders), strict=True):
        if encoder.coding == "one-hot" and len(encoder.terms) > 1:
            assert encoder.codes is not None
            uncoded = not encoder.codes.any(axis=1).all()  # held out, too rare or left out
            levels = encoder.terms + ((OTHER,) if uncoded else ())
            found.append(Attribute(encoder.name, span.start, levels, len(encoder.terms)))
        else:
            found += [Attribute(name, span.start + i) for i, name in enumerate(encoder.names)]
    return tuple(found)


def columns_of(attributes: tuple[Attribute, ...], data: Data, x: Floats) -> Floats:
    """Scaled rows as (attributes, rows): a number in the user's units, or a level's position."""
    raw = data.scale.undo(x)
    columns = raw.T[[attribute.feature for attribute in attributes]]
    for index, each in enumerate(attributes):
        if each.levels:
            hot = raw[:, each.feature : each.feature + each.width]
            with_other = np.column_stack([hot, 1 - hot.sum(axis=1)])
            columns[index] = with_other.argmax(axis=1)
    return np.ascontiguousarray(columns)
