from threading import Event

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QProgressDialog, QPushButton

import chalkstep.gui.features.importing
from chalkstep.gui.features.importing import import_table
from chalkstep.gui.features.importing.dialog import ImportDialog
from tests.gui.sheets import pick

PAY = "id;years;pay\n1;1,5;39,3\n2;2,5;46,2\n3;4,0;57,1\n4;5,5;66,8\n"


def preview(app, source):
    import_table(app.window, source)
    app.until(lambda: any(d.isVisible() for d in app.window.findChildren(ImportDialog)))
    return app.window.findChildren(ImportDialog)[-1]


def correct(app, dialog, option, text):
    app.choose(dialog.form.options[option].combo, text)
    app.until(dialog.progress.isHidden)


def load(app, dialog):
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    app.activate()
    app.settle()


def test_enter_loads_a_file_for_an_algorithm_that_can_use_it(launch, tmp_path):
    app, path = launch("perceptron"), tmp_path / "pay.csv"
    path.write_text(PAY)
    dialog = preview(app, path)
    assert dialog.width() <= 1280 and dialog.height() <= 720
    assert dialog.form.options["separator"].combo.currentText() == "Semicolon"
    assert dialog.form.options["day_first"].isHidden() and dialog.skipped.isHidden()
    assert "“id” is left out" in dialog.notes.toPlainText()
    assert "Linear regression takes over" in dialog.outlook.text()
    load(app, dialog)
    assert app.frame.algorithm.name == "linear-regression" and app.frame.track
    assert app.points.tolist() == [[1.5, 39.3], [2.5, 46.2], [4.0, 57.1], [5.5, 66.8]]


@pytest.mark.parametrize(
    ("algorithm", "text", "after"),
    [
        ("k-means", PAY, "k-means"),
        ("network", PAY, "network"),
        ("linear-regression", "a,b,class\n1,2,x\n2,1,y\n3,5,x\n", "network"),
        ("perceptron", "size\n1.5\n2.5\n4\n8\n", "k-means"),
    ],
)
def test_the_algorithm_changes_only_when_it_must(launch, algorithm, text, after):
    app = launch(algorithm)
    load(app, preview(app, text))
    assert app.frame.algorithm.name == after and app.frame.track


def test_cancelling_leaves_the_work_as_it_was(app):
    app.keys("Shift+Right")
    version, at = app.window.document.experiment, app.frame.track.at
    QTest.keyClick(preview(app, PAY), Qt.Key.Key_Escape)
    app.settle()
    assert app.window.document.experiment is version and app.frame.track.at == at


def test_a_slow_read_can_be_cancelled(app, monkeypatch):
    stopped = Event()

    def endless(source, options, progress):
        try:
            while not stopped.wait(0.01):
                progress(0.5)
        finally:
            stopped.set()

    monkeypatch.setattr(chalkstep.gui.features.importing, "read_table", endless)
    import_table(app.window, PAY)
    waiting = app.window.findChild(QProgressDialog)
    app.until(waiting.isVisible)
    app.click(waiting.findChild(QPushButton))
    app.until(stopped.is_set)
    assert not app.window.findChildren(ImportDialog)


def test_an_error_names_its_line_and_its_button_mends_it(app):
    sizes = ["1.5", "2.5", "3.5", "5.o", "6.5", "7.5"]
    dialog = preview(app, "size,price\n" + "".join(f"{s},{i}.5\n" for i, s in enumerate(sizes)))
    assert dialog.error.text().startswith("Line 5: “5.o”") and not dialog.load.isEnabled()
    app.click(dialog.fixes.buttons[0])
    app.until(dialog.load.isEnabled)
    load(app, dialog)
    assert [app.table.columns[0].cell(row) for row in (2, 3)] == ["3.5", ""]


