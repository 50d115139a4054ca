"""From a dropped table to a file of predictions, with mouse and keys alone."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit

from chalkstep.gui.features.importing.dialog import ImportDialog
from chalkstep.gui.features.predicting.dialog import PredictDialog
from tests.gui.test_saving import drop
from tests.voyage import write_voyage

FLATS = "size,town,price\n50,a,151.5\n80,a,208\n65,b,260\n120,b,372\n95,a,243\n"


def opened(app, kind):
    def showing():
        return [dialog for dialog in app.window.findChildren(kind) if dialog.isVisible()]

    app.until(showing)
    return showing()[-1]


def preview(app):
    dialog = opened(app, PredictDialog)
    app.until(dialog.progress.isHidden)
    return dialog


def learn_from(app, path):
    drop(app, path)
    app.click(opened(app, ImportDialog).load)
    app.activate()
    app.settle()


def name_file(app, path):
    name = opened(app, QFileDialog).findChild(QLineEdit, "fileNameEdit")
    name.setText(str(path))
    QTest.keyClick(name, Qt.Key.Key_Return)


@pytest.fixture
def flats(launch, tmp_path):
    app = launch("linear-regression")
    (tmp_path / "flats.csv").write_text(FLATS)
    learn_from(app, tmp_path / "flats.csv")
    return app


def test_a_train_and_test_pair_goes_from_drop_to_the_file_to_hand_in(launch, tmp_path):
    app, (train, test, truth) = launch("logistic-regression"), write_voyage(tmp_path)
    learn_from(app, train)
    table = app.table
    drop(app, test)
    dialog = preview(app)
    assert "not been trained" in dialog.warning.text() and not dialog.save.isDefault()
    app.click(dialog.train, settle=False)
    app.until(dialog.save.isEnabled)
    assert dialog.banner.isHidden() and dialog.save.isDefault()
    notes = dialog.notes.toPlainText()
    assert "1 gap in “Fare” filled" in notes and "“X” in “Embarked” never came up" in notes
    assert dialog.grid.cells.dataset.table.names[2:] == ("chance of 0", "chance of 1")

    app.click(dialog.chances, QPoint(6, dialog.chances.height() // 2))
    app.click(dialog.save)
    name_file(app, out := tmp_path / "submission.csv")
    app.until(lambda: app.banner == "Saved 120 predictions to “submission.csv”.")
    assert out.read_bytes().startswith(b"PassengerId,Survived\r\n401,")
    ids, said = np.array(list(csv.reader(out.read_text().splitlines()))[1:], dtype=int).T
    assert ids.tolist() == list(range(401, 521)) and app.table is table
    assert np.mean(said == truth) > 0.72 > max(np.mean(truth), 1 - np.mean(truth))


def test_a_table_with_the_same_columns_can_still_be_loaded(flats, tmp_path):
    (path := tmp_path / "more.csv").write_text(FLATS + "70,b,280\n")
    drop(flats, path)
    flats.click(preview(flats).load)
    flats.click(opened(flats, ImportDialog).load)
    assert len(flats.table) == 6


def test_other_columns_go_straight_to_the_import(flats, tmp_path):
    (path := tmp_path / "other.csv").write_text("a,b\n1,2\n3,5\n")
    drop(flats, path)
    assert opened(flats, ImportDialog) and not flats.window.findChild(PredictDialog)


def test_the_data_tab_asks_for_a_file_and_names_what_it_lacks(flats, tmp_path):
    (path := tmp_path / "new.csv").write_text("size,floor\n60,2\n")
    flats.click(flats.open_tab("Data").for_file)
    name_file(flats, path)
    dialog = preview(flats)
    assert dialog.warning.text() == "The new rows have no column “town”."
    assert not dialog.save.isEnabled() and dialog.load.isHidden()


def test_a_model_that_cannot_predict_says_so_before_asking_for_a_file(launch):
    app = launch("dbscan")
    app.keys("Ctrl+Shift+P")
    app.until(lambda: app.banner)
    assert "cannot predict" in app.banner and not app.window.findChild(QFileDialog)
