"""The steps in order, each with its options, its page and a word on what it did."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Annotated, Any

import numpy as np
from pydantic import create_model

from chalkstep.engine.algorithms import stand_in
from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.settings import Settings, Ui, Unscaled
from chalkstep.engine.data.account import Account
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.distances import given_distances
from chalkstep.engine.data.prepared import Data, prepare
from chalkstep.engine.data.series import is_lagged
from chalkstep.engine.features.prepare import cleaning, coding, forecasting, making, shaping
from chalkstep.engine.features.prepare.study import (
    HOUSES,
    SPAM,
    StepData,
    StepPage,
    StepRequest,
    empty_page,
)
from chalkstep.engine.session.session import Session


@dataclass(frozen=True)
class Step:
    """`options` are fields of the preparation, except that scaling is the algorithm's."""

    options: tuple[str, ...]
    page: Callable[[StepData], StepPage]

    def form(self, preparation: Settings, settings: Settings, idle: tuple[str, ...]) -> Settings:
        """This step's options alone, less the `idle` ones, with their values."""
        owners = {
            key: settings if key == "scaling" else preparation
            for key in self.options
            if key not in idle
        }
        form = _form_of(tuple((key, type(owner)) for key, owner in owners.items()))
        return form(**{key: getattr(owner, key) for key, owner in owners.items()})


LAGS, DERIVED, OUTLIERS, FEATURES = "Lags", "New columns", "Outliers", "Features"
STEPS = {
    LAGS: Step(("lags", "ahead", "split_by"), forecasting.lags),
    "Duplicates": Step(("duplicates",), cleaning.duplicates),
    DERIVED: Step((), making.derived),
    "Logs": Step((), making.logs),
    OUTLIERS: Step(("outliers", "z_limit", "iqr_factor"), cleaning.outliers),
    "Gaps": Step(("missing", "missing_labels"), cleaning.gaps),
    "Bins": Step(("binning",), making.bins),
    "Categories": Step(("codes", "most_levels"), coding.codes),
    "Words": Step(("words", "vocabulary"), coding.words),
    FEATURES: Step(("best",), shaping.features),
    "Scaling": Step(("scaling", "category_distance"), shaping.scaling),
    "Resampling": Step(("balance",), shaping.resampling),
}


@cache
def _form_of(owners: tuple[tuple[str, type[Settings]], ...]) -> type[Settings]:
    fields: dict[str, Any] = {}
    for key, owner in owners:
        info = owner.model_fields[key]
        notes = [replace(m, folded=False) if isinstance(m, Ui) else m for m in info.metadata]
        fields[key] = Annotated[(info.annotation, *notes)], info.default
    return create_model("Form", __base__=Unscaled, **fields)


@dataclass(frozen=True, eq=False)
class Preview:
    """All that the tab shows."""

    request: StepRequest
    dataset: Dataset
    page: StepPage
    outcomes: Mapping[str, str]  # a word or two for each step that does something
    summary: str = ""
    names: Mapping[int, str] = field(default_factory=dict)  # of the page's columns


class Previewer:
    """Makes previews, and makes one again only when something it depends on has changed."""

    def __init__(self) -> None:
        self._last: tuple[object, Preview] | None = None

    def preview(self, session: Session, request: StepRequest) -> Preview:
        settings, dataset = session.settings, session.dataset
        task = session.algorithm.task(settings, dataset)
        key = dataset, session.algorithm, task, settings.scaling, session.focus, request
        if self._last is None or self._last[0] != key:
            self._last = key, _preview(session, request)
        return self._last[1]


def _preview(session: Session, request: StepRequest) -> Preview:
    dataset, focus = session.dataset, session.focus
    if given_distances(dataset):
        reason = "These are distances, so there is nothing to prepare."
        return Preview(request, dataset, empty_page(reason), {})
    try:
        dataset = session.algorithm.recast(session.settings, dataset)
        data = _prepared(session, dataset)
    except InputError as error:
        return Preview(request, dataset, empty_page(str(error), *error.fixes), {})
    if data is None or data.account is None:
        reason = "These steps are for tables, and this algorithm is not reading one."
        offers = (replace(fix, algorithm=stand_in("classification").name) for fix in (HOUSES, SPAM))
        return Preview(request, dataset, empty_page(reason, *offers), {})
    if dataset.made_from and not is_lagged(dataset):
        reason = (
            f"{session.algorithm.title} reads the table in its own way, with none of these steps."
        )
        return Preview(request, dataset, empty_page(reason), {})
    selected = None
    if focus and focus.kind == "point":
        selected = next(iter(np.flatnonzero(dataset.table.ids == focus.key[0]).tolist()), None)
    study = StepData(dataset, data, data.account, request, selected, session.algorithm.sensitivity)
    page = STEPS[request.step].page(study)
    names = {index: study.columns[index].name for index in page.columns}
    size = f"{counted(len(data), 'row')} of {counted(len(data.names), 'feature')}"
    outcomes = _outcomes(dataset, data, data.account)
    return Preview(request, dataset, page, outcomes, f"The model trains on {size}.", names)


def _prepared(session: Session, dataset: Dataset) -> Data | None:
    """The run's own data if it is up to date. Data that the algorithm refuses is still shown."""
    algorithm, settings = session.algorithm, session.settings
    if "table" not in algorithm.reads or dataset.layout.kind in ("picture", "text"):
        return None
    if session.running and session.running.stop.job.dataset is dataset:
        return session.running.stop.job.data
    how = algorithm.scaling_for(settings, dataset), algorithm.sensitivity
    try:
        return prepare(dataset, algorithm.task(settings, dataset), *how)
    except InputError:
        return prepare(dataset, dataset.natural_task, *how)


def _outcomes(dataset: Dataset, data: Data, account: Account) -> dict[str, str]:
    codings = [encoder.coding for encoder in account.candidates]
    coded = codings.count("one-hot") + codings.count("ordinal")
    words = sum(len(e.names) for e in account.candidates if e.coding == "words")
    unused = len(dataset.offered(data.task).features) - len(dataset.roles(data.task).features)
    before, after = (sum(len(e.names) for e in es) for es in (account.candidates, account.encoders))
    more = len(account.resampled) - len(account.fitted)
    width, logs = len(dataset.table.columns), dict(dataset.preparation.logs)
    counts = (
        (dataset.preparation.lags if is_lagged(dataset) else 0, "{:,} made"),
        (account.repeats, "{:,} dropped"),
        (sum(source.index >= width for source in account.sources), "{:,} made"),
        (sum(source.key in logs for source in account.sources), "{:,} taken"),
        (len(account.given) - len(account.inliers), "{:,} dropped"),
        (account.gappy, "{:,} dropped") if account.gappy else (account.filled, "{:,} filled"),
        (sum(encoder.edges is not None for encoder in account.candidates), "{:,} binned"),
        (coded, "{:,} coded"),
        (words, "{:,} kept"),
        (unused + before - after, "{:,} left out"),
        (data.scale.method != "none", data.scale.method),
        (abs(more), "{:,} added" if more > 0 else "{:,} dropped"),
    )
    return {step: text.format(n) for step, (n, text) in zip(STEPS, counts, strict=True) if n}
