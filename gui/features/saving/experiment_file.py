"""The open experiment and its file: New, Open, Save, and never dropping work unasked."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox

from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.saving import SUFFIX
from chalkstep.engine.session.experiment import Experiment, example_for
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.stage import Saving
from chalkstep.engine.timeline.playback import Playback
from chalkstep.gui import tabs
from chalkstep.gui.base.tasks import Task, run_task
from chalkstep.gui.features.model_views import ModelViews
from chalkstep.gui.features.saving.recent import remember, usual_folder
from chalkstep.gui.window import Window

if TYPE_CHECKING:
    from chalkstep.engine.saving.opening import Opened
    from chalkstep.engine.saving.recipe import Screen
    from chalkstep.gui.features.saving.autosave import Autosave, Work
    from chalkstep.gui.features.saving.slots import Slot

EXPERIMENTS = f"Chalkstep experiments (*{SUFFIX})"
RESTORED = "Chalkstep did not close properly, so your unsaved work was brought back."
MORE = "There is unsaved work from an earlier window under File > Open recent."
Button = QMessageBox.StandardButton
MOVED = "“{old}” was changed outside this window, so it is left as it is. Your work is in “{new}”."
T = TypeVar("T")
Then = Callable[[], object]


@dataclass(frozen=True)
class Filed:
    """The user's file, as this window last opened or saved it."""

    path: Path
    seal: str


