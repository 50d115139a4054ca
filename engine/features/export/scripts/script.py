"""Its old place, until every writer has moved."""

from chalkstep.engine.contract.script import *  # noqa: F403
