"""Jobs of many steps, which random clicks would hardly ever finish: exporting, and homework.

Each is done through its dialog, on whatever is in the window.
"""

import csv

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from chalkstep.gui.features.export.dialog import ExportDialog
from chalkstep.gui.features.homework.dialog import HomeworkDialog
from chalkstep.gui.features.marking.dialog import MarkDialog


def opened(app, command, kind):
    """None if the window does not offer it just now."""
    app.window.commands[command].trigger()
    app.settle()
    return showing(app.window, kind)


def showing(parent, kind):
    return next((one for one in parent.findChildren(kind) if one.isVisible()), None)


def choose_path(dialog, button, path):
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)
    chooser = showing(dialog, QFileDialog)
    suffix = chooser.defaultSuffix()
    path = path.with_suffix(f".{suffix}") if suffix else path
    chooser.fileSelected.emit(str(path))
    chooser.close()
    return path


def export(app, kind, path):
    """Whether it was written, and not refused."""
    dialog = opened(app, "export", ExportDialog)
    if dialog is None:
        return False
    options, exported = dialog.options, []
    dialog.exported.connect(exported.append)
    options.kind.setCurrentIndex(options.kind.findData(kind))
    options.last.setValue(3)
    if dialog.save.isEnabled():  # or the first preview has been refused already
        path = choose_path(dialog, dialog.save, path)
        app.until(lambda: exported or dialog.complaint.text())
    assert path.exists() == bool(exported)
    if not exported:
        dialog.close()
    return bool(exported)


def set_homework(app, folder, sheets):
    """Whether it was made, and not refused."""
    dialog = opened(app, "homework", HomeworkDialog)
    if dialog is None:
        return False
    dialog.form.variants.setValue(sheets)
    app.until(lambda: dialog.make.isEnabled() or "Preparing" not in dialog.message.text())
    if dialog.make.isEnabled():
        choose_path(dialog, dialog.make, folder)
        app.until(lambda: dialog.made or dialog.complaint.text())
    made = dialog.made is not None
    dialog.close()
    assert folder.exists() == made
    return made


def right_answers(folder):
    """A file of responses, copied from the keys."""
    responses = folder.with_suffix(".csv")
    with (folder / "answers.csv").open(encoding="utf-8-sig", newline="") as answers:
        rows = [row[:3] for row in csv.reader(answers)]
    with responses.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return responses


def mark(app, folder):
    """The homework just set, answered from its keys. Every sheet must get full marks."""
    dialog = opened(app, "mark", MarkDialog)
    choose_path(dialog, dialog.responses, right_answers(folder))
    app.until(lambda: dialog.marking or dialog.banner.isVisible())
    assert dialog.marking, dialog.warning.text()
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as marks:
        scores = [(row["score"], row["out_of"]) for row in csv.DictReader(marks)]
    assert scores and all(score == most for score, most in scores), (folder, scores)
    dialog.close()
