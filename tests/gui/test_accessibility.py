"""Every control has a name for a screen reader, and a tooltip."""

from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QProgressDialog,
    QScrollBar,
    QTabBar,
    QWidget,
)

from chalkstep.engine.lessons import bundled_lessons
from chalkstep.gui import tabs

CONTROLS = QAbstractButton | QAbstractSlider | QAbstractSpinBox | QComboBox | QLineEdit
NAMED = CONTROLS | QAbstractItemView | QPlainTextEdit | QTabBar
# Their children are Qt's own parts, such as a list's scroll bar or Cancel.
WHOLES = QAbstractItemView, QAbstractSpinBox, QComboBox, QDialogButtonBox, QProgressDialog, QTabBar


def owners(widget):
    while widget := widget.parentWidget():
        yield widget


def lacks(root):
    found = set()
    for widget in root.findChildren(QWidget):
        above = list(owners(widget))
        if not isinstance(widget, NAMED) or isinstance(widget, QScrollBar | QHeaderView):
            continue
        if any(isinstance(owner, WHOLES) for owner in above):
            continue
        name = widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text())
        if widget.isHidden() and not name:  # a spare button, named when it is needed
            continue
        ours = [
            type(each)
            for each in (widget, *above)
            if type(each).__module__.startswith("chalkstep.gui.")
        ]
        where = f"{type(widget).__name__} “{name or ''}” in {ours[0].__module__}"
        if not any(map(str.isalnum, name or "")):
            found.add(f"no name: {where}")
        # Qt shows the tooltip of the nearest owner that has one.
        if isinstance(widget, CONTROLS) and not any(each.toolTip() for each in (widget, *above)):
            found.add(f"no tooltip: {where}")
    return found


def test_every_tab(launch):
    app, found = launch("network"), set()
    for name in ("network", "k-means", "q-learning"):
        app.open_tab("Train")
        app.choose_algorithm(name)
        for title in tabs.MODULES:
            app.open_tab(title)
            found |= lacks(app.window)
    assert not found, "\n".join(sorted(found))


def test_every_dialog_and_a_lesson(launch, tmp_path):
    app = launch("k-means")
    window, table = app.window, tmp_path / "table.csv"
    table.write_text("x,y,class\n1,2,a\n3,4,b\n")
    window.files.open(bundled_lessons()["perceptron"])
    app.until(lambda: window.lessons.guide.stop)
    found = set()
    for opening in (
        *(window.commands[name].trigger for name in ("keys", "lessons", "export")),
        lambda: window.files.open(table),
    ):
        opening()
        app.until(lambda: [each for each in window.findChildren(QDialog) if each.isVisible()])
        found |= lacks(window)
        for dialog in window.findChildren(QDialog):
            dialog.reject()
    found |= lacks(window.picker)
    assert not found, "\n".join(sorted(found))
