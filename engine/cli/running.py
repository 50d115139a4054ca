"""`chalkstep run`: set an experiment up, take its steps and report on it."""

import math
import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from chalkstep.engine.algorithms import MODULES, algorithm_named
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.settings import Settings
from chalkstep.engine.cli.assignments import assignment, changes_in
from chalkstep.engine.cli.explaining import explained, explanation_lines
from chalkstep.engine.cli.outcome import outcome, outcome_lines
from chalkstep.engine.cli.output import Report, progress
from chalkstep.engine.cli.tables import add_table_arguments, fixes_as_options, read_options
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.chosen_roles import find_columns, with_roles
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.preparation import RULES, Preparation
from chalkstep.engine.data.table import find_column
from chalkstep.engine.features.evaluate.folds import cross_validate
from chalkstep.engine.saving import SUFFIX
from chalkstep.engine.scoring.metrics import Metrics
from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.running import run_to_step

if TYPE_CHECKING:
    from chalkstep.engine.data.new_rows import NewRows
    from chalkstep.engine.saving.open_model import OpenModel

MOST_COUNT = 2**32 - 1
AT_THE_BEST = "Early stopping kept the step with the lowest validation loss."


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("algorithm", metavar="ALGORITHM|FILE.chalk", help=f"{', '.join(MODULES)}, or a saved run")
    add(
        "--model", metavar="ALGORITHM", help="of a saved file: that algorithm's model, or a new one"
    )
    add("--data", metavar="TABLE|NAME", help="a file or a data set; by default, an example")
    add("--features", metavar="A,B", help="columns to learn from, by name or position from 1")
    add("--target", metavar="C", help="the column to predict")
    add(
        "--set",
        action="append",
        default=[],
        type=assignment,
        metavar="KEY=VALUE",
        help="change a setting; repeatable. VALUE is JSON, a bare word or a list such as 4,2",
    )
    add(
        "--prepare",
        action="append",
        default=[],
        type=assignment,
        metavar="KEY=VALUE",
        help=f"a choice of the Prepare tab; repeatable. Keys: {', '.join(Preparation.declared())}",
    )
    add_table_arguments(parser)
    add("--steps", type=whole_number, metavar="N", help="take N more steps, not run to the end")
    add("--seed", type=whole_number, metavar="S", help="for the algorithm's random choices")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--split", type=_split, metavar="70/15/15", help="shares to train, validate and test")
    either("--folds", type=whole_number, metavar="K", help="also cross-validate, in K folds")
    add(
        "--patience",
        type=whole_number,
        metavar="N",
        help="stop N steps after the best on validation",
    )
    add("--predict", metavar="TABLE", help="predict for rows with the same feature columns")
    add("--explain", action="store_true", help="print each step's arithmetic")
    add("--save", type=_destination, metavar="FILE.chalk", help="save the experiment afterwards")


def perform(options: Namespace) -> Report:
    from chalkstep.engine.saving.open_model import OpenModel

    saved = options.algorithm.lower().endswith(SUFFIX)
    model = _reopen(options) if saved else OpenModel.begun(_set_up(options))
    session = model.session
    timeline = session.running
    if timeline is None:
        raise InputError(str(session.problem))
    rows = None if options.predict is None else _new_rows(options.predict, session)

    algorithm, steps = session.algorithm, options.steps
    if steps is None:
        steps = math.inf if algorithm.constructive else algorithm.horizon
    goal = timeline.stop.state.step + steps
    extras: Report = {"models": model.models}
    folds = None if options.folds is None else _folds(options, session, goal)
    if options.patience and timeline.best is None:
        raise InputError("--patience needs a model that trains, and validation rows from --split.")
    session.stop_early(options.patience or 0)
    if not options.explain:
        with progress("Running", not options.json) as told:
            run_to_step(timeline, goal, told)
    elif options.json:
        extras["explanations"] = list(explained(session, timeline, goal))
    else:
        for line in explanation_lines(explained(session, timeline, goal), session):
            print(line)
    extras["best_step"] = best = timeline.best
    if options.patience and best is not None:
        timeline.seek(best)
        extras |= {"status": "finished", "message": AT_THE_BEST}
    if options.save:
        with progress("Saving", not options.json) as told:
            model.save(options.save, told)
    report = outcome(session, rows, to_the_end=options.steps is None) | extras
    report["notes"] = [*model.notes, *report["notes"]]
    if folds:
        report["metrics"]["folds"] = folds
    return report


def lines(report: Report) -> Iterator[str]:
    return outcome_lines(report)


