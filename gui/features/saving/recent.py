"""The files last opened or saved, shared by all windows."""

from pathlib import Path

from PySide6.QtCore import QSettings

KEY = "recent"
MOST = 10


def recent_files() -> list[Path]:
    """The newest first."""
    names = QSettings().value(KEY, [], type=list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    QSettings().setValue(KEY, [str(each) for each in paths][:MOST])


def forget_all() -> None:
    QSettings().remove(KEY)
