"""A table of distances in a script."""

from chalkstep.engine.contract.script import Script, literal
from chalkstep.engine.data.distances import Placed


def write_distances(script: Script, data: Placed) -> None:
    """Define D."""
    script.add(
        "# The distance between every two points.\nNAMES = $names\nD = $distances",
        names=literal(data.given.names),
        distances=script.array("D", data.given.matrix),
    )
