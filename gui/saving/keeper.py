"""The open experiment and its file: New, Open, Save, and never dropping work unasked."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox

from engine.algorithms.contract import Notice
from engine.data.catalogue import load_data
from engine.errors import InputError, Progress
from engine.saving import SUFFIX
from engine.saving.snapshot import Snapshot, capture
from engine.session import Session
from engine.timeline.playback import Playback
from gui.saving.recent import recent_files, remember
from gui.tasks import Task, run_task

if TYPE_CHECKING:
    from engine.saving.opening import Opened
    from gui.saving.autosave import Autosave, Work
    from gui.saving.slots import Slot
    from gui.window import Window

EXPERIMENTS = f"Chalkstep experiments (*{SUFFIX})"
RESTORED = "Chalkstep did not close properly, so your unsaved work was brought back."
MORE = "There is unsaved work from an earlier window under File > Open recent."
Button = QMessageBox.StandardButton
Then = Callable[[], object]


@dataclass(frozen=True)
class Baseline:
    """The work as it was when last saved, opened or begun."""

    snapshot: Snapshot | None = None
    extras: int = 0  # how many changes the tabs had announced
    recovered: bool = False  # it came from an autosave, so no file of the user's holds it


class Keeper(QObject):
    """Files are read and written on other threads, and a failure leaves the work as it is."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._controller = window, window.controller
        self._path: Path | None = None
        self._origin: object = None  # of the data in that file
        self._baseline, self._extras = Baseline(), 0
        self._unread: dict[str, Any] = {}
        self._opening: Task | None = None
        self._after_saving: list[Then] | None = None  # None unless a save is under way
        window.extras_changed.connect(self._count_extras)
        window.conductor.replied.connect(self._show_title)
        window.controller.experiment_changed.connect(self._show_title)
        self._show_title()

    @cached_property
    def autosave(self) -> "Autosave":
        from gui.saving.autosave import Autosave

        autosave = Autosave(self, self._work_to_keep)
        autosave.failed.connect(self._complain)
        return autosave

    @property
    def path(self) -> Path | None:
        """The experiment's file. Other data is another experiment, so it has none."""
        return self._path if self._window.document.version.origin is self._origin else None

    @property
    def saving(self) -> bool:
        return self._after_saving is not None

    @property
    def unsaved(self) -> bool:
        """Whether dropping the experiment would lose work. Playing with an example is not work."""
        if self._baseline.recovered or self._extras != self._baseline.extras:
            return True
        return self._changed if self.path else self._window.document.holds_work

    @property
    def _changed(self) -> bool:
        then, now = self._baseline.snapshot, self._controller.snapshot
        if then is None:
            return False
        return then.dataset is not self._controller.dataset or bool(now and now.work != then.work)

    def confirm(self, then: Then) -> None:
        """Go on once unsaved work has been saved or given up."""
        if self._after_saving is not None:
            self._after_saving.append(lambda: self.confirm(then))
            return
        if not self.unsaved:
            then()
            return
        box = QMessageBox(self._window, textFormat=Qt.TextFormat.PlainText)
        box.setWindowTitle("Chalkstep")
        box.setText(f"Save the changes to “{self.path.name}”?" if self.path else "Save your work?")
        document = self._window.document
        displaced = " Data that you made earlier comes back only with Undo."
        earlier = document.holds_work and not document.version.own
        box.setInformativeText("What is not saved will be lost." + displaced * earlier)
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

        def begin(_: Progress) -> "Opened":
            from engine.saving.opening import Opened
            from engine.saving.recipe import Screen

            session = Session(algorithm.name, load_data(algorithm.example))
            return Opened(session, algorithm.pace, Screen())

        self._load("Starting afresh…", begin, self.show_example)

    def show_example(self, opened: "Opened") -> None:
        """Replace the experiment, without asking, by one that has no file."""
        self._show(opened, None, example=True)

    def open(self, path: Path) -> None:
        def show(opened: "Opened") -> None:
            self._show(opened, path.absolute())
            remember(path)

        self._load(f"Opening {path.name}…", lambda progress: _read(path, progress), show)

    def offer_recovery(self, *, restore: bool) -> None:
        """Bring back the newest work of a window that was killed, or only say where it is."""
        from gui.saving.slots import abandoned

        fresh = [slot for slot, _ in abandoned() if not slot.tried.exists()]
        if fresh and restore and not self.unsaved:
            self.recover(fresh[0], (MORE,) * (len(fresh) > 1))
        elif fresh:
            self._window.show_notice(Notice(MORE, trouble=False))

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
            self._show(opened, Path(opened.screen.file) if opened.screen.file else None)
            self.autosave.adopt(slot)
            self._baseline = replace(self._baseline, recovered=opened.screen.unsaved)
            self._show_title()

        self._load("Bringing back your work…", read, show)

    def save(self, then: Then = lambda: None) -> None:
        if self.path:
            self.save_to(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then = lambda: None) -> None:
        folder = next((path.parent for path in recent_files()), Path())
        suggested = self.path or folder / f"{self._controller.algorithm.name}{SUFFIX}"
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
            self.save_to(path, then)

    def save_to(self, path: Path, then: Then = lambda: None) -> None:
        from engine.saving.writing import save_experiment
        from gui.saving.screen import screen_of

        if self._after_saving is not None:
            self._after_saving.append(lambda: self.save_to(path, then))
            return
        screen, extras = screen_of(self._window, self._unread), self._extras
        origin = self._window.document.version.origin
        taken: Future[Snapshot] = Future()

        def take(session: Session, playback: Playback) -> None:
            try:
                taken.set_result(capture(session, playback.pace, thorough=True))
            finally:  # a model whose result cannot be worked out is saved without it
                if not taken.done():
                    taken.set_result(capture(session, playback.pace))

        def write(progress: Progress) -> Snapshot:
            while not wait([taken], 0.1).done:
                progress(0)
            save_experiment(path, taken.result(), screen, progress)
            return taken.result()

        def saved(snapshot: Snapshot) -> None:
            self._path, self._origin = path.absolute(), origin
            self._baseline = Baseline(snapshot, extras)
            self.autosave.discard()
            remember(path)
            self._show_title()
            then()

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

    def _load(
        self, text: str, read: Callable[[Progress], "Opened"], show: Callable[["Opened"], None]
    ) -> None:
        def begin() -> None:
            version = self._window.document.version

            def done(opened: "Opened") -> None:
                if self._window.document.version is version and not self.saving:
                    show(opened)
                else:  # the user has worked on meanwhile
                    self.confirm(lambda: show(opened))

            if self._opening:
                self._opening.cancel()
            self._opening = run_task(self._window, text, read, done, self._complain)

        self.confirm(begin)

    def _show(self, opened: "Opened", path: Path | None, *, example: bool = False) -> None:
        from gui.saving.screen import show_screen

        snapshot = capture(opened.session, opened.pace)
        self._controller.take_over(opened.session, opened.pace, example=example)
        self._unread, complaints = show_screen(self._window, opened.screen)
        self._path, self._origin = path, self._window.document.version.origin
        self._baseline = Baseline(snapshot, self._extras)
        self.autosave.discard()
        self._show_title()
        if notes := [*opened.notes, *complaints]:
            self._window.show_notice(Notice(" ".join(notes), trouble=bool(complaints)))

    def _work_to_keep(self) -> "Work | None":
        """Unsaved work, and also play that is not worth a question but would be missed."""
        snapshot = self._controller.snapshot
        if snapshot is None or not (self.unsaved or (not self.path and self._begun(snapshot))):
            return None
        from gui.saving.screen import screen_of

        about = {"file": str(self.path or ""), "unsaved": self.unsaved}
        return snapshot, screen_of(self._window, self._unread).model_copy(update=about)

    def _begun(self, snapshot: Snapshot) -> bool:
        algorithm, run = snapshot.algorithm, snapshot.run
        trained = run is not None and run.frontier > (0, 0) and not algorithm.constructive
        tuned = snapshot.settings != algorithm.settings()
        return trained or tuned or not self._window.document.version.example

    def _count_extras(self) -> None:
        self._extras += 1
        self._show_title()

    def _show_title(self) -> None:
        name = self.path.name if self.path else "Untitled" * self.unsaved
        title = f"{name}{'*' * self.unsaved} – Chalkstep" if name else "Chalkstep"
        if title != self._window.windowTitle():
            self._window.setWindowTitle(title)

    def _complain(self, error: object) -> None:
        self._window.show_notice(Notice(str(error)))


def _read(path: Path, progress: Progress) -> "Opened":
    from engine.saving.opening import open_experiment

    return open_experiment(path, progress)
