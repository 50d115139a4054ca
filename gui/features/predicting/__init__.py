"""Predicting for the rows of another file, with the model on show."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.data.new_rows import has_columns, inputs_of
from chalkstep.engine.data.reading.options import Reading
from chalkstep.gui.features.files import TABLES
from chalkstep.gui.features.predicting.dialog import PredictDialog, PredictionCells, model_of
from chalkstep.gui.features.saving.recent import usual_folder
from chalkstep.gui.window import Window


def predict_for_a_file(window: Window) -> None:
    """Ask for a file, unless the model could not answer anyway."""

    def ask_which(model: PredictionCells | InputError) -> None:
        if isinstance(model, InputError):
            window.show_notice(Notice(str(model)))
            return
        filters = f"Tables ({TABLES});;All files (*)"
        dialog = QFileDialog(window, "Predict for a file", str(usual_folder()), filters)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(lambda name: _preview(window, Path(name)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    window.requests.ask(model_of, ask_which)


def offer_to_predict(
    window: Window, source: Path | str, read: Reading | InputError, load: Callable[[], object]
) -> None:
    """Preview predictions if a table has the columns that the model reads; otherwise `load` it."""
    dataset, origin = window.controller.dataset, window.controller.dataset.origin
    again = isinstance(source, Path) and origin and Path(origin.path).resolve() == source.resolve()
    if isinstance(read, InputError) or dataset.drawn or again:
        load()
        return

    def decide(model: PredictionCells | InputError) -> None:
        job = None if isinstance(model, InputError) else model.job
        if job and has_columns(read.table, job.dataset, inputs_of(job.data)):
            _preview(window, source, load)
        else:
            load()

    window.requests.ask(model_of, decide)


def _preview(window: Window, source: Path | str, load: Callable[[], object] | None = None) -> None:
    dialog = PredictDialog(window, window.controller, source, may_load=load is not None)
    dialog.saved.connect(lambda said: window.show_notice(Notice(said, trouble=False)))
    if load:
        dialog.load_asked.connect(load)
    dialog.open()
