"""The class's marks, beside the feedback of whoever is chosen."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QTextBrowser, QTreeWidget, QTreeWidgetItem, QWidget

from chalkstep.engine.features.marking.feedback import VERDICTS, as_typed, comments, overview
from chalkstep.engine.features.marking.marks import Result
from chalkstep.gui.base import theme
from chalkstep.gui.base.widgets import Card, column, split

WIDEST_NAME = 200
PLACE = Qt.ItemDataRole.UserRole


class Results(QWidget):
    """A click on a heading sorts the class by it."""

    def __init__(self) -> None:
        super().__init__()
        self._results: Sequence[Result] = ()
        self.students = QTreeWidget()
        self.students.setRootIsDecorated(False)
        self.students.setUniformRowHeights(True)
        self.students.setHeaderLabels(["Student", "Score", "Out of", "Note"])
        self.students.setAccessibleName("The marks")
        self.students.setStyleSheet("QTreeView::item { padding: 3px 4px; }")
        self.students.sortByColumn(-1, Qt.SortOrder.AscendingOrder)
        self.students.currentItemChanged.connect(self._show_feedback)
        self.feedback = QTextBrowser(openLinks=False)
        self.feedback.setAccessibleName("The student’s feedback")
        self.feedback.document().setDocumentMargin(10)
        shares: dict[QWidget, int] = {}
        for view in (self.students, self.feedback):
            view.setFrameShape(QFrame.Shape.NoFrame)
            card = Card()
            card.setLayout(column(view, margin=2))
            shares[card] = 1
        self.setLayout(column(split(Qt.Orientation.Horizontal, shares)))

    def show_results(self, results: Sequence[Result]) -> None:
        """The same student stays chosen, if they are still there."""
        current = self.students.currentItem()
        chosen = current.text(0) if current else ""
        self.students.clear()
        self._results = results
        items = [_item(place, result) for place, result in enumerate(results)]
        self.students.setSortingEnabled(False)  # or Qt adds them backwards
        self.students.addTopLevelItems(items)
        self.students.setSortingEnabled(True)
        for index in range(3):
            self.students.resizeColumnToContents(index)
        self.students.setColumnWidth(0, min(WIDEST_NAME, self.students.columnWidth(0)))
        self.students.setCurrentItem(
            next((one for one in items if one.text(0) == chosen), items[0])
        )

    def _show_feedback(self, item: QTreeWidgetItem | None) -> None:
        self.feedback.setHtml(_page(self._results[item.data(0, PLACE)]) if item else "")


def _item(place: int, result: Result) -> QTreeWidgetItem:
    guess = f", perhaps {result.perhaps}" if result.perhaps else ""
    item = QTreeWidgetItem([result.student, "", "", result.note.partition(":")[0] + guess])
    item.setData(0, PLACE, place)
    for index in (0, 3):  # either may be cut short
        item.setToolTip(index, f"<p>{escape(item.text(index))}</p>")
    for index, number in ((1, result.score), (2, result.out_of)):
        item.setData(index, Qt.ItemDataRole.DisplayRole, number)  # so that 9 sorts before 10
    return item


def _page(result: Result) -> str:
    colours = theme.current()
    inks = {"right": colours.text, "follow-through": colours.accent, "blank": colours.muted}
    page = f"<h3>{escape(result.student)}</h3><p>{escape(overview(result))}</p>"
    if result.response and result.note:
        note = escape(result.note[0].upper() + result.note[1:])
        page += f'<p style="color: {colours.muted}">{note}.</p>'
    if not (result.sheet and result.marks):
        return page
    rows = ['<th></th><th align="left">Question</th><th align="left">Answer</th><th></th>']
    for number, (asked, mark) in enumerate(
        zip(result.sheet.questions, result.marks, strict=True), 1
    ):
        ink = inks.get(mark.outcome, colours.warning)
        rows.append(
            f'<td width="40"><b>Q{number}</b></td><td>{escape(asked.name)}</td>'
            f'<td>{escape(as_typed(mark))}</td><td style="color: {ink}; white-space: nowrap">'
            f"{'✓' if mark.earned else '✗'} {VERDICTS[mark.outcome]}</td>"
        )
        if said := "<br>".join(map(escape, comments(asked, mark))):
            rows.append(f'<td></td><td colspan="3" style="color: {colours.muted}">{said}</td>')
    return f'{page}<table width="100%" cellpadding="3"><tr>{"</tr><tr>".join(rows)}</tr></table>'
