"""Where autosaved work lies. Each window locks a file of its own, and a kill frees the lock."""

import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from chalkstep.engine.saving import SUFFIX
from chalkstep.gui.base.home import chosen_home


def autosave_folder() -> Path:
    from platformdirs import user_data_path

    return (chosen_home() or user_data_path("Chalkstep", appauthor=False)) / "autosave"


class Slot:
    """One window's autosave file."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or autosave_folder() / f"{secrets.token_hex(8)}{SUFFIX}"
        # It exists while the file is being opened, so that one that crashes is not tried forever.
        self.tried = self.path.with_suffix(".tried")
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # stale only once its process has gone

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def empty(self) -> None:
        with suppress(OSError):
            for file in (self.path, self.tried, *self.path.parent.glob(f".{self.path.name}.*")):
                file.unlink(missing_ok=True)


def abandoned() -> list[tuple[Slot, float]]:
    """The autosaves of windows that did not close properly, with their times, the newest first."""
    found = []
    for path in autosave_folder().glob(f"*{SUFFIX}"):
        slot = Slot(path)
        if slot.claim():
            with suppress(OSError):
                found.append((slot, path.stat().st_mtime))
            slot.release()
    return sorted(found, key=lambda pair: -pair[1])
