"""An explanation on screen: a sentence, the formulas and the formulas with their numbers."""

from html import escape

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QResizeEvent, QTextDocument
from PySide6.QtWidgets import QFrame, QTextBrowser, QWidget

from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.contract.question import Verdict
from chalkstep.gui.base import theme
from chalkstep.gui.base.formulas import formula_image
from chalkstep.gui.base.widgets import Card, column, row
from chalkstep.gui.panels.fixes import FixButtons


class Working(QTextBrowser):
    """The explanation as rich text that can be selected and copied."""

    def __init__(self) -> None:
        super().__init__()
        self.explanation = Explanation("")
        self.verdict: Verdict | None = None  # on a guess, to go above the explanation
        self.asking = False  # the lines are then what a question gives, and not asides
        self._html = ""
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
        lines = [escape(str(x)) if self.asking else line_markup(x) for x in explanation.lines]
        blocks = [_verdict(self.verdict), escape(explanation.sentence), pictures, *lines]
        html = "".join(
            f'<p style="margin: 0 0 {gap}px 0; font-size: {size}px">{block}</p>'
            for block in blocks
            if block
        )
        if html != self._html:
            self._html, scrolled = html, self.verticalScrollBar().value()
            for name, image in images.items():
                self.document().addResource(
                    QTextDocument.ResourceType.ImageResource, QUrl(name), image
                )
            self.document().setHtml(html)
            self.verticalScrollBar().setValue(scrolled)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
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


def line_markup(line: Worked | str) -> str:
    look = theme.current()
    if isinstance(line, str):
        return f'<span style="color: {look.muted}">{escape(line)}</span>'
    working, answer = line.parts()
    # Lines break only before + − = ≈, so that a product and an answer each stay in one piece.
    working = escape(working).replace(" × ", "&nbsp;×&nbsp;").removesuffix(" ") + "&nbsp;"
    remark = f'&nbsp; <span style="color: {look.muted}">{escape(line.remark)}</span>'
    return f'{working}<b style="color: {look.accent}">{answer}</b>{remark if line.remark else ""}'


class WorkingCard(Card):
    """The working of a tab other than Train, over any things to try."""

    def __init__(self, *heading: QWidget) -> None:
        super().__init__()
        self.working, self.offers = Working(), FixButtons(row())
        self.setLayout(column(*heading, self.working, self.offers))
        self.setContentsMargins(3 * theme.GAP, 2 * theme.GAP, 2 * theme.GAP, 2 * theme.GAP)
