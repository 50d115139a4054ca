"""The settings and state of hierarchical clustering: the whole tree, revealed merge by merge."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, get_args

import numpy as np
from pydantic import Field

from chalkstep.engine.base.arrays import Bools, Floats, Ints, frozen
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.base.settings import Settings, Trials, Ui
from chalkstep.engine.contract.records import Moment, State
from chalkstep.engine.data.distances import Placed, point_name
from chalkstep.engine.data.prepared import Data

if TYPE_CHECKING:
    from chalkstep.engine.algorithms.hierarchical.dendrogram_kernel import Layout

Linkage = Literal["single", "complete", "average", "centroid", "ward"]
BY_CENTRES = ("centroid", "ward")
COLOURS = 9


class HierarchicalSettings(Settings):
    """The linkage decides the tree; the cut only reads it."""

    trials: ClassVar = Trials(
        compared=("linkage",), values={"linkage": ("single", "complete", "average", "ward")}
    )

    linkage: Annotated[
        Linkage,
        Ui(
            "Linkage",
            "How far apart two clusters are: their closest points (single), their farthest "
            "(complete), the mean over all pairs (average), their centres (centroid), or the "
            "spread that merging them adds (Ward).",
            names={name: name.capitalize() for name in get_args(Linkage)},
        ),
    ] = "average"
    clusters: Annotated[
        int,
        Field(ge=1),
        Ui("Clusters", "Cuts the dendrogram into this many.", effect="view", slider=(1, 9)),
    ] = 3


@dataclass(frozen=True, eq=False, kw_only=True)
class Tree(State):
    """The first `step` merges have happened. Nodes are the points, then one for each merge."""

    merges: Floats  # SciPy's linkage matrix
    layout: "Layout"
    heights: Floats  # of every node
    centres: Floats  # of every node, in scaled features; for drawing

    @property
    def points(self) -> int:
        return len(self.merges) + 1

    def cut(self, clusters: int) -> int:
        """The number of merges that leave so many clusters."""
        return max(self.points - clusters, 0)

    def holders(self, merged: int) -> Ints:
        """The node that holds each point after so many merges."""
        from chalkstep.engine.algorithms.hierarchical.dendrogram_kernel import clusters_after

        return clusters_after(self.layout, merged)

    def inverted(self, merges: Ints) -> Bools:
        """Whether each of these merges is lower than one that it builds on, rounding apart."""
        below = self.heights[self.layout.children[merges]].max(axis=1)
        lower: Bools = self.merges[merges, 2] < below * (1 - 1e-12)
        return lower


HMoment = Moment[HierarchicalSettings, Tree]


def grow(data: Data, method: Linkage) -> Tree:
    from chalkstep.engine.algorithms.hierarchical.dendrogram_kernel import lay_out
    from chalkstep.engine.algorithms.hierarchical.kernel import linkage

    x = data.x
    merges = link_given(data, method) if isinstance(data, Placed) else linkage(x, method)
    layout = lay_out(merges)
    # A node's points are neighbours in leaf order, so running sums give every centre at once.
    sums = np.cumsum(np.vstack([np.zeros(x.shape[1]), x[layout.order] - x[0]]), axis=0)
    first, sizes = layout.first[len(x) :], layout.sizes[len(x) :]
    centres = x[0] + (sums[first + sizes] - sums[first]) / sizes[:, None]
    return Tree(
        status="running" if len(merges) else "finished",
        merges=merges,
        layout=layout,
        heights=np.concatenate([np.zeros(len(x)), merges[:, 2]]),
        centres=np.vstack([x, centres]),
    )


def link_given(data: Placed, method: Linkage) -> Floats:
    """The kernels measure from coordinates, so SciPy links a table of distances."""
    from scipy.cluster.hierarchy import linkage

    if method in BY_CENTRES:
        others = [name for name in get_args(Linkage) if name not in BY_CENTRES]
        raise InputError(
            f"{method.capitalize()} linkage measures between centres, which takes coordinates, "
            "and this table holds only the distances between points.",
            *(Fix(f"{name.capitalize()} linkage", {"linkage": name}) for name in others),
        )
    merges: Floats = linkage(data.given.matrix[np.triu_indices(len(data), 1)], method)
    return frozen(merges)


def merged_so_far(moment: HMoment) -> int:
    return moment.state.step - (moment.name == "find")


def shown_merge(moment: HMoment) -> int | None:
    """The selected merge if it has happened, or else this step's."""
    key, step = moment.selected("merge"), moment.state.step
    if key and 0 <= key[0] < step:
        return key[0]
    return step - 1 if step else None


def node_name(moment: HMoment, node: int) -> str:
    """A point's name, or C3 for the third merge's cluster: M3 if points have such names."""
    data = moment.job.data
    if node < len(data):
        return point_name(data, node)
    letter = "M" if isinstance(data, Placed) and "C1" in data.given.names else "C"
    return f"{letter}{node - len(data) + 1}"


def point_inks(moment: HMoment) -> Ints:
    """Each point's colour. Colours stop merging at the cut; before it, lone points have none."""
    tree = moment.state
    merged, cut = merged_so_far(moment), tree.cut(moment.job.settings.clusters)
    holders = tree.holders(min(merged, cut))
    inks = tree.layout.lineage[holders] % COLOURS
    return inks if merged >= cut else np.where(holders < tree.points, -1, inks)
