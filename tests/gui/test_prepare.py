import numpy as np
from PySide6.QtCore import QPoint

from chalkstep.engine.scene.marks import Boxes, Button


def houses(app, step):
    tab = app.open_tab("Prepare")
    app.click(tab.steps["Gaps"])
    assert "nothing to fill" in tab.working.toPlainText()
    app.click(tab.offers.buttons[0])
    app.click(tab.steps[step])
    return tab


def test_dropping_rows_keeps_the_selection_and_can_be_undone(app):
    tab = houses(app, "Gaps")
    assert tab.steps["Gaps"].outcome.text() == "7 filled"
    cells = app.marks(Boxes, tab.table.view, pick="point")[0]
    app.click(tab.table.view, app.pixel(cells.xy[1].mean(axis=0), tab.table.view))
    app.choose(tab.form.controls["missing"].combo, "drop row")
    assert f"Row {cells.keys[1]}:" in tab.working.toPlainText()
    gappy = np.isnan([column.values for column in app.table.columns]).any(axis=0).sum()
    assert f"{120 - gappy} rows" in tab.summary.text()
    app.keys("Ctrl+Z")
    assert "120 rows" in tab.summary.text()
    assert tab.form.controls["missing"].combo.currentText() == "fill with the mean"


def test_an_ordinal_order_is_set_with_the_arrows(app):
    tab = houses(app, "Categories")
    app.choose(tab.rule.combo, "ordinal")
    first, second, third = tab.preview.page.explanation.lines[0].split(" < ")
    arrow = app.marks(Button, tab.after.view)[0]
    app.click(tab.after.view, app.pixel(arrow.at, tab.after.view))
    assert f"{second} < {first} < {third}" in tab.working.toPlainText()


def test_features_and_scaling_reach_the_model(app):
    tab = houses(app, "Features")
    box = tab.ticks.visualItemRect(tab.ticks.item(3))
    app.click(tab.ticks.viewport(), QPoint(box.left() + 9, box.center().y()))
    assert "of 3 features" in tab.summary.text()
    app.type_into(tab.form.controls["best"].box, "1")
    assert "of 1 feature." in tab.summary.text()
    app.click(tab.steps["Scaling"])
    app.choose(tab.form.controls["scaling"].combo, "min-max")
    assert app.frame.settings.scaling == "min-max"
    assert tab.after.view.scene.caption.startswith("From 0 to 1;")


def test_a_drag_along_a_slider_is_one_step_to_undo(app):
    tab = houses(app, "Features")
    slider = tab.form.controls["best"].slider
    start = QPoint(7, slider.height() // 2)
    app.drag(slider, start, start + QPoint(slider.width() // 8, 0))
    assert "of 4 features" in tab.summary.text()
    app.keys("Ctrl+Z")
    assert "of 7 features" in tab.summary.text()


def test_the_canvas_gets_the_keyboard_back(app):
    app.open_tab("Prepare")
    app.open_tab("Train")
    assert app.canvas.hasFocus()


def test_a_failed_save_is_announced_in_this_tab_too(app, tmp_path):
    tab = app.open_tab("Prepare")
    app.window.files.experiment_file.save_to(tmp_path / "gone" / "work.chalk")
    app.until(tab.banner.isVisible)
    app.settle()
    assert tab.banner.isVisible() and "was not saved" in tab.banner.text.text()


def test_one_column_gets_a_rule_of_its_own_for_gaps(app):
    tab = houses(app, "Gaps")
    column = app.table.columns[tab.preview.page.column]
    app.choose(tab.rule.combo, "fill with the median")
    assert "gets the median" in tab.working.toPlainText()
    assert app.window.controller.dataset.preparation.fills == ((column.name, "median"),)
    app.keys("Ctrl+Z")
    assert tab.rule.combo.currentText() == "as the others"
    assert "gets the mean" in tab.working.toPlainText()


def test_a_new_column_is_typed_mended_and_undone(app):
    tab = app.open_tab("Prepare")
    app.click(tab.steps["New columns"])
    box = tab.formula
    app.type_into(box.formula, "x1 * z")
    assert box.error.isVisible() and "no column “z”" in box.error.text()
    assert box.formula.text() == "x1 * z" and "of 2 features" in tab.summary.text()
    app.type_into(box.formula, "x1 * x2")
    assert not box.error.isVisible() and "of 3 features" in tab.summary.text()
    assert tab.chooser.combo.currentText() == "x₁ * x₂"
    app.click(tab.offers.buttons[0])
    assert "of 2 features" in tab.summary.text()
    app.keys("Ctrl+Z")
    assert box.formula.text() == "x₁ * x₂"


def test_a_log_and_bins_reach_the_model_and_outlast_a_switch(app):
    tab = houses(app, "Logs")
    app.choose(tab.chooser.combo, app.table.names[0])
    app.choose(tab.rule.combo, "log(x)")
    app.click(tab.steps["Bins"])
    app.choose(tab.chooser.combo, f"log({app.table.names[0]})")
    app.choose(tab.rule.combo, "4 bins")
    assert "of 10 features" in tab.summary.text()
    app.choose_algorithm("linear-regression")
    assert "of 10 features" in tab.summary.text()
    assert (tab.steps["Logs"].outcome.text(), tab.steps["Bins"].outcome.text()) == (
        "1 taken",
        "1 binned",
    )
