"""Using a grid of cells with mouse and keys."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

KEYS = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}


def pick(app, grid, column, text):
    """Choose from the menu under a column's heading."""
    app.click(grid.heads.viewport(), QPoint(grid.heads.sectionViewportPosition(column) + 20, 30))
    action = next(action for action in grid.menu.actions() if action.text() == text)
    app.click(grid.menu, grid.menu.actionGeometry(action).center())


def click_cell(app, grid, row, column):
    app.click(grid.viewport(), grid.visualRect(grid.cells.index(row, column)).center())


def write(app, text):
    """Type wherever the focus is. Tabs and new lines are the Tab and Enter keys."""
    for character in text:
        QTest.keyClick(QApplication.focusWidget(), KEYS.get(character, character))
    app.settle()


def rows(table):
    return [[column.cell(row) for column in table.columns] for row in range(len(table))]
