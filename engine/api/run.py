"""A run, as `import chalkstep` hands it to a program or a notebook."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from chalkstep.engine.api import habits, notebook
from chalkstep.engine.api.explaining import explanation_lines, heading_of, latest_part
from chalkstep.engine.api.exporting import export_run, kind_of
from chalkstep.engine.api.keywords import checked, count, count_of
from chalkstep.engine.api.training import Training, probabilities_in
from chalkstep.engine.api.values import destination
from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.contract.transforming import Transforming
from chalkstep.engine.data.in_memory import rows_in
from chalkstep.engine.data.new_rows import new_rows
from chalkstep.engine.data.reading.formats import OpenFile
from chalkstep.engine.features.evaluate.inquiry import Inquiry
from chalkstep.engine.features.evaluate.reports import Report, Reports
from chalkstep.engine.features.export.orders import Order, Paint
from chalkstep.engine.features.export.pictures import panels_of
from chalkstep.engine.features.hand_in.copying import lines_of
from chalkstep.engine.features.hand_in.tabulating import Tabulator
from chalkstep.engine.features.predict.for_file import Predictions
from chalkstep.engine.saving.open_model import OpenModel
from chalkstep.engine.scene.marks import CANVAS


@dataclass(frozen=True)
class Display:
    """What needs Qt, and so is handed in."""

    paint: Paint
    open_window: Callable[[OpenModel], None]


@contextmanager
def value_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ValueError(habits.in_keywords(str(error))) from None


class Run:
    """A model at one step of its training. `chalkstep.run` and `chalkstep.load` make one."""

    def __init__(self, training: Training, display: Display) -> None:
        self._training, self._session, self._display = training, training.session, display

    @property
    def result(self) -> dict[str, Any]:
        """The model at this step, in the data's own units."""
        return self._training.result()

    @property
    def metrics(self) -> dict[str, Any]:
        """Scores on the `train`, `validation` and `test` rows, and on any `folds`."""
        return self._training.metrics()

    @property
    def forecast(self) -> dict[str, Any] | None:
        """With lags: the `times` and `values` past the end, and the `naive` forecast's scores."""
        return self._training.forecast()

    @property
    def steps(self) -> int:
        """The number of whole steps done."""
        return self._training.steps

    @property
    def status(self) -> str:
        """One of running, converged, finished, diverged and cycling."""
        return self._training.ending().status

    @property
    def message(self) -> str:
        """Why the run ended, or what is going wrong."""
        return habits.in_keywords(self._training.ending().message)

    @property
    def notes(self) -> list[str]:
        """All that was guessed, filled, left out or found to leak, in new rows too."""
        return self._training.notes()

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting in force."""
        return dict(self._session.settings)

    @property
    def classes(self) -> list[Any]:
        """The classes that it was trained on, in the order of `probabilities`."""
        return list(_labels(self._session.moment().job.data.classes).values())

    @property
    def views(self) -> list[str]:
        """The pictures that `show` and `export` can make."""
        return list(panels_of(self._session))

    def step(self, steps: int = 1) -> Self:
        """Go on by one step or more, or to the end if that comes first."""
        with value_errors():
            self._training.train(count("steps", steps))
        return self

    def seek(self, step: int) -> Self:
        """Go back or on to the end of a step. The start is 0."""
        with value_errors():
            self._training.seek(count("step", step))
        return self

    def explain(self) -> str:
        """This step's arithmetic, phase by phase. Of a step in batches, the last batch's."""
        session = self._session
        accounts = latest_part(session, self._training.timeline)
        text = notebook.Explained("\n".join(explanation_lines(accounts, session)).rstrip())
        text.phases = [(heading_of(account, session), account) for account in accounts]
        return text

    def tables(self) -> dict[str, list[list[Any]]]:
        """By title, the tables that a student would hand in at this step, the headings first."""
        return {table.title: lines_of(table) for table in Tabulator().tables(self._session)}

    def predict(self, rows: object) -> list[Any]:
        """A number, a class or a cluster for each row of an array, a data frame or a file."""
        said = self._predictions(rows)
        if said.job.data.task != "classification":
            return said.answers
        return list(map(_labels(said.job.data.classes).get, said.answers))

    def probabilities(self, rows: object) -> list[list[float | None]]:
        """For each row, the chance of each of `classes`."""
        chances = probabilities_in(self._predictions(rows))
        if chances is None:
            raise ValueError(f"{self._session.algorithm.title} gives no probabilities here.")
        return chances

    def transform(self, rows: object) -> list[list[float]]:
        """For PCA, each row's coordinates along the components found so far."""
        algorithm, moment = self._session.algorithm, self._session.moment()
        if not isinstance(algorithm, Transforming):
            raise ValueError(f"{algorithm.title} gives new rows no coordinates.")
        with value_errors():
            new = new_rows(self._source(rows), moment.job.dataset, moment.job.data)
        coordinates: list[list[float]] = algorithm.transform(moment.state, new.x).tolist()
        return coordinates

    def importance(self, score: str = "") -> Report:
        """By how much shuffling each column worsens a score: by default, accuracy or R²."""
        with value_errors():
            return Reports(self._session).importance(score)

    def dependence(self, column: str, of: object = "") -> Report:
        """The mean prediction, `of` one class or target, along a column."""
        with value_errors():
            return Reports(self._session).dependence(str(column), str(of))

    def contributions(self, point: int, of: object = "") -> Report:
        """The Shapley values of the prediction for one of the table's rows, counted from 1."""
        with value_errors():
            return Reports(self._session).contributions(count("point", point), str(of))

    def intervals(self) -> Report:
        """A 95% bootstrap interval for each score."""
        with value_errors():
            return Reports(self._session).intervals()

    def groups(self, column: str, equal: str | None = None, of: object = "") -> Report:
        """Each group's confusion matrix and rates, perhaps with thresholds to make one `equal`."""
        with value_errors():
            asked = {"group": column, "equal": equal, "output": str(of)}
            return Reports(self._session).groups(Inquiry().changed(asked))

    def costs(self, costs: Mapping[Any, Mapping[Any, float]]) -> Report:
        """The total and the cheapest threshold, for costs by true and then predicted class."""
        with value_errors():
            return Reports(self._session).costs(Inquiry().changed({"costs": costs}))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .chalk file. A loaded experiment keeps its other models."""
        with value_errors():
            self._training.save(checked("path", destination, os.fspath(path)))

    def export(
        self,
        path: str | os.PathLike[str],
        *,
        view: str | None = None,
        dark: bool = False,
        caption: bool = True,
        beside: str | bool = False,
        first: int | None = None,
        last: int | None = None,
        worksheet: bool = False,
        steps: int | None = None,
        variants: int | None = None,
        sample: int | None = None,
        handout: str | Iterable[int] | bool = False,
        slides: str | Iterable[int] | None = None,
        title: str | None = None,
        run: bool = False,
        history: bool = False,
    ) -> list[Path]:
        """Write what the suffix calls for, as `chalkstep export` does, and list the files."""
        switches = {"dark": dark, "no_caption": not caption, "worksheet": worksheet}
        switches |= {"run": run, "history": history}
        counts = {"first": first, "last": last, "steps": steps, "variants": variants}
        counts["sample"] = sample
        with value_errors():
            options = {
                "view": view,
                "beside": "" if beside is True else beside or None,
                "handout": _listed("handout", handout),
                "slides": _listed("slides", slides),
                "title": None if title is None else str(title),
                **{name: on or None for name, on in switches.items()},
                **{name: count_of(name, n) for name, n in counts.items()},
            }
            out, paint = Path(path), self._display.paint
            deck, kind = self._training.model.experiment.slides, kind_of(out, options)
            return export_run(self._session, deck, kind, out, options, paint, _quiet)

    def show(self, view: str = CANVAS.key) -> None:
        """In a notebook, show one of `views`. Elsewhere, open the window until it is closed."""
        with value_errors():
            if notebook.in_notebook():
                notebook.display(self._figure(view))
            else:
                self._display.open_window(self._training.model)

    if not TYPE_CHECKING:  # or a type checker would let any name pass

        def __getattr__(self, name: str) -> object:
            raise AttributeError(habits.no_member(name))

    def __repr__(self) -> str:
        return f"<{self._heading()}>"

    def _repr_html_(self) -> str:
        with value_errors():
            return self._figure(CANVAS.key)

    def _heading(self) -> str:
        algorithm, settings = self._session.algorithm, self._session.settings
        done = counted(self.steps, algorithm.step_name_for(settings))
        return f"{algorithm.title}: {self.status} after {done}"

    def _figure(self, view: str) -> str:
        path = Path("picture.svg")
        files = self._display.paint(self._session, Order("picture", view), path, _quiet)
        remarks = [self.message, *self.notes] if view == CANVAS.key else []
        return notebook.figure(self._heading(), b"".join(files[path]), remarks)

    def _predictions(self, rows: object) -> Predictions:
        algorithm = self._session.algorithm
        if isinstance(algorithm, Transforming):
            raise ValueError(f"{algorithm.title} cannot predict. `transform` gives coordinates.")
        with value_errors():
            return self._training.predict(self._training.new_rows(self._source(rows)))

    def _source(self, rows: object) -> Path | OpenFile:
        if isinstance(rows, str | os.PathLike):
            return Path(rows)
        return rows_in(rows, self._session.moment().job.dataset)


def _labels(classes: tuple[str, ...]) -> Mapping[str, Any]:
    """Classes that are all numbers, or True and False, compare equal to the target's values."""
    if set(classes) <= {"False", "True"}:
        return {name: name == "True" for name in classes}
    with suppress(ValueError):
        numbers = {name: float(name) if "." in name else int(name) for name in classes}
        if all(str(number) == name for name, number in numbers.items()):  # not 007
            return numbers
    return {name: name for name in classes}


def _listed(name: str, numbers: str | Iterable[int] | int | None) -> str | None:
    """As it would be typed on the command line."""
    if numbers is None or isinstance(numbers, bool):
        return "" if numbers else None
    if isinstance(numbers, str):
        return numbers
    each = numbers if isinstance(numbers, Iterable) else [numbers]
    return ",".join(str(count(name, number)) for number in each) or ","


def _quiet(done: float) -> None:
    """Progress that nobody follows."""
