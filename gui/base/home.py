"""`CHALKSTEP_HOME`: one folder for all that the window remembers, in place of the system's."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings


def chosen_home() -> Path | None:
    home = os.environ.get("CHALKSTEP_HOME")
    return Path(home).absolute() if home else None


def keep_settings_at_home() -> None:
    """Call this before any setting is read."""
    if home := chosen_home():
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        # Qt's own file dialog keeps its state in the native format, whatever the default.
        for kind in (QSettings.Format.IniFormat, QSettings.Format.NativeFormat):
            QSettings.setPath(kind, QSettings.Scope.UserScope, str(home / "settings"))
