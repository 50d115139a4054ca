"""Its old place, until every writer has moved."""

from chalkstep.engine.algorithms.shared.scripts.rows import *  # noqa: F403