def test_only_corrections_are_kept_between_reads(app):
    dialog = preview(app, PAY)
    correct(app, dialog, "separator", "None (one column)")
    assert dialog.dataset.table.columns[0].kind != "number"
    correct(app, dialog, "separator", "Semicolon")
    assert dialog.dataset.table.columns[0].kind == "number"
    correct(app, dialog, "header", "Data")
    assert vars(dialog.corrections) == vars(type(dialog.corrections)(";", header=False))


def test_encoding_can_be_corrected(app, tmp_path):
    path = tmp_path / "cities.csv"
    path.write_bytes("город,n\nа,1\nб,2\n".encode("windows-1251"))
    dialog = preview(app, path)
    correct(app, dialog, "encoding", "utf-8")
    assert dialog.trouble.isVisible()
    correct(app, dialog, "encoding", "windows-1251")
    assert dialog.dataset.table.names == ("город", "n")


def test_kinds_and_roles_are_chosen_at_the_headings(app):
    dialog = preview(app, PAY)
    app.choose(dialog.target.combo, "years")
    pick(app, dialog.grid, 0, "Feature")
    pick(app, dialog.grid, 0, "Category")
    app.until(dialog.load.isEnabled)
    load(app, dialog)
    dataset = app.window.document.dataset
    assert (dataset.features, dataset.targets) == ((0, 2), (1,))
    assert dataset.table.columns[0].levels == ("1", "2", "3", "4")


def test_markup_stays_text(app, tmp_path):
    path = tmp_path / "a&b.csv"
    path.write_text("a&b,<b>x</b>\n1,<i>p</i>\n2,q&r\n3,q&r\n")
    dialog = preview(app, path)
    assert "“<b>x</b>”" in dialog.outlook.text()
    assert {w.textFormat() for w in dialog.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    cells = dialog.grid.cells
    assert cells.index(0, 1).data() == "<i>p</i>"
    tip = cells.headerData(1, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
    assert "&lt;b&gt;x" in tip
    app.click(dialog.load, QPoint(5, 5))
    assert app.window.document.dataset.name == "a&b.csv"


def test_any_separator_can_be_typed(app):
    dialog = preview(app, "a@b\n1@2\n3@4\n")
    QTest.keyClicks(dialog.form.other, "@")
    app.until(dialog.progress.isHidden)
    assert dialog.dataset.table.names == ("a", "b")
    correct(app, dialog, "separator", "Comma")
    assert not dialog.form.other.text()
    dialog.reject()


def test_the_preview_asks_until_the_target_is_chosen(launch):
    app = launch("perceptron")
    rows = "".join(f"{'ny'[n % 2]},{n % 5}.5,{900 + n * n}\n" for n in range(12))
    dialog = preview(app, "late,debt,income\n" + rows)
    assert dialog.target.question.text().endswith("?")
    assert dialog.target.combo.currentText() == "late"
    assert dialog.outlook.text().startswith("Perceptron will learn to predict “late”")
    app.choose(dialog.target.combo, "income")
    assert dialog.target.question.text() == "Target" and not dialog.dataset.reading_notes()


def test_skipped_lines_and_letter_case_can_be_overruled(app):
    dialog = preview(app, "Trees\nname,girth\nElm,2\nelm,3\nElm,4\nTotal,9\n")
    app.choose(dialog.skipped.lines, "6: Total, 9")
    for use, rows in (("Read it as data", 4), ("Skip it", 3)):
        app.choose(dialog.skipped.use, use)
        app.until(dialog.load.isEnabled)
        assert len(dialog.dataset.table) == rows
    pick(app, dialog.grid, 0, "Merge letter case (Yes, yes)")
    app.until(dialog.load.isEnabled)
    assert dialog.dataset.table.columns[0].levels == ("Elm", "elm")


def test_a_doubtful_date_offers_the_other_order(app):
    dialog = preview(app, "day,sold\n01/02/2024,5\n01/03/2024,7\n")
    correct(app, dialog, "day_first", "January 2")
    assert dialog.grid.cells.index(0, 0).data() == "2024-01-02"
    assert "could be" not in dialog.notes.toPlainText()
