"""Making and arranging the experiment's slides. Each change is one step to undo."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QBoxLayout, QFileDialog

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.lessons.slides import Deck, moved, save_deck, updated, usual_phases
from chalkstep.engine.saving import SUFFIX
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.slide import LONGEST_TITLE, MOST_SLIDES, Slide, Words
from chalkstep.engine.session.snapshot import capture
from chalkstep.gui import tabs
from chalkstep.gui.base.actions import connect_actions
from chalkstep.gui.base.tasks import run_task
from chalkstep.gui.features.lessons.guide import Guide
from chalkstep.gui.features.lessons.showing import page_on_show
from chalkstep.gui.features.lessons.slide_dialog import SlideDialog
from chalkstep.gui.features.lessons.strip import Strip
from chalkstep.gui.features.saving.recent import usual_folder
from chalkstep.gui.window import Window

SLIDE_BYTES = 4 * 2**20  # for the checkpoints of each
LEADERBOARD = "Evaluate", "Models"  # the one page that shows more than the model on show


class SlideEditor(QObject):
    """Keeps the strip and the card in step with the document, whatever changed it."""

    def __init__(self, window: Window, guide: Guide) -> None:
        super().__init__(window)
        self._window, self._document, self._guide = window, window.document, guide
        self._listed: tuple[Slide, ...] = ()
        self.strip = Strip(window.commands)
        layout = (middle := window.centralWidget()) and middle.layout()
        assert isinstance(layout, QBoxLayout)
        layout.addWidget(self.strip)
        slots: dict[str, Callable[[], object]] = {
            "slide-show": lambda: self.show(self.chosen),
            "slide-edit": self._edit,
            "slide-update": self._update,
            "slide-earlier": lambda: self._move(self.chosen, self.chosen - 1),
            "slide-later": lambda: self._move(self.chosen, self.chosen + 1),
            "slide-delete": self._delete,
            "slide-lesson": self._ask_for_lesson,
        }
        connect_actions(window.commands, slots)
        self.strip.titles.asked.connect(self.show)
        self.strip.titles.dragged.connect(self._move)
        self._document.acted.connect(self._follow)
        guide.slide_shown.connect(self.strip.titles.setCurrentIndex)
        window.commands["present"].toggled.connect(self._present)
        self._follow()
        self._show_strip()

    @property
    def slides(self) -> tuple[Slide, ...]:
        return self._document.experiment.slides

    @property
    def chosen(self) -> int:
        return self.strip.titles.currentIndex()

    def show(self, index: int) -> None:
        self._guide.play(Deck(self.slides), index)

    def add(self) -> None:
        """After the slide on the card, or else at the end."""

        def insert(slide: Slide) -> None:
            slides = self.slides
            at = self._guide.index + 1 if self._guide.own_slides else len(slides)
            self._keep((*slides[:at], slide, *slides[at:]), "adding a slide", at)

        if len(self.slides) < MOST_SLIDES:
            self._take(lambda slide: self._write(slide, "Add as slide", insert))
        else:
            self._complain(InputError(f"An experiment can have {MOST_SLIDES} slides."))

    def _take(self, taken: Callable[[Slide], object]) -> None:
        """The moment on show, once the worker has done all that it has been asked."""
        window, document = self._window, self._document
        document.leaving.emit()
        document.gathering.emit()
        tab, page = window.tabs.tabText(window.tabs.currentIndex()), page_on_show(window)
        project, pace, history = (
            document.project.copied(),
            window.bar.speed.value(),
            document.history,
        )
        model = project.model
        if (tab, page) != LEADERBOARD:
            project = replace(project, models={model.algorithm.name: model})
        words = Words(title=model.algorithm.title[:LONGEST_TITLE])

        def take(session: Session) -> Slide:
            snapshot = capture(session, pace, waypoints=True).thinned(SLIDE_BYTES)
            model.snapshot = snapshot if tab == tabs.COMPARE else replace(snapshot, comparison=None)
            project.cover.looks = session.cover.looks
            slide = Slide(project, words, tab=tab, page=page)
            return replace(slide, phases=usual_phases(slide))

        window.controller.tell(lambda _, playback: playback.pause())
        window.requests.ask(take, lambda slide: document.history is history and taken(slide))

    def _write(self, slide: Slide, heading: str, then: Callable[[Slide], object]) -> None:
        dialog = SlideDialog(self._window, slide, heading)
        dialog.written.connect(then)
        dialog.open()

    def _edit(self) -> None:
        old = self.slides[self.chosen]

        def change(new: Slide) -> None:
            if (new.words, new.phases) != (old.words, old.phases):
                slides = tuple(new if one.key is new.key else one for one in self.slides)
                self._document.arrange(slides, "editing a slide")

        self._write(old, f"Slide {self.chosen + 1}", change)

    def _update(self) -> None:
        key = self.slides[self.chosen].key

        def change(now: Slide) -> None:
            for index, old in enumerate(slides := self.slides):
                if old.key is key:
                    after = *slides[:index], updated(old, now), *slides[index + 1 :]
                    self._keep(after, "updating a slide", index)
                    text = f"Slide {index + 1} now shows this moment."
                    self._window.show_notice(Notice(text, trouble=False))

        self._take(change)

    def _keep(self, slides: tuple[Slide, ...], label: str, index: int) -> None:
        """The slide at `index` has just been made of what is on show."""
        with self._document.together(label):
            self._document.arrange(slides, label)
            self._document.lend(slides[index])
            self._follow()
            self.strip.titles.setCurrentIndex(index)
            if self._guide.own_slides:
                self.show(index)

    def _move(self, index: int, to: int) -> None:
        if 0 <= to < len(self.slides):
            self._document.arrange(moved(self.slides, index, to), "moving a slide")
            self.strip.titles.setCurrentIndex(to)

    def _delete(self) -> None:
        slides, index, guide = self.slides, self.chosen, self._guide
        rest, shown = (
            slides[:index] + slides[index + 1 :],
            guide.own_slides and guide.index == index,
        )
        with self._document.together("deleting a slide"):
            if shown and rest:
                self.show(index + 1 if index < len(rest) else index - 1)
            elif shown:
                guide.close()
            self._document.arrange(rest, "")

    def _follow(self) -> None:
        slides, before, chosen = self.slides, self._listed, self.chosen
        if slides == before:
            return
        self._listed, keys = slides, [slide.key for slide in slides]
        key = before[chosen].key if 0 <= chosen < len(before) else None
        if len(slides) == len(before) + 1:  # one was added, or has come back
            known = {slide.key for slide in before}
            key = next(one for one in keys if one not in known)
        at = keys.index(key) if key in keys else max(0, min(chosen, len(slides) - 1))
        self.strip.show_slides(slides, at)
        self._guide.follow(slides)
        self._show_strip()

    def _show_strip(self) -> None:
        commands = self._window.commands
        self.strip.setVisible(bool(self.slides) and not commands["present"].isChecked())
        for name, command in commands.items():
            if name.startswith("slide-") and name != "slide-add":
                command.setEnabled(bool(self.slides))

    def _present(self, on: bool) -> None:
        self._show_strip()
        if on and self.slides and self._guide.lesson is None:
            self.show(0)

    def _ask_for_lesson(self) -> None:
        folder = usual_folder()
        dialog = QFileDialog(self._window, "Save as a lesson", str(folder), f"Lessons (*{SUFFIX})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(SUFFIX)
        dialog.selectFile(f"{Path(self._window.windowFilePath()).stem} lesson{SUFFIX}".strip())
        dialog.fileSelected.connect(lambda name: self.save_lesson(Path(name)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def save_lesson(self, chosen: Path) -> None:
        """It never takes the place of the lecturer's own file, which holds more."""
        path = chosen if chosen.suffix.lower() == SUFFIX else Path(f"{chosen}{SUFFIX}")
        own = self._window.windowFilePath()
        if path.exists() and (path != chosen or (own and path.resolve() == Path(own).resolve())):
            self._complain(InputError(f"“{path.name}” was not replaced. Choose another name."))
            return
        done = Notice(f"“{path.name}” is saved. It opens as a lesson.", trouble=False)
        work, window = partial(save_deck, path, self.slides), self._window
        run_task(
            window, f"Saving {path.name}…", work, lambda _: window.show_notice(done), self._complain
        )

    def _complain(self, error: InputError) -> None:
        self._window.show_notice(Notice(str(error)))
