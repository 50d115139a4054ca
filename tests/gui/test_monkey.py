"""A short run. For a long one: MONKEY_ACTIONS=100000 MONKEY_SEED=2 pytest -s -k monkey"""

import os

from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QFileDialog

from tests.gui.monkey import Monkey


def test_the_monkey_breaks_nothing(app, tmp_path, monkeypatch):
    for chooser in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, chooser, lambda *_, **__: ("", ""))
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    monkey = Monkey(app, int(os.environ.get("MONKEY_SEED", "1")), tmp_path)
    for count in range(int(os.environ.get("MONKEY_ACTIONS", "400"))):
        try:
            monkey.act()
        except AssertionError as error:
            error.add_note(f"action {count}, after {list(monkey.trail)}")
            raise
        assert not app.faults, f"action {count}, after {list(monkey.trail)}\n{app.faults[0]}"
    monkey.catch_up()
    print("The slowest action took {:.2f} s: {}".format(*monkey.slowest))
    print(f"Work was found in place {monkey.oracle.checked:,} times.")
    print(f"Errands: {dict(monkey.errands)}\nActions by algorithm: {dict(monkey.algorithms)}")
    for widget in QApplication.topLevelWidgets():
        if widget is not app.window:
            widget.close()
