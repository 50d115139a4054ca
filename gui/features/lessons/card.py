"""The lesson's words, its question and the means to answer it."""

from html import escape
from itertools import pairwise

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut, QTextDocument
from PySide6.QtWidgets import QBoxLayout, QFrame, QLineEdit, QPushButton, QSizePolicy, QTextBrowser

from chalkstep.engine.base.keyboard import spelled
from chalkstep.engine.lessons.lesson import Contents, Stop
from chalkstep.engine.lessons.playing import Posed
from chalkstep.gui.base import theme
from chalkstep.gui.base.theme import GAP
from chalkstep.gui.base.widgets import (
    Card,
    column,
    empty,
    enlargement,
    fix_size,
    holder,
    label,
    push_button,
    row,
    small_button,
)
from chalkstep.gui.features.lessons.notes import rich

LINES, NARROW_LINES = 6, 14  # of a lesson's text, at most
NARROW = 400  # pixels, as a card is when it stands beside the canvas
SLIDE_SHARE = 0.3  # of the window's height, at most, for a slide's
CONTROLS_WIDTH, HELP_WIDTH = 290, 115  # beside the title, and beside the choices
MOST_DOTS = 8
LEAVE_LESSON = "Leave the lesson, and keep the experiment"
LEAVE_SLIDES = "Close the slides, and go back to your own work"


def _button(text: str, tip: str) -> QPushButton:
    button = push_button(text, spelled(tip), wrap=True)
    button.setAutoDefault(True)  # Enter presses it, since Space plays the run
    return button


