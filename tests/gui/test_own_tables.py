"""A user's own table, after a switch of algorithm or an edit."""

import pytest

from tests.engine.test_own_tables import TOWNS, amounts, table
from tests.gui.test_importing import load, preview


@pytest.mark.parametrize("name", ["logistic-regression", "perceptron"])
def test_a_classifier_offers_a_column_of_classes(launch, name):
    app, (debt, years) = launch("linear-regression"), amounts(2)
    load(app, preview(app, table("debt,flag,years", debt, [0, 1] * 30, years)))
    app.choose_algorithm(name)
    banner = app.window.card.banner
    assert banner.isVisible() and banner.fixes.buttons[0].text() == "Predict “flag”"
    app.click(banner.fixes.buttons[0])
    assert (app.window.controller.dataset.targets, app.frame.task) == ((1,), "classification")
    assert not banner.isVisible()
    app.keys("Ctrl+Z")
    assert app.window.controller.dataset.targets == (2,) and banner.isVisible()


def test_distances_lose_a_row_with_its_column_and_have_no_predict_form(app):
    load(app, preview(app, TOWNS))
    tab = app.open_tab("Data")
    assert tab.distances.isVisible() and not tab.for_file.isVisible()
    tab.main.grid.selectRow(1)
    app.click(tab.main.delete)
    assert app.window.controller.dataset.table.names[1:] == tuple("PRST")
    assert tab.distances.isVisible()
    app.keys("Ctrl+Z")
    assert app.window.controller.dataset.table.names[1:] == tuple("PQRST")