def _set_up(options: Namespace) -> Session:
    """The experiment at its start."""
    from chalkstep.engine.contract.target_guess import aimed

    if options.model:
        raise InputError("--model chooses among the models of a saved file, such as a.chalk.")
    algorithm = algorithm_named(options.algorithm)
    changes = _changes(options, algorithm.settings)
    settings = algorithm.settings.checked(changes)
    with progress("Reading", not options.json) as report, fixes_as_options():
        source = algorithm.example if options.data is None else options.data
        prose = "text" in algorithm.reads
        dataset = load_data(source, progress=report, prose=prose, options=read_options(options))
    if not len(dataset.table):
        raise InputError(f"“{dataset.name}” has no rows.")
    if options.target is None:
        taken = (
            find_columns(dataset.table, options.features, "--features") if options.features else ()
        )
        dataset = aimed(algorithm, settings, dataset, taken)
    supervised = algorithm.task(settings, dataset) != "clustering"
    dataset = with_roles(dataset, options.features, options.target, supervised)
    dataset = replace(dataset, preparation=Preparation())  # a bundled set may bring a split

    if options.split:
        if not supervised:
            raise InputError(f"{algorithm.title} predicts no target, so there is nothing to score.")
        dealing = {"split": options.split, "split_seed": options.seed or 0}
        dataset = replace(dataset, preparation=dataset.preparation.changed(dealing))
    dataset = _prepared(dataset, options)

    task = algorithm.task(settings, dataset)
    chosen = options.features is not None or options.target is not None
    if chosen and dataset.roles(task).targets != dataset.targets:
        needs = "numbers" if task == "regression" else "one column of classes"
        raise InputError(f"{algorithm.title} needs {needs} to predict. Choose with --target.")
    return Session(algorithm.name, dataset, changes, options.seed or 0)


def _changes(options: Namespace, kind: type[Settings]) -> dict[str, Any]:
    """The Prepare tab's scaling belongs to the algorithm."""
    scaling = [each for each in options.prepare if each[0] == "scaling"]
    return changes_in([*scaling, *options.set], kind)


def _prepared(dataset: Dataset, options: Namespace) -> Dataset:
    changes = changes_in([each for each in options.prepare if each[0] != "scaling"], Preparation)
    preparation = dataset.preparation.changed(changes)
    # A slip in a column's name must not pass for a rule that has no effect.
    names = [*dataset.table.names, *dict(preparation.derived)]
    for key in changes.keys() & (set(RULES) - {"derived"}):
        rules = getattr(preparation, key)
        changes[key] = [(names[find_column(names, name)], rule) for name, rule in rules]
    if "unused" in changes:
        changes["unused"] = [names[find_column(names, name)] for name in preparation.unused]
    preparation = preparation.changed(changes)
    same = preparation == dataset.preparation
    return dataset if same else replace(dataset, preparation=preparation)


def _reopen(options: Namespace) -> "OpenModel":
    """A saved experiment at its position, with any changes made as they would be in the window."""
    from chalkstep.engine.data.cell_editing import set_kind
    from chalkstep.engine.saving.open_model import OpenModel

    own = options.data, options.features, options.target, options.split
    if any(given is not None for given in own) or options.read:
        raise InputError("A saved experiment has its own data, features, target and split.")
    with progress("Opening", not options.json) as report:
        model = OpenModel.reopened(Path(options.algorithm), options.model, report)
    session = model.session
    if options.seed not in (None, session.seed):
        session.reset(options.seed)
    session.change(_changes(options, session.algorithm.settings))
    dataset = session.dataset
    for key, kind in options.kind:
        if dataset.table.columns[index := dataset.table.find(key)].form != kind:
            dataset = set_kind(dataset, index, kind)
    session.follow(_prepared(dataset, options))
    return model


def _folds(options: Namespace, session: Session, steps: float) -> list[Metrics]:
    """The metrics of each fold, for a model that was trained on the others."""
    dealing = {"folds": options.folds, "split_seed": session.seed}
    if any(session.dataset.preparation.split[1:]):  # a saved run's test rows stay as they are
        del dealing["split_seed"]
    dataset = replace(session.dataset, preparation=session.dataset.preparation.changed(dealing))
    with progress("Cross-validating", not options.json) as report:
        experiment = session.algorithm, dataset, session.settings, session.seed
        return [fold.validation.metrics for fold in cross_validate(*experiment, steps, report)]


def _new_rows(path: str, session: Session) -> "NewRows":
    """The rows to predict for, checked before any training is spent."""
    from chalkstep.engine.data.new_rows import new_rows
    from chalkstep.engine.features.predict.for_file import check_predicts

    moment = session.moment()
    check_predicts(session.algorithm, moment.state, moment.job)
    return new_rows(Path(path), moment.job.dataset, moment.job.data)


def whole_number(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 10 and int(text) <= MOST_COUNT):
        raise ArgumentTypeError(f"“{text}” is not a whole number from 0 to {MOST_COUNT:,}")
    return int(text)


def _split(text: str) -> tuple[int, ...]:
    """Two percentages leave out validation."""
    shares = [int(word) if word.isdecimal() and len(word) < 4 else -1 for word in text.split("/")]
    if len(shares) not in (2, 3) or min(shares) < 0 or sum(shares) != 100 or not shares[0]:
        raise ArgumentTypeError(
            f"“{text}” is not like 70/15/15 or 80/20: percentages that add up to 100, "
            "with some rows for training"
        )
    return tuple(shares) if len(shares) == 3 else (shares[0], 0, shares[1])


def _destination(text: str) -> Path:
    """Checked before any training is spent. The suffix keeps a slip from overwriting a table."""
    path = Path(text)
    if path.suffix.lower() != SUFFIX:
        raise ArgumentTypeError(f"“{text}” does not end in {SUFFIX}")
    if not os.access(path.parent, os.W_OK):
        raise ArgumentTypeError(f"the folder of “{text}” is missing or read-only")
    return path
