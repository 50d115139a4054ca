"""The window's room is shared to suit what is in it, and no number in it is cut."""

from dataclasses import replace

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QStyleOptionViewItem

from chalkstep.engine.base.hand_in import HandIn
from chalkstep.gui.plot import sheet
from chalkstep.gui.tabs.train.table import TablePage
from tests.support import dataset


def test_this_step_grows_for_a_long_working_and_then_keeps_still(launch):
    app = launch("discriminant")
    step, usual = app.train.step, app.train.step.height()
    app.keys("End")
    grown = step.height()
    assert grown > usual
    assert step.working.document().size().height() <= step.working.height() + 5
    app.keys("Home")
    assert step.height() == grown
    app.choose_algorithm("perceptron")
    assert step.height() == usual


def test_a_large_window_gives_its_room_to_the_picture(app):
    app.window.resize(1920, 1080)
    app.settle()
    assert app.train.model.height() > 1.9 * app.train.step.height()


def test_a_dragged_gap_stays_where_it_was_put(launch):
    app = launch("discriminant")
    handle = app.train.divider.handle(1)
    app.drag(handle, QPoint(50, 4), QPoint(50, 24))
    chosen = app.train.step.height()
    app.keys("End")
    assert app.train.step.height() == chosen < 240


def test_a_long_number_in_the_middle_of_a_table_is_whole(application, qtbot):
    page = TablePage()
    qtbot.addWidget(page)
    page.resize(300, 260)
    page.show()
    rows = [[row, *[-0.0001234 if row == 90 else 1] * 12] for row in range(200)]
    page.show_tables([HandIn("Rows", list("nabcdefghijkl"), rows, lit=[(90, 1)])], "")
    assert page.view.columnWidth(1) > page.fontMetrics().horizontalAdvance("−0.0001234")


def test_a_working_that_would_scroll_anyway_takes_no_room_from_the_picture(launch):
    app = launch("recommender")
    usual = app.train.step.height()
    app.keys("Right")
    assert app.train.step.working.verticalScrollBar().maximum() > 0
    assert app.train.step.height() == usual


def test_a_long_rule_takes_spare_room_and_is_whole_in_its_tip(application, qtbot):
    page, rule = TablePage(), "bill length ≤ 42.55 and bill depth > 15.35 and island = Biscoe"
    qtbot.addWidget(page)
    page.resize(700, 260)
    page.show()
    page.show_tables([HandIn("Leaves", ["if", "n"], [[rule, 3]])], "")
    assert page.view.verticalHeader().width() > page.fontMetrics().horizontalAdvance(rule)
    assert page.cells.headerData(0, Qt.Orientation.Vertical, Qt.ItemDataRole.ToolTipRole) == rule


def test_the_canvas_takes_back_the_room_of_news_once_the_run_moves(app):
    height = app.canvas.height()
    app.click(app.canvas)
    app.choose_data("spiral")
    assert "set aside" in app.banner and app.canvas.height() < height
    app.keys("Right")
    assert app.banner is None and app.canvas.height() == height


def test_a_legend_too_long_for_one_line_keeps_its_classes_together(launch, monkeypatch):
    app, lines = launch("t-sne"), []
    app.choose_data("iris")
    app.keys("Right", "Right", "Right")
    monkeypatch.setattr(sheet, "paint_keys", lambda _, keys, *at: lines.append(keys))
    app.canvas.grab()
    assert sorted(sum(key.sign == "class" for key in keys) for keys in lines) == [0, 3]


def test_a_number_past_the_right_edge_is_not_shown_in_part(application, qtbot):
    page = TablePage()
    qtbot.addWidget(page)
    page.resize(330, 260)
    page.show()
    page.show_tables([HandIn("Rows", list("nabcdefg"), [[1, *[4.412e-5] * 7]])], "")

    def shown(column):
        option = QStyleOptionViewItem()
        page.view.itemDelegate().initStyleOption(option, page.cells.index(0, column))
        return option.text

    assert (shown(1), shown(7)) == ("4.412·10⁻⁵", "…")
    page.show_tables([replace(page.table, lit=[(0, 0), (0, 7)])], "")
    assert shown(7) == "4.412·10⁻⁵"


def test_many_classes_have_their_names_where_there_is_room(app):
    names = ["amphibian", "bird", "fish", "insect", "invertebrate", "mammal", "reptile"]
    app.window.document.load(dataset([[row, row % 3] for row in range(14)], names * 2))
    app.window.resize(1920, 1080)
    app.settle()
    top = app.window.top
    assert [button.text() for button in top.classes.buttons[:7]] == names
    app.window.resize(1280, 720)
    app.settle()
    assert top.sizeHint().width() <= top.width()
