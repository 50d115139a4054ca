"""The files last opened or saved, shared by all windows."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

KEY = "recent"
MOST = 10


def recent_files() -> list[Path]:
    """The newest first."""
    names = QSettings().value(KEY, [], type=list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def usual_folder() -> Path:
    """Where a file dialog starts: the folder last used, or else Documents."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folders = [*(path.parent for path in recent_files()), Path(documents)]
    return next((folder for folder in folders if folder.is_dir()), Path.home())


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    QSettings().setValue(KEY, [str(each) for each in paths][:MOST])


def forget_all() -> None:
    QSettings().remove(KEY)
