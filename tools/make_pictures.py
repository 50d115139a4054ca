"""Remake the README's screenshot and GIF with the app itself. Run it with the .venv's Python."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PRESSES = ["step"] * 70 + ["next"] * 6  # into the backward pass of a nearly trained network
GLIDE_MS = 500


def screenshot(path: Path) -> None:
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from chalkstep.gui.app import MainWindow, configure
    from chalkstep.gui.base import theme

    configure(QApplication([]))
    theme.apply(theme.LIGHT)
    window = MainWindow()
    window.resize(1280, 720)
    window.show()
    for name in PRESSES:
        window.commands[name].trigger()
        while not window.requests.idle:
            QTest.qWait(5)
    QTest.qWait(GLIDE_MS)
    window.grab().save(str(path))
    window.requests.worker.stop(5)


def main() -> None:
    sys.path.insert(0, str(ROOT))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CHALKSTEP_HOME"] = folder
        saved, gif = str(Path(folder) / "run.chalk"), str(ROOT / "docs" / "k-means.gif")
        run = ["run", "k-means", "--set", "init=random", "--seed", "3", "--save", saved]
        for command in (run, ["export", saved, gif, "--beside"]):
            subprocess.run([sys.executable, str(ROOT / "main.py"), *command], check=True)
        screenshot(ROOT / "docs" / "window.png")


if __name__ == "__main__":
    main()
