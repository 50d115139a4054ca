"""The user's data with its undo history, which is separate from the timeline."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from engine.data.dataset import Dataset

MOST_UNDOS = 500
UNDO_BYTES = 512 * 2**20


@dataclass(frozen=True)
class Version:
    """One state of the data. Versions of one `lineage` are the same table with edited rows.

    Those of one `origin` may also differ in their columns, roles and preparation.
    """

    dataset: Dataset
    lineage: object
    origin: object
    example: bool = False  # loaded for an algorithm and not touched, so nothing to keep
    gesture: int = 0
    own: bool = False  # the user has put work into it that no file or example holds


class Document(QObject):
    """Announces every change of the data, and whether a run can go on from where it is."""

    changed = Signal(bool, int)  # whether only rows were edited, and a gesture or 0

    def __init__(self, dataset: Dataset) -> None:
        super().__init__()
        self.version = Version(dataset, object(), object(), example=True)
        self._past: list[Version] = []
        self._future: list[Version] = []

    @property
    def dataset(self) -> Dataset:
        return self.version.dataset

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    @property
    def holds_work(self) -> bool:
        """Whether the user's own work is here, or would be after undoing."""
        return any(version.own for version in (self.version, *self._past))

    @property
    def just_displaced(self) -> bool:
        """Whether the last change put other data in the place of the user's own."""
        return not self.version.own and not self._future and any(v.own for v in self._past[-1:])

    def edit(self, dataset: Dataset, gesture: int = 0) -> None:
        now = self.version
        self._push(Version(dataset, now.lineage, now.origin, gesture=gesture, own=True))

    def replace(
        self, dataset: Dataset, gesture: int = 0, *, example: bool = False, own: bool = False
    ) -> None:
        """A change that starts the run again. `own` says that the user typed it."""
        old = self.dataset
        same_rows = dataset.table.ids is old.table.ids
        same_file = dataset.name == old.name and not (dataset.drawn or dataset.credit)
        origin = self.version.origin if own or same_rows else object()
        own = own or same_file or (same_rows and self.version.own)
        self._push(Version(dataset, object(), origin, example, gesture, own))

    def begin(self, dataset: Dataset, *, example: bool) -> None:
        """Start another experiment's history, without announcing it."""
        self.version = Version(dataset, object(), object(), example)
        self._past, self._future = [], []

    def undo(self) -> None:
        if self._past:
            self._future.append(self.version)
            self._become(self._past.pop(), 0)

    def redo(self) -> None:
        if self._future:
            self._past.append(self.version)
            self._become(self._future.pop(), 0)

    def _push(self, version: Version) -> None:
        same_gesture = version.gesture and version.gesture == self.version.gesture
        if not same_gesture and not (version.example and self.version.example):
            self._past.append(self.version)
            held = sum(past.dataset.table.nbytes for past in self._past)
            while len(self._past) > MOST_UNDOS or (held > UNDO_BYTES and len(self._past) > 1):
                held -= self._past.pop(0).dataset.table.nbytes
        self._future.clear()
        self._become(version, version.gesture)

    def _become(self, version: Version, gesture: int) -> None:
        edited = version.lineage is self.version.lineage
        self.version = version
        self.changed.emit(edited, gesture)
