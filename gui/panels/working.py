"""An explanation on screen: a sentence, the formulas and the formulas with their numbers."""

import time
from collections.abc import Callable
from functools import cache
from html import escape

from PySide6.QtCore import QEvent, QMimeData, QSize, Qt, QUrl
from PySide6.QtGui import QResizeEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QFrame, QTextBrowser, QWidget

from chalkstep.engine.base.explanation import ON_PAPER, Explanation, Unanswered, Worked
from chalkstep.engine.contract.question import Verdict
from chalkstep.gui.base import theme
from chalkstep.gui.base.formulas import formula_image
from chalkstep.gui.base.widgets import Card, column, row
from chalkstep.gui.panels.fixes import FixButtons
from chalkstep.gui.panels.fractions import paint_fractions, plain_text, working_markup

PLAYING = 0.2  # seconds; explanations that come faster than this are a run being played


class Working(QTextBrowser):
    """The explanation as rich text that can be selected and copied."""

    def __init__(self) -> None:
        super().__init__()
        self.explanation = Explanation("")
        self.verdict: Verdict | None = None  # on a guess, to go above the explanation
        self.asking = False  # the lines are then what a question gives, and not asides
        self._html = ""
        self._form, self._shown_at = (0, True), 0.0  # as `_fit` last chose it, and when
        self._shape: object = None
        self.least_height = 0.0  # of the forms that `_fit` last tried
        self._size, self._filling = QSize(), False
        paint_fractions(self.document())
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("This step's arithmetic")
        self.document().setDocumentMargin(0)

    def show_explanation(self, explanation: Explanation) -> None:
        self.explanation = explanation
        look, ratio = theme.current(), self.devicePixelRatioF()
        size = 16 if self.width() > 560 and self.height() > 280 else theme.TEXT_SIZE
        if theme.magnification() > 1:
            size = round(theme.TEXT_SIZE * theme.magnification())
        room, gap = self.width() - 12, size // 3
        images = {
            f"formula:{index}": formula_image(latex, look.text, size + 3, room, ratio)
            for index, latex in enumerate(explanation.formulas)
        }
        pictures = "&nbsp;&nbsp;&nbsp;&nbsp;&nbsp; ".join(
            f'<img src="{name}" width="{image.width() / ratio}" height="{image.height() / ratio}"'
            f' align="middle" alt="{image.cacheKey()}">'
            for name, image in images.items()
        )
        for name, image in images.items():
            self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        opening = [_verdict(self.verdict), escape(explanation.sentence), pictures]

        @cache
        def html_with(most: int, stack: bool) -> str:
            lines = [
                line_markup(line, room - 8 if stack else 0, size, most, muted=not self.asking)
                for line in explanation.lines
            ]
            return "".join(
                f'<p style="margin: 0 0 {gap}px 0; font-size: {size}px">{block}</p>'
                for block in (*opening, *lines)
                if block
            )

        scrolled = self.verticalScrollBar().value()
        self._filling = True
        try:
            self._fit(html_with, [*explanation.sum_lengths(), 0], self.height() + gap)
        finally:
            self._filling = False
        self.verticalScrollBar().setValue(scrolled)

    def _fit(self, html_with: Callable[[int, bool], str], lengths: list[int], room: int) -> None:
        """Write out the longest sums that there is room for, or that take no more lines.

        Fractions keep their slashes only if that alone saves scrolling.
        """
        heights: dict[tuple[int, bool], float] = {}

        def height(form: tuple[int, bool]) -> float:
            self._set_html(html_with(*form))
            heights[form] = self.document().size().height()
            return heights[form]

        shape, now = (self.explanation.formulas, lengths, self.width(), room), time.monotonic()
        # While a run plays, the form stays: one layout a frame, and no jumping between two.
        if shape != self._shape or now - self._shown_at > PLAYING:
            stacked = [(most, True) for most in lengths]
            fitting = (form for form in (*stacked, (0, False)) if height(form) <= room)
            self._form = next(fitting, None) or min(stacked, key=heights.__getitem__)
            self.least_height = min(heights.values())
        self._set_html(html_with(*self._form))
        self._shape, self._shown_at = shape, now

    def _set_html(self, html: str) -> None:
        if html != self._html:
            self._html = html
            self.document().setHtml(html)

    def toPlainText(self) -> str:  # noqa: N802
        whole = QTextCursor(self.document())
        whole.select(QTextCursor.SelectionType.Document)
        return plain_text(whole)

    def createMimeDataFromSelection(self) -> QMimeData:  # noqa: N802
        # One made in Python crashes the exit if it is still on the clipboard, so Qt's is emptied.
        copied = super().createMimeDataFromSelection()
        copied.text()  # it fills itself when first read
        copied.clear()
        copied.setText(plain_text(self.textCursor()))
        return copied

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        # The scroll bar's coming and going arrives here too, in the middle of a layout.
        if not self._filling and (size := self.size()) != self._size:
            self._size = size
            self.show_explanation(self.explanation)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self.show_explanation(self.explanation)


def _verdict(verdict: Verdict | None) -> str:
    if verdict is None:
        return ""
    look = theme.current()
    word, colour = {
        True: ("Right.", look.accent),
        False: ("Not quite.", look.warning),
        None: ("Skipped.", look.muted),
    }[verdict.right]
    return f'<b style="color: {colour}">{word} {escape(verdict.text)}</b>'


def line_markup(
    line: Worked | str, room: float, size: int, most: int = ON_PAPER, *, muted: bool = True
) -> str:
    """For a document that `paint_fractions` has prepared, `room` wide, with type of this size."""
    look = theme.current()
    if isinstance(line, Unanswered):
        return working_markup(line.line.parts(most, stack=True)[0].rstrip(), room, size) + "&nbsp;?"
    if isinstance(line, str):
        return f'<span style="color: {look.muted if muted else look.text}">{escape(line)}</span>'
    working, answer = line.parts(most, stack=True)
    working = working_markup(working.removesuffix(" "), room, size) + "&nbsp;"
    remark = f'&nbsp; <span style="color: {look.muted}">{escape(line.remark)}</span>'
    return f'{working}<b style="color: {look.accent}">{answer}</b>{remark if line.remark else ""}'


class WorkingCard(Card):
    """The working of a tab other than Train, over any things to try."""

    def __init__(self, *heading: QWidget) -> None:
        super().__init__()
        self.working, self.offers = Working(), FixButtons(row())
        self.setLayout(column(*heading, self.working, self.offers))
        self.setContentsMargins(3 * theme.GAP, 2 * theme.GAP, 2 * theme.GAP, 2 * theme.GAP)
