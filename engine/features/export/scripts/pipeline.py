"""Its old place, until every writer has moved."""

from chalkstep.engine.algorithms.shared.scripts.pipeline import *  # noqa: F403