class LessonCard(Card):
    """It is as tall as a stop will need, so that the canvas holds still as its task is solved."""

    answered = Signal(str)  # a choice, or what was typed

    def __init__(self) -> None:
        super().__init__()
        self._stop = Stop(text="")
        self._verdict = self._remark = ""
        self._last, self._myths = False, list[str]()
        self._heading, self._told = "", ""
        self._slide = self._stepping = False  # it shows a slide; which has phases to come
        self.title, self.place = label(style="heading"), label(style="muted")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.back = small_button("back", spelled("Go back (Ctrl+PgUp)"))
        self.again = small_button("reset", "Set this up again, from its beginning")
        self.leave = small_button("close", LEAVE_LESSON)
        self.resume = _button("Back to the slide", "As it was when you left it (Backspace)")
        self.resume.hide()
        self.hint = _button("Hint", "A nudge in the right direction (H)")
        self.show_me = _button("Show me", "Give the answer, and show it in the simulator (S)")
        self.onward = _button("", "Go on (Ctrl+PgDown)")
        for button, key in ((self.back, "Ctrl+PgUp"), (self.hint, "H"), (self.show_me, "S")):
            button.setShortcut(QKeySequence(key))
        for button, key in ((self.back, "Ctrl+["), (self.onward, "Ctrl+]")):  # these need no Fn
            QShortcut(QKeySequence(key), self).activated.connect(button.click)
        QShortcut(QKeySequence("A"), self).activated.connect(self._go_to_answer)
        self.words = QTextBrowser(openLinks=False)
        self.words.setFrameShape(QFrame.Shape.NoFrame)
        self.words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.words.setAccessibleName("The lesson")
        self.words.document().setDocumentMargin(0)
        self.choices: list[QPushButton] = []
        self._choices = row()
        self.box, self.check = QLineEdit(maxLength=40), _button("Check", "Check the number")
        self.box.setAccessibleName("Your answer")
        self.box.setPlaceholderText("Your answer")
        self.box.setToolTip("Type a number, and press Enter. The key A comes here")
        fix_size(self.box, 110)
        self._typing = holder(row(self.box, self.check))
        for signal in (self.box.returnPressed, self.check.clicked):
            signal.connect(lambda: self.answered.emit(self.box.text()))
            signal.connect(self.box.selectAll)  # so that another try replaces this one
        self._waiting = label("Try it in the simulator.", "muted")
        answers = holder(row(self._choices, self._typing, self._waiting, None))
        answers.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        ways = self.resume, self.back, self.onward, self.again, self.leave
        top, bottom = row(self.title, self.place, *ways), row(answers, self.hint, self.show_me)
        self._bottom = holder(bottom)
        for line in (top, bottom):
            line.setStretch(0, 1)
        self.setLayout(column(top, self.words, self._bottom))
        self.setContentsMargins(3 * GAP, GAP, 2 * GAP, GAP)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_stop(self, lesson: Contents, index: int, stop: Stop) -> None:
        count = len(lesson.stop)
        self._last, self._myths = index == count - 1 and not lesson.closing, []
        self._heading, self._told = lesson.title, f"Answer: {stop.right or '0.0000'}."
        self._slide = self._stepping = False
        self.leave.describe(LEAVE_LESSON)
        self._offer_return(False)
        self.place.setText(f"{index + 1} of {count}")
        self.back.setEnabled(index > 0)
        self.again.setEnabled(True)
        self._show(stop)

    def show_slide(self, lesson: str, title: str, posed: Posed) -> None:
        """`lesson` is the title of a deck that was given as one. `show_way` must follow."""
        self._heading, self._told, self._myths, self._slide = title or lesson, posed.told, [], True
        self.leave.describe(LEAVE_LESSON if lesson else LEAVE_SLIDES)
        self.again.setEnabled(True)
        self._show(posed.stop)

    def show_way(self, slides: tuple[int, int], phases: tuple[int, int], *, astray: bool) -> None:
        """Each pair is how many are behind, and how many there are."""
        (index, count), (done, length) = slides, phases
        dots = "●" * done + "○" * (length - done) if length <= MOST_DOTS else f"{done}/{length} ·"
        self.place.setText(f"{dots}  {index + 1} of {count}".strip())
        self._last, self._stepping = index == count - 1, done < length and not astray
        self.back.setEnabled(bool(index or done))
        self._offer_return(astray)
        self._name_onward()

    def _offer_return(self, astray: bool) -> None:
        for widget in (self.place, self.back, self.again):
            widget.setHidden(astray)
        self.resume.setVisible(astray)

    def show_closing(self, lesson: Contents) -> None:
        """The point of the lesson, and the beliefs that its stops have refuted."""
        self._last = True
        self._myths = [stop.misconception for stop in lesson.stop if stop.misconception]
        self.place.setText("To take away")
        self.back.setEnabled(True)
        self.again.setEnabled(False)
        self._show(Stop(text=lesson.closing))

    def _show(self, stop: Stop) -> None:
        self._stop, self._verdict, self._remark = stop, "", ""
        self.box.clear()
        empty(self._choices)
        self.choices = [_button(choice, choice) for choice in stop.choices]
        for button, choice in zip(self.choices, stop.choices, strict=True):
            button.clicked.connect(lambda _=False, choice=choice: self.answered.emit(choice))
            self._choices.addWidget(button)
        for before, after in pairwise([self.check, *self.choices, self.hint]):
            self.setTabOrder(before, after)
        self._refresh()

    def remark(self, text: str) -> None:
        """Add a hint or a correction under the question."""
        self._remark = text
        self._refresh()
        self.words.scrollToAnchor("remark")

    def show_solved(self, verdict: str) -> None:
        self._verdict = verdict
        self._refresh()

    def fit(self) -> None:
        """Take the height for the present magnification."""
        self._refresh()

    def _go_to_answer(self) -> None:
        for widget in (self.box, *self.choices[:1]):
            if widget.isVisible():
                widget.setFocus(Qt.FocusReason.TabFocusReason)

    @property
    def _asking(self) -> bool:
        return bool(self._stop.ask) and not self._verdict

    def _name_onward(self) -> None:
        ending = "Skip" if self._asking else "Finish" if self._last else "Next"
        self.onward.setText("Next" if self._stepping else ending)
        self.onward.setShortcut(QKeySequence("Ctrl+PgDown"))
        self.onward.setDefault(not self._asking)

    def _refresh(self) -> None:
        stop, asking = self._stop, self._asking
        for button in self.choices:
            button.setVisible(asking)
        self._typing.setVisible(asking and bool(stop.number))
        self._waiting.setVisible(asking and bool(stop.until))
        self.hint.setVisible(asking and bool(stop.hint))
        self.show_me.setVisible(asking)
        self._name_onward()
        self._fit_choices()
        self._fit_words()

    def _fit_choices(self) -> None:
        """Those that are too long for one row stand one under another."""
        wanted = sum(button.sizeHint().width() + GAP for button in self.choices)
        stacked = self._slide and wanted > self.width() - HELP_WIDTH * enlargement(self)
        ways = QBoxLayout.Direction
        self._choices.setDirection(ways.TopToBottom if stacked else ways.LeftToRight)
        rows = max(1, len(self.choices)) if stacked else 1
        self._bottom.setFixedHeight(rows * (self.show_me.sizeHint().height() + GAP))
        self._bottom.setVisible(bool(self._stop.ask))

    def _fit_words(self) -> None:
        size, words = round(theme.TEXT_SIZE * theme.magnification()), self.words
        room = self.width() - CONTROLS_WIDTH * enlargement(self)
        narrow = self.width() < NARROW
        fits = self.title.fontMetrics().horizontalAdvance(self._heading) < room
        fits = fits or not (self._slide or narrow)
        self.title.setText(self._heading if fits else "")
        heading, width = "" if fits else self._heading, max(100, self.contentsRect().width())
        stop, trial = self._stop, QTextDocument(documentMargin=0, textWidth=width)
        trial.setDefaultFont(words.font())
        states = [("", "")]
        if stop.ask:
            states = [(self._told, ""), ("", f"Not “0.0000”. {stop.hint or 'Try again.'}")]
        needed = 0.0
        for verdict, remark in states:
            html = self._html(trial, size, width, heading, verdict, remark)
            trial.setHtml(html)
            needed = max(needed, trial.size().height() if html else 0)
        lines = NARROW_LINES if narrow else LINES
        most = self.window().height() * SLIDE_SHARE if self._slide else lines * 1.3 * size
        words.setFixedHeight(round(min(needed, most)) + GAP)
        words.setVisible(needed > 0)
        words.setHtml(
            self._html(words.document(), size, width, heading, self._verdict, self._remark)
        )

    def _html(
        self,
        document: QTextDocument,
        size: int,
        width: int,
        heading: str,
        verdict: str,
        remark: str,
    ) -> str:
        stop, look = self._stop, theme.current()
        text, ask, explain = (
            rich(one, document, size, width - 3 * GAP, self.devicePixelRatioF())
            if self._slide
            else escape(spelled(one))
            for one in (stop.text, stop.ask, stop.explain)
        )
        accent = f'style="color: {look.accent}"'
        blocks = [heading and f"<b>{escape(heading)}</b>"]
        if verdict:
            blocks += [
                text if self._slide else "",
                f'<span style="color: {look.muted}">{ask}</span>',
                f"<b {accent}>{escape(verdict)}</b> {explain}",
            ]
        else:
            blocks += [
                text,
                ask and f"<b>{ask}</b>",
                remark and f'<a name="remark"></a><span {accent}>{escape(spelled(remark))}</span>',
                *(f"<b {accent}>Not true:</b> “{escape(myth)}”" for myth in self._myths),
            ]
        style = f"margin: 0 0 {size // 4}px 0; font-size: {size}px"
        return "".join(f'<p style="{style}">{block}</p>' for block in blocks if block)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._refresh()
