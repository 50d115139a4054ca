"""What every picture says of itself: the rows of its figures, its classes, and its piles."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.arrays import Floats, Ints, even_rows
from chalkstep.engine.contract.canvas import class_keys
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.plane import Plane
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.scene.marks import Boxes, Image, Labels, Lines, Mark, Points, Scene, Tiles

MOST_PILES, MOST_PILED_CLASSES = 20, 3
MOST_STALKS = 30
LOOKED_AT = 500  # points
PILE_ROOM = 110  # pixels across a pile's label


def rows_named(data: Data) -> str:
    """What figures that are worked out from the training rows are of."""
    trained = data.task != "clustering" or data.validation or data.test
    return counted(len(data), "training row" if trained else "row")


def labelled(scene: Scene, dataset: Dataset, data: Data) -> Scene:
    """With a legend of the classes, if the picture shows them."""
    if data.task == "classification" and any(map(_shows_classes, scene.marks)):
        every = data.validation or data.test or data  # with any class that training lacks
        return replace(scene, classes=class_keys(dataset, every.styles.tolist()))
    if data.task == "clustering" and any(_wears_classes(mark, dataset) for mark in scene.marks):
        return replace(scene, classes=class_keys(dataset))
    return scene


def _wears_classes(mark: Mark, dataset: Dataset) -> bool:
    """Without labels, points may take the looks of their classes or those of their clusters."""
    if not isinstance(mark, Points) or mark.pick != "point" or mark.keys is None:
        return False
    if not isinstance(mark.ink, np.ndarray) or dataset.natural_task != "classification":
        return False
    some = even_rows(len(mark.keys), LOOKED_AT)
    classes = dataset.classes.values[np.searchsorted(dataset.table.ids, mark.keys[some])]
    return np.array_equal(np.nan_to_num(classes, nan=-1), mark.ink[some])


def _shows_classes(mark: Mark) -> bool:
    if isinstance(mark, Image | Tiles):
        return mark.palette == "classes"
    return isinstance(mark, Points | Boxes) and isinstance(mark.ink, np.ndarray)


def pile_counts(data: Data, places: Floats, members: Ints, drop: float) -> Labels | None:
    """What each pile holds, `drop` pixels below its place, if there is room to say."""
    classes = len(data.classes)
    if len(places) > MOST_PILES:
        return None
    counts = np.bincount(members * classes + data.labels, minlength=len(places) * classes)
    names = [f"“{name}”" if name[:1].isdigit() else name for name in data.classes]
    texts = [
        ", ".join(f"{n:,} {name}" for n, name in zip(row, names, strict=True) if n)
        if np.count_nonzero(row) <= MOST_PILED_CLASSES
        else counted(int(row.sum()), "row")
        for row in counts.reshape(-1, classes)
    ]
    return Labels(places, texts, size=11, offset=(0, drop), room=PILE_ROOM)


def scenery(plane: Plane, canvas: Scene) -> Scene:
    """The canvas with what its plane needs to be read: a floor to stand on, or piles' counts."""
    data, piles, marks = plane.data, plane.piles, list(canvas.marks)
    if plane.solid:
        if len(data) <= MOST_STALKS:  # which show where on the floor each point stands
            stalks = np.stack([plane.places(data, np.full(len(data), plane.ground)), plane.xy], 1)
            marks.insert(0, Lines(stalks, "muted", dashed=True, opacity=0.6))
        marks = [*plane.solid.frame([*data.names, data.target_names[0]]), *marks]
    if piles and len(piles.centres) < len(piles.members):
        feet = piles.centres - (0, 0.45 * piles.cell[1])
        if labels := pile_counts(data, feet, piles.members[: len(data)], 0):
            marks.append(replace(labels, backed=True))
    marks.sort(key=lambda mark: mark.id == "predictions")  # the points would hide them
    return replace(canvas, marks=marks)
