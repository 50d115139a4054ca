import csv
import json

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit, QProgressDialog, QPushButton

import main
from chalkstep.gui.features.homework.dialog import HomeworkDialog
from tests.gui.test_take_aways import needs_poppler, text_of


def opened(app):
    app.choose_algorithm("linear-regression")
    app.window.commands["homework"].trigger()
    dialog = app.window.findChild(HomeworkDialog)
    app.until(lambda: dialog.pages.images)
    return dialog


def answer(app, dialog, button, path):
    app.click(button, settle=False)
    (chooser,) = (one for one in dialog.findChildren(QFileDialog) if one.isVisible())
    name = chooser.findChild(QLineEdit, "fileNameEdit")
    name.setText(str(path))
    QTest.keyClick(name, Qt.Key.Key_Return)


@needs_poppler
def test_a_roster_gets_its_sheets_and_an_earlier_set_is_kept(app, tmp_path):
    dialog, roster = opened(app), tmp_path / "class.csv"
    assert "a sample of" in dialog.notes.toPlainText()
    roster.write_text("Name\nAnn\nann\n")
    answer(app, dialog, dialog.form.choose, roster)
    app.until(lambda: "Line 3" in dialog.complaint.text())
    roster.write_text("Name\nAnn\n<i>Bo</i>\n")
    answer(app, dialog, dialog.form.choose, roster)
    app.until(lambda: dialog.student.count() == 2)
    QTest.keyClicks(dialog.form.title, "Week <b>3")
    QTest.keyClicks(dialog.form.instructions, "Due & final")
    answer(app, dialog, dialog.make, tmp_path / "week")
    app.until(lambda: dialog.made)
    assert "Wrote 2 sheets" in dialog.outcome.text() and dialog.show_folder.isVisible()
    files = json.loads((tmp_path / "week" / "homework.json").read_bytes())["files"]
    text = text_of(tmp_path / "week" / "sheets" / files["<i>Bo</i>"])
    assert all(words in text for words in ("Week <b>3", "Due & final", "<i>Bo</i>", "Q1"))
    assert "Linear regression by hand" in text
    dialog._make(tmp_path / "week")  # a file dialog would go into the folder
    app.until(lambda: "already holds homework" in dialog.complaint.text())
    dialog.close()


def test_cancelling_leaves_no_folder(app, tmp_path):
    dialog, folder = opened(app), tmp_path / "week"
    dialog.form.variants.setValue(1000)
    answer(app, dialog, dialog.make, folder)
    app.until(lambda: any(folder.rglob("*.pdf")) and dialog.findChild(QProgressDialog).isVisible())
    app.click(dialog.findChild(QProgressDialog).findChild(QPushButton), settle=False)
    app.until(lambda: not folder.exists())
    assert dialog.make.isEnabled() and dialog.made is None
    QTest.keyClicks(dialog.form.instructions, "Due soon")
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    app.until(lambda: not app.window.findChild(HomeworkDialog))
    app.window.commands["homework"].trigger()
    again = app.window.findChild(HomeworkDialog)
    assert again.form.instructions.toPlainText() == "Due soon"
    again.close()


@needs_poppler
def test_the_command_puts_answers_in_the_keys_alone(qapp, tmp_path, capsys):
    saved, folder = str(tmp_path / "a.chalk"), tmp_path / "week"
    assert main.main(["run", "logistic-regression", "--steps", "0", "--save", saved]) == 0
    assert main.main(["homework", saved, str(folder), "--variants", "2", "--sample", "4"]) == 0
    assert "Wrote 2 sheets" in capsys.readouterr().out
    with (folder / "answers.csv").open(encoding="utf-8-sig", newline="") as file:
        answers = [row["answer"] for row in csv.DictReader(file) if row["student"] == "2"]
    telling = [f"{abs(float(one)):.4g}" for one in answers if len(one) > 8 and one[-1].isdigit()]
    sheet, key = (text_of(folder / part / "2.pdf") for part in ("sheets", "keys"))
    telling = [one for one in telling if len(one) > 4]
    assert telling and all(one in key and one not in sheet for one in telling)
