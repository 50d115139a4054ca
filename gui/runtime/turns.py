"""At speed the canvas shows every frame, and the side picture and the arithmetic take turns."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import zip_longest
from math import inf
from time import perf_counter

from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import AS_BEFORE, Scene
from chalkstep.engine.session.frame import Frame
from chalkstep.engine.session.session import Session

# How old each may grow. Numbers that change faster cannot be read.
WORKING_SECONDS, PICTURE_SECONDS = 0.09, 0.045


class Turns:
    """What waits its turn is the very object of the last frame, so it is not painted again."""

    def __init__(self) -> None:
        self._last: Frame | None = None
        self._views: Mapping[str, View] = {}
        self._explained = self._drawn = -inf

    def frame(
        self, session: Session, views: Mapping[str, View], *, racing: bool, pressed: bool
    ) -> Frame:
        """While `racing`, another frame is sure to follow, and only the position has changed.

        The side picture waits only if frames are `pressed` for time. Costly figures over the
        canvas wait with it, as it may show them too.
        """
        now, last, timeline = perf_counter(), self._last, session.running
        explained = drawn = True
        if racing and last and last.track and timeline and views == self._views:
            drawn = not pressed or now - self._drawn > PICTURE_SECONDS
            # Both in one frame would make it late, so the arithmetic waits a little longer.
            patience = WORKING_SECONDS * (1.3 if drawn and pressed else 1)
            same_phase = (timeline.phases, timeline.phase) == (last.phases, last.phase)
            explained = not same_phase or now - self._explained > patience
        frame = session.frame(views, explained=explained, brief=not drawn)
        if last and not explained:
            frame = replace(frame, explanation=last.explanation)
        if last and not drawn:
            fresh = {key: _filled(scene, last.scenes[key]) for key, scene in frame.scenes.items()}
            frame = replace(frame, scenes={**last.scenes, **fresh})
        self._last, self._views = frame, views
        self._explained = now if explained else self._explained
        self._drawn = now if drawn else self._drawn
        return frame


def _filled(scene: Scene, before: Scene) -> Scene:
    pairs = zip_longest(scene.facts, before.facts[: len(scene.facts)])
    facts = [old if new == AS_BEFORE else new for new, old in pairs]
    return replace(scene, facts=[fact for fact in facts if fact])
