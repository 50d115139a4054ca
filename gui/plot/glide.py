"""Marks on their way from one frame to the next."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chalkstep.engine.scene.marks import Button, Dial, Image, Lines, Mark

Still = Button | Dial | Image


def can_glide(marks: Sequence[Mark]) -> bool:
    return any(mark.id or (isinstance(mark, Lines) and mark.flow) for mark in marks)


def between(old: Sequence[Mark], new: Sequence[Mark], progress: float) -> list[Mark]:
    """The new marks, with those that share an id and a shape with an old one part of the way."""
    if progress >= 1:
        return list(new)
    share = progress * progress * (3 - 2 * progress)  # eases in and out
    before = {mark.id: mark for mark in old if mark.id}
    return [_blend(before.get(mark.id or ""), mark, share) for mark in new]


def _blend(old: Mark | None, new: Mark, share: float) -> Mark:
    if old is None or isinstance(old, Still) or isinstance(new, Still):
        return new
    if old.xy.shape != new.xy.shape or np.array_equal(old.xy, new.xy):
        return new
    return replace(new, xy=old.xy + share * (new.xy - old.xy))
