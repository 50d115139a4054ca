"""Leads through a lesson's stops or a deck's slides, while the simulator stays live."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.lessons import bundled_lessons
from chalkstep.engine.lessons.playing import WATCHED, Posed, Ready, Staged, ready, rehearse
from chalkstep.engine.lessons.reading import Lesson, read_lesson
from chalkstep.engine.lessons.slides import Deck, open_deck, posed
from chalkstep.engine.saving import SUFFIX
from chalkstep.engine.session.frame import Frame
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.slide import Slide
from chalkstep.engine.timeline.playback import Playback
from chalkstep.gui.base.tasks import Task, run_task
from chalkstep.gui.features.lessons.card import LessonCard
from chalkstep.gui.features.lessons.clicker import Clicker
from chalkstep.gui.features.lessons.progress import done_in, mark_done, mark_latest
from chalkstep.gui.features.lessons.showing import show_staged
from chalkstep.gui.features.lessons.spotlight import Spotlight
from chalkstep.gui.features.lessons.walk import Walk
from chalkstep.gui.runtime.worker import Report, Request
from chalkstep.gui.window import Window

CHECK_SECONDS = 0.2  # between looks at a run that is playing
CHECK_SHARE = 0.1  # of its time, at most
STRAYED = "This task is about the lesson’s own data and model. Undo, or press the round arrow."

T = TypeVar("T")
Visit = tuple[Lesson, int, Ready]


class Guide(QObject):
    """Stops are made ready on another thread, and a failure leaves everything as it is."""

    slide_shown = Signal(int)  # one of the experiment's own
    _achieved = Signal(object)  # from the worker: the stop whose task has been done
    _strayed = Signal(object, bool)  # likewise: whether the student has left its data or model

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.lesson: Lesson | Deck | None = None
        self.stop: Posed | None = None
        self.index, self.solved = 0, False
        self._astray = False
        self._task: Task | None = None
        self._earlier: set[object] = set()  # the projects that were there before the lesson
        self._due = 0.0  # used on the worker alone
        self.card, self.spotlight = LessonCard(), Spotlight(window)
        self._home: tuple[object, str] = None, ""  # the project and tab that slides set aside
        self.walk = Walk(window)
        keys = {"on": self._click_on, "back": self._click_back, "again": self._come_back}
        self.clicker = Clicker(window, keys)
        self.walk.changed.connect(self._show_way)
        card = self.card
        card.answered.connect(self._judge)
        card.hint.clicked.connect(lambda: self.stop and card.remark(self.stop.stop.hint))
        card.show_me.clicked.connect(lambda: self.stop and self._reveal(self.stop.told))
        card.onward.clicked.connect(self._onward)
        card.back.clicked.connect(self._backward)
        card.again.clicked.connect(lambda: self.go(self.index))
        card.resume.clicked.connect(self._come_back)
        card.leave.clicked.connect(self.close)
        self._achieved.connect(self._notice_success, Qt.ConnectionType.QueuedConnection)
        self._strayed.connect(self._notice_straying, Qt.ConnectionType.QueuedConnection)
        window.controller.model_shown.connect(self._give_way)
        window.tab_opened.connect(self._place)
        window.room_changed.connect(self._place)
        window.commands["present"].toggled.connect(self._place)

    @property
    def busy(self) -> bool:
        return self._task is not None and self._task.running

    @property
    def own_slides(self) -> bool:
        """Whether it is playing the slides of the open experiment."""
        return isinstance(self.lesson, Deck) and not self.lesson.title

    def open(self, path: Path) -> None:
        """A bundled lesson resumes. Any other is rehearsed first, to find its mistakes."""
        if path.suffix.lower() == SUFFIX:
            self._fetch(partial(open_deck, path), self._play_opened)
            return
        name = _name_of(path)

        def read(progress: Progress) -> Visit:
            lesson = read_lesson(path)
            count, index = len(lesson.stops), 0
            if name:
                index = min(set(range(count)) - done_in(name), default=0)
            else:
                rehearse(lesson, progress)
            return lesson, index, ready(lesson, index, progress)

        self._fetch(read, self._arrive)

    def go(self, index: int) -> None:
        lesson = self.lesson
        if isinstance(lesson, Deck):
            if index < len(lesson.stops):
                self.play(lesson, index)
            else:
                self.close()
        elif lesson and index < len(lesson.stops):
            self._fetch(lambda tell: (lesson, index, ready(lesson, index, tell)), self._arrive)
        elif lesson and index == len(lesson.stops) and lesson.contents.closing:
            self._close(lesson)
        elif lesson:
            self.leave()
            if _name_of(lesson.path):
                self._window.commands["lessons"].trigger()

    def play(self, deck: Deck, index: int, done: int = 0) -> None:
        """Show a slide at once, after so many of its phases."""
        window, slide = self._window, deck.stops[index]
        if self._task:
            self._task.cancel()
        if not isinstance(self.lesson, Deck):
            tabs = window.tabs
            self._home = window.document.project.cover, tabs.tabText(tabs.currentIndex())
        self._enter(deck, index, stop := posed(slide.words))
        self.spotlight.point_at("")
        self.card.show_slide(deck.title, slide.words.title, stop)
        self.walk.begin(slide, done)
        self.walk.expect(deck.stops[index + 1] if index + 1 < len(deck.stops) else None)
        self._show_way()
        self._free_the_keys()
        if self.own_slides:
            self.slide_shown.emit(index)

    def follow(self, slides: tuple[Slide, ...]) -> None:
        """The experiment's slides have been edited, moved, or replaced by another's."""
        shown, keys = self.walk.slide, [slide.key for slide in slides]
        if not (self.own_slides and shown):
            return
        if shown.key not in keys:
            self.leave()
            return
        self.lesson, self.index = Deck(slides), keys.index(shown.key)
        if (slide := slides[self.index]) is not shown:
            self.stop, self.solved = posed(slide.words), False
            self.card.show_slide("", slide.words.title, self.stop)
            self.walk.adopt(slide)
        self._show_way()

    def close(self) -> None:
        """Leave. From a slide of one's own that is as it was, go back to the work set aside."""
        document, (cover, tab) = self._window.document, self._home
        homes = [one for one in document.experiment.aside if one.cover is cover or not one.loan]
        home = max(homes, key=lambda one: one.cover is cover, default=None)
        going = self.own_slides and document.project.as_lent
        self.leave()
        if going and home:
            document.show_slide(home)
            self._window.open_tab(tab)

    def leave(self) -> None:
        if self._task:
            self._task.cancel()
        self.lesson = self.stop = None
        self.walk.end()
        self._window.slide_changed.emit()
        self._window.requests.refresh()
        self.spotlight.point_at("")
        self._window.commands["point"].trigger()
        self._window.take_usual_tool()
        self._place()

    def watching(self, request: Request) -> Request:
        stop = self.stop
        if not isinstance(stop, Ready) or self.solved or not (stop.stop.until or stop.stop.cover):
            return request

        def report(session: Session, playback: Playback, frame: Frame) -> Report:
            began = perf_counter()
            if not playback.moving or began >= self._due:
                if stop.achieved(session):
                    self._achieved.emit(stop)
                elif stop.stop.until:
                    self._strayed.emit(stop, stop.strayed(session))
                self._due = began + max(CHECK_SECONDS, (perf_counter() - began) / CHECK_SHARE)
            made = request.reporter(session, playback, frame) if request.reporter else Report(frame)
            return replace(made, frame=stop.covered(made.frame)) if stop.stop.cover else made

        return replace(request, reporter=report)

    @property
    def _phases_left(self) -> bool:
        walk = self.walk
        return walk.slide is not None and not walk.astray and walk.done < walk.slide.phases

    def _onward(self) -> None:
        if self._phases_left:
            self.walk.go(1)
            self._show_way()
        else:
            self.go(self.index + 1)

    def _backward(self) -> None:
        deck = self.lesson
        if not isinstance(deck, Deck):
            self.go(self.index - 1)
        elif self.walk.done and not self.walk.astray:
            self.walk.go(-1)
            self._show_way()
        elif self.index:
            self.play(deck, self.index - 1, deck.stops[self.index - 1].phases)

    def _click_on(self) -> None:
        """Phases, then the answer, then the next slide. One click too many leaves the last up."""
        if self.lesson is None or self.stop is None:
            return
        if self.walk.astray:
            self._come_back()
        elif not self._phases_left and self.stop.stop.ask and not self.solved:
            self._reveal(self.stop.told)
        elif self._phases_left or self.index + 1 < len(self.lesson.stops):
            self._onward()

    def _click_back(self) -> None:
        if self.walk.astray:
            self._come_back()
        elif self.solved:
            self.solved = False
            self.card.show_solved("")
        else:
            self._backward()

    def _come_back(self) -> None:
        """To the phase at which the slide was left."""
        if slide := self.walk.slide:
            self.walk.begin(slide, self.walk.done)
            self._free_the_keys()

    def _show_way(self) -> None:
        walk = self.walk
        self.clicker.take_keys(playing=walk.slide is not None, astray=walk.astray)
        if self.lesson and walk.slide:
            slides, phases = (self.index, len(self.lesson.stops)), (walk.done, walk.slide.phases)
            self.card.show_way(slides, phases, astray=walk.astray)

    def _play_opened(self, deck: Deck) -> None:
        self.play(deck, 0)
        if deck.notes:
            self._window.show_notice(Notice(" ".join(deck.notes), trouble=False))

    def _fetch(self, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        if self._task:
            self._task.cancel()
        self._task = run_task(self._window, "Setting the lesson up…", work, done, self._complain)

    def _enter(self, lesson: Lesson | Deck, index: int, stop: Posed) -> None:
        if self.lesson is None:
            projects = self._window.document.experiment.projects
            self._earlier = {project.cover for project in projects if project.holds_work}
        self.lesson, self.index, self.stop, self.solved = lesson, index, stop, False
        self._astray = False
        self._window.slide_changed.emit()

    def _arrive(self, visit: Visit) -> None:
        lesson, index, stop = visit
        self.walk.end()
        self._enter(lesson, index, stop)
        if name := _name_of(lesson.path):
            mark_latest(name)
        self.card.show_stop(lesson.contents, index, stop.stop)
        self._show(stop.start)
        self.spotlight.point_at(stop.stop.watch)
        if not stop.stop.ask:
            self._remember()

    def _close(self, lesson: Lesson) -> None:
        """The simulator stays as the last stop left it."""
        if self._task:
            self._task.cancel()
        self.index, self.solved = len(lesson.stops), True
        self.card.show_closing(lesson.contents)
        self.spotlight.point_at("")
        self._window.requests.refresh()

    def _give_way(self) -> None:
        """The lesson's words are not about the work that it set aside."""
        window = self._window
        if self.own_slides and window.commands["present"].isChecked():
            return  # the lecturer has wandered off, and will want to come back
        cover = window.document.project.cover
        at_home = self.own_slides and cover is self._home[0]
        if self.lesson and (at_home or cover in self._earlier):
            self.leave()

    def _show(self, staged: Staged) -> None:
        self._window.hint = ""
        with self._window.document.together("the lesson’s step"):
            show_staged(self._window, staged)
        self._free_the_keys()

    def _judge(self, answer: str) -> None:
        if self.stop is None or self.solved:
            return
        stop = self.stop.stop
        right = answer == stop.right if stop.choices else self.stop.accepts(answer)
        if right:
            self._reveal("Right.")
        elif right is None:
            self.card.remark("Type a number, such as 0.25, −3 or 13/7.")
        else:
            self.card.remark(f"Not “{answer.strip()}”. {stop.hint or 'Try again.'}")

    def _reveal(self, verdict: str) -> None:
        if self.stop and not self.solved:
            self._solve(verdict)
            if isinstance(self.stop, Ready) and self.stop.solved:
                self._show(self.stop.solved)
            self._free_the_keys()

    def _notice_success(self, stop: Ready) -> None:
        if stop is self.stop and not self.solved:
            self._solve("Done.")

    def _notice_straying(self, stop: Ready, astray: bool) -> None:
        if stop is self.stop and not self.solved and astray != self._astray:
            self._astray = astray
            self.card.remark(STRAYED if astray else "")

    def _solve(self, verdict: str) -> None:
        self.solved = True
        self.card.show_solved(verdict)
        self._window.requests.refresh()  # to show any figures that were covered
        self._remember()

    def _remember(self) -> None:
        if isinstance(self.lesson, Lesson) and (name := _name_of(self.lesson.path)):
            mark_done(name, self.index)

    def _free_the_keys(self) -> None:
        """A box that kept the focus would swallow Space and the arrows."""
        window = self._window
        (window.canvas if window.canvas.isVisible() else self.card).setFocus()

    def _place(self) -> None:
        window, stop = self._window, self.stop
        on_tab = stop is not None and stop.stop.watch in ("panel", "arithmetic")
        window.show_above(self.card, shown=stop is not None, spare_tab=on_tab)
        self.card.fit()
        self._show_way()
        # Presenting hides the settings, unless the stop is about them.
        needed = stop is not None and stop.stop.watch not in ("", *WATCHED[:-1])
        window.presenter.want_side("lesson", needed)

    def _complain(self, error: InputError) -> None:
        self._window.show_notice(Notice(str(error)))


def _name_of(path: Path) -> str:
    """Empty for a lesson that is not bundled."""
    names = {own: name for name, own in bundled_lessons().items()}
    return names.get(path.absolute(), "")
