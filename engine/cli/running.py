"""`chalkstep run`: set an experiment up, take its steps and report on it."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from chalkstep.engine.algorithms import MODULES, algorithm_named
from chalkstep.engine.api.values import destination, shares
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.settings import Settings
from chalkstep.engine.cli.arguments import add_table_arguments, argument, whole_number
from chalkstep.engine.cli.assignments import assignment, changes_in
from chalkstep.engine.cli.output import Report, progress
from chalkstep.engine.data.preparation import Preparation
from chalkstep.engine.saving import SUFFIX

if TYPE_CHECKING:
    from chalkstep.engine.api.setting_up import Watch
    from chalkstep.engine.saving.open_model import OpenModel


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
    either(
        "--split",
        type=argument(shares),
        metavar="70/15/15",
        help="shares to train, validate and test",
    )
    either("--folds", type=whole_number, metavar="K", help="also cross-validate, in K folds")
    add(
        "--patience",
        type=whole_number,
        metavar="N",
        help="stop N or more steps after the best on validation",
    )
    add("--predict", metavar="TABLE", help="predict for rows with the same feature columns")
    add("--explain", action="store_true", help="print each step's arithmetic")
    add(
        "--save",
        type=argument(destination),
        metavar="FILE.chalk",
        help="save the experiment afterwards",
    )


def perform(options: Namespace) -> Report:
    from chalkstep.engine.api.explaining import explained, explanation_lines
    from chalkstep.engine.api.training import Training
    from chalkstep.engine.cli.outcome import outcome

    watch = partial(progress, shown=not options.json)
    training = Training(_model(options, watch), watch)
    if options.save:
        training.model.check_destination(options.save)  # before any long training
    rows = None if options.predict is None else training.new_rows(Path(options.predict))
    explanations: list[Report] = []

    def explain(goal: float) -> None:
        accounts = explained(training.session, training.timeline, goal)
        if options.json:
            explanations.extend(accounts)
            return
        for line in explanation_lines(accounts, training.session):
            print(line)

    walk = explain if options.explain else None
    named = "patience" in dict(options.set)
    stopping = bool(options.patience or (named and training.timeline.patience))
    training.train(options.steps, options.folds, stopping, walk)
    if options.save:
        training.uncover()  # the report will
        training.save(options.save)
    report = outcome(training, rows)
    if options.explain and options.json:
        report["explanations"] = explanations
    return report | {"best_step": training.timeline.best}


def lines(report: Report) -> Iterator[str]:
    from chalkstep.engine.cli.outcome import outcome_lines

    return outcome_lines(report)


def _model(options: Namespace, watch: "Watch") -> "OpenModel":
    from chalkstep.engine.api.setting_up import Choices, begun, reopened, revise

    def choices(kind: type[Settings]) -> Choices:
        # The Prepare tab's scaling belongs to the algorithm.
        scaling = [each for each in options.prepare if each[0] == "scaling"]
        prepare = [each for each in options.prepare if each not in scaling]
        settings = changes_in([*scaling, *options.set], kind)
        if options.patience is not None and kind.key_for("patience"):
            settings = {"patience": options.patience, "keep": "best"} | settings
        return Choices(settings, changes_in(prepare, Preparation), options.kind, options.seed)

    own = {key: getattr(options, key) for key in ("data", "features", "target", "split")}
    if not options.algorithm.lower().endswith(SUFFIX):
        if options.model:
            raise InputError("--model chooses among the models of a saved file, such as a.chalk.")
        algorithm = algorithm_named(options.algorithm)
        return begun(algorithm, choices(algorithm.settings), watch, read=options.read, **own)
    if options.read or any(given is not None for given in own.values()):
        raise InputError("A saved experiment has its own data, features, target and split.")
    model = reopened(Path(options.algorithm), options.model, watch)
    revise(model.session, choices(model.session.algorithm.settings))
    return model
