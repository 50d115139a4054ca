"""The parts of the Compare tab."""

from chalkstep.engine.features.compare.comparison import LETTERS
from chalkstep.engine.scene.marks import Ink

# Neither orange nor blue, which are the first two classes.
INKS: dict[str, Ink] = dict(zip(LETTERS, ("accent", 2, 3, 8), strict=True))