class ExperimentFile(QObject):
    """Files are read and written on other threads, and a failure leaves the work as it is."""

    def __init__(self, window: Window, views: ModelViews) -> None:
        super().__init__(window)
        self._views = views
        self._window, self._controller = window, window.controller
        self._document = window.document
        self._file: Filed | None = None
        self._safe: object = self._document.experiment.work  # what no saving would add to
        self._opening: Task | None = None
        self._after_saving: list[Then] | None = None  # None unless a save is under way
        self._document.acted.connect(self._show_title)
        window.requests.replied.connect(self._show_title)
        window.controller.experiment_changed.connect(self._show_title)
        self._show_title()

    @cached_property
    def autosave(self) -> "Autosave":
        from chalkstep.gui.features.saving.autosave import Autosave

        autosave = Autosave(self, self._work_to_keep)
        autosave.failed.connect(self._complain)
        return autosave

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    @property
    def saving(self) -> bool:
        return self._after_saving is not None

    @property
    def unsaved(self) -> bool:
        """Whether dropping the experiment would lose work. Playing with an example is not work."""
        return self._document.experiment.work != self._safe

    def confirm(self, then: Then) -> None:
        """Go on once unsaved work has been saved or given up."""
        self._views.finish_typing()
        if self._after_saving is not None:
            self._after_saving.append(lambda: self.confirm(then))
            return
        if not self.unsaved:
            then()
            return
        box = QMessageBox(self._window, textFormat=Qt.TextFormat.PlainText)
        box.setWindowTitle("Chalkstep")
        box.setText(f"Save the changes to “{self.path.name}”?" if self.path else "Save your work?")
        aside = any(project.holds_work for project in self._document.experiment.aside)
        also = ", including the work that is set aside" if aside else ""
        box.setInformativeText(f"What is not saved will be lost{also}.")
        box.setStandardButtons(Button.Save | Button.Discard | Button.Cancel)
        box.setDefaultButton(Button.Save)
        box.button(Button.Discard).setText("&Don’t save")
        answers = {Button.Save.value: lambda: self.save(then), Button.Discard.value: then}
        box.finished.connect(lambda answer: answer in answers and answers[answer]())
        box.finished.connect(box.deleteLater)
        box.open()

    def new(self) -> None:
        """The present algorithm on its example, with its defaults."""
        algorithm = self._controller.algorithm
        self.confirm(lambda: self._begin(Experiment(example_for(algorithm)), None))

    def open(self, path: Path) -> None:
        def read(progress: Progress) -> tuple["Opened", str]:
            from chalkstep.engine.saving.archive import seal_of

            seal = seal_of(path)  # first, so that a change while it is being read is noticed
            return _read(path, progress), seal

        def show(found: tuple["Opened", str]) -> None:
            opened, seal = found
            opened.experiment.mark_filed()
            self._show(opened, Filed(path.absolute(), seal))
            remember(path)

        self._load(f"Opening {path.name}…", read, show)

    def open_untitled(self, path: Path) -> None:
        """Show a file that is not the user's, so that saving asks for a name."""
        self._load("Opening…", partial(_read, path), lambda opened: self._show(opened, None))

    def offer_recovery(self, *, restore: bool) -> None:
        """Bring back the newest work of a window that was killed, or only say where it is."""
        from chalkstep.gui.features.saving.slots import abandoned

        fresh = [slot for slot, _ in abandoned() if not slot.tried.exists()]
        if fresh and restore and not self.unsaved:
            self.recover(fresh[0], (MORE,) if len(fresh) > 1 else ())
        elif fresh:
            say = partial(self._window.show_notice, Notice(MORE, trouble=False))
            say()
            if self._opening and self._opening.running:  # showing a file clears the banner
                self._opening.done.connect(lambda _: say())

    def recover(self, slot: "Slot", notes: tuple[str, ...] = ()) -> None:
        taken = "That work has already been brought back in another window."

        def read(progress: Progress) -> "Opened":
            if not slot.claim():
                raise InputError(taken)
            try:
                with suppress(OSError):
                    slot.tried.touch()
                opened = _read(slot.path, progress)
                slot.tried.unlink(missing_ok=True)
            finally:
                slot.release()
            return replace(opened, notes=(RESTORED, *opened.notes, *notes))

        def show(opened: "Opened") -> None:
            if not slot.claim():
                self._complain(taken)
                return
            screen = opened.screen
            if screen.file:
                opened.experiment.mark_filed()
            self._show(opened, Filed(Path(screen.file), screen.seal) if screen.file else None)
            self.autosave.adopt(slot)
            if screen.unsaved:
                self._safe = None  # no file of the user's holds it
            self._show_title()

        self._load("Bringing back your work…", read, show)

    def save(self, then: Then = lambda: None) -> None:
        if self.path:
            self.save_to(self.path, then, replacing=False)
        else:
            self.save_as(then)

    def save_as(self, then: Then = lambda: None) -> None:
        self._views.finish_typing()
        suggested = self.path or usual_folder() / f"{self._controller.algorithm.name}{SUFFIX}"
        dialog = QFileDialog(self._window, "Save as", str(suggested.parent), EXPERIMENTS)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(SUFFIX)
        dialog.selectFile(suggested.name)
        dialog.fileSelected.connect(lambda name: self._save_as(Path(name), then))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _save_as(self, chosen: Path, then: Then) -> None:
        """A name such as “rate 0.1” gets the suffix too, but the dialog did not check that file."""
        path = chosen if chosen.suffix.lower() == SUFFIX else Path(f"{chosen}{SUFFIX}")
        if path not in (chosen, self.path) and path.exists():
            self._complain(f"“{path.name}” was not saved: it exists. Choose it to replace it.")
        else:
            self.save_to(path, then, replacing=path == chosen)

    def save_to(self, path: Path, then: Then = lambda: None, *, replacing: bool = True) -> None:
        """Unless `replacing`, a file that has been saved over from elsewhere is left as it is."""
        from chalkstep.engine.saving.archive import seal_of
        from chalkstep.engine.saving.writing import save_experiment

        if self._after_saving is not None:
            later = partial(self.save_to, path, then) if replacing else partial(self.save, then)
            self._after_saving.append(later)
            return
        self._views.finish_typing()
        screen, experiment = self._screen(), self._document.experiment
        expected = self._file.seal if self._file and self.path == path and not replacing else None
        taken: Future[Saving] = Future()

        def take(session: Session, playback: Playback) -> None:
            try:
                taken.set_result(self._document.stage.for_saving(experiment, session, playback))
            except Exception as error:  # noqa: BLE001 (the task reports it)
                taken.set_exception(error)

        def write(progress: Progress) -> Filed:
            while not wait([taken], 0.1).done:
                progress(0)
            overwritten = expected is not None and seal_of(path) not in (expected, "")
            target = _beside(path) if overwritten else path
            save_experiment(target, taken.result().frozen, screen, progress)
            return Filed(target.absolute(), seal_of(target))

        def saved(file: Filed) -> None:
            taken.result().live.mark_filed()
            self._file, self._safe = file, taken.result().work
            self.autosave.discard()
            remember(file.path)
            self._show_title()
            if file.path == path.absolute():
                then()
            else:  # the window stays, or nobody would know where the work went
                text = MOVED.format(old=path.name, new=file.path.name)
                self._window.show_notice(Notice(text, trouble=False))

        self._after_saving = []
        self._controller.tell(take)
        task = run_task(self._window, f"Saving {path.name}…", write, saved, self._complain)
        task.ended.connect(self._saving_ended, Qt.ConnectionType.QueuedConnection)

    def close(self) -> None:
        """The window is closing properly, so there will be nothing to bring back."""
        if self._opening:
            self._opening.cancel()
        self.autosave.close()

    def _saving_ended(self) -> None:
        waiting, self._after_saving = self._after_saving or [], None
        for then in waiting:
            then()

    def _load(self, text: str, read: Callable[[Progress], T], show: Callable[[T], None]) -> None:
        def begin() -> None:
            given_up = self._document.experiment.work

            def done(found: T) -> None:
                if self._document.experiment.work == given_up and not self.saving:
                    show(found)
                else:  # the user has worked on meanwhile
                    self.confirm(lambda: show(found))

            if self._opening:
                self._opening.cancel()
            self._opening = run_task(self._window, text, read, done, self._complain)

        self._controller.tell(lambda _, playback: playback.pause())
        self.confirm(begin)

    def _show(self, opened: "Opened", file: Filed | None) -> None:
        tab = opened.screen.tab
        self._begin(opened.experiment, file, tab if tab in tabs.MODULES else tabs.TRAIN)
        if opened.notes:
            self._window.show_notice(Notice(" ".join(opened.notes), trouble=False))

    def _begin(self, experiment: Experiment, file: Filed | None, tab: str = tabs.TRAIN) -> None:
        self._file, self._safe = file, experiment.work
        self._document.begin(experiment)
        self._window.open_tab(tab)
        self.autosave.discard()
        self._show_title()

    def _screen(self) -> "Screen":
        from chalkstep.engine.saving.recipe import Screen

        self._document.gathering.emit()
        return Screen(tab=self._window.tabs.tabText(self._window.tabs.currentIndex()))

    def _work_to_keep(self) -> "Work | None":
        """Unsaved work, and also play that is not worth a question but would be missed."""
        experiment, unsaved, file = self._document.experiment.worth_saving, self.unsaved, self._file
        played = any(one.begun or one.example is None for one in experiment.projects)
        if not (unsaved or (played and not file)):
            return None
        about = {"file": str(file.path), "seal": file.seal} if file else {}
        screen = self._screen().model_copy(update={**about, "unsaved": unsaved})
        return experiment.frozen(), screen

    def _show_title(self) -> None:
        name = self.path.name if self.path else "Untitled"
        if self.unsaved:
            title = f"{name}* – Chalkstep"
        else:
            title = f"{name} – Chalkstep" if self.path else "Chalkstep"
        if title != self._window.windowTitle():
            self._window.setWindowTitle(title)
        if (path := str(self.path or "")) != self._window.windowFilePath():
            self._window.setWindowFilePath(path)

    def _complain(self, error: object) -> None:
        self._window.show_notice(Notice(str(error)))


def _read(path: Path, progress: Progress) -> "Opened":
    from chalkstep.engine.saving.opening import open_experiment

    return open_experiment(path, progress)


def _beside(path: Path) -> Path:
    """The first of “name (2)”, “name (3)” … that is free."""
    names = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
    return next(name for name in names if not name.exists())
