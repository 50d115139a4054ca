"""The columns that the steps work on: the table's features, their logs, and derived columns."""

from dataclasses import dataclass
from difflib import get_close_matches
from unicodedata import normalize

from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.base.expressions import Expression, parse, spelt
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.table import Column, Table

LOGS = {"log": "log({})", "log1p": "log(1 + {})"}


@dataclass(frozen=True, eq=False)
class Source:
    """One column to learn from, with its cells in every row of the table."""

    index: int  # in the table; derived columns follow its last
    key: str  # what the preparation's rules call it
    column: Column  # named log(key) if it is a log
    inputs: tuple[int, ...]  # the table's columns that it is made of
    formula: Expression | None = None


def sources_of(dataset: Dataset, task: Task) -> tuple[Source, ...]:
    """Raises InputError, with a fix, for a rule that does not suit the table."""
    table, options = dataset.table, dataset.preparation
    _check_rules(dataset, task)
    logs, found = dict(options.logs), []
    for index in dataset.roles(task).features:
        column = table.columns[index]
        if column.name in logs:
            found.append(made(table, index, column.name, spelt(column.name), logs[column.name]))
        else:
            found.append(Source(index, column.name, column, (index,)))
    for index, (name, formula) in enumerate(options.derived, len(table.columns)):
        if name not in options.unused:
            found.append(made(table, index, name, formula, logs.get(name)))
    return tuple(found)


def made(table: Table, index: int, key: str, text: str, log: str | None = None) -> Source:
    """The column that a formula gives, or its log."""
    wrapper = LOGS[log] if log else "{}"
    formula = parse(text)
    if log:  # a comparison binds more loosely than the + of log(1 + x)
        formula = formula.within(wrapper if len(formula.steps) == 1 else wrapper.format("({})"))
    inputs = tuple(map(table.names.index, formula.names))
    values = formula.values({table.names[i]: table.columns[i].values for i in inputs})
    return Source(index, key, Column(wrapper.format(key), "number", values), inputs, formula)


def respelt(formula: str, table: Table) -> str:
    """With its names as the table writes them, so that age and x1 will do for Age and x₁."""
    names = {_plain(name): name for name in table.names}
    for used in parse(formula).names:
        if used not in table.names and _plain(used) in names:
            formula = parse(formula).renamed(used, names[_plain(used)])
    return formula


def check_formula(dataset: Dataset, task: Task, name: str, formula: str) -> None:
    """Raises InputError unless this derived column can be made from the table."""
    table, targets = dataset.table, dataset.roles(task).targets
    names = parse(formula).names
    if not names:
        raise InputError("A formula must use at least one column.")
    if name in table.names:
        raise InputError(f"There is already a column called “{name}”.")
    for used in names:
        if used not in table.names:
            if used in dict(dataset.preparation.derived):
                raise InputError(f"“{used}” is a new column itself. Write out its formula instead.")
            raise InputError(_no_such(used, table.names))
        index = table.names.index(used)
        if index in targets:
            raise InputError(f"“{used}” is the target: a feature made of it gives the answer away.")
        if table.columns[index].kind != "number":
            raise InputError(f"“{used}” does not hold numbers, so a formula cannot use it.")


def _check_rules(dataset: Dataset, task: Task) -> None:
    options = dataset.preparation
    for name, formula in options.derived:
        try:
            check_formula(dataset, task, name, formula)
        except InputError as error:
            others = options.with_rule("derived", name, None)
            remove = Fix("Remove the new column", preparation=others)
            raise InputError(f"“{name}” cannot be made. {error}", remove) from None
    for key in ("logs", "bins", "fills"):
        for name, rule in getattr(options, key):
            if objection := _objection(dataset, task, name, rule):
                remove = Fix("Remove the rule", preparation=options.with_rule(key, name, None))
                raise InputError(objection, remove)


def _objection(dataset: Dataset, task: Task, name: str, rule: object) -> str | None:
    table, derived = dataset.table, dict(dataset.preparation.derived)
    numeric = True
    if name not in derived:
        if name not in table.names:
            return _no_such(name, (*table.names, *derived))
        index = table.names.index(name)
        if index in dataset.roles(task).targets:
            return f"“{name}” is the target. Logs, bins and rules for gaps are for features."
        numeric = table.columns[index].kind == "number"
    if numeric and rule == "level":
        return f"“{name}” holds numbers, so a gap in it cannot be a level."
    if not numeric and rule not in ("level", "mode", "drop"):
        wanted = "bins" if isinstance(rule, int) else rule
        return f"“{name}” does not hold numbers, so it has no {wanted}."
    return None


def _no_such(name: str, names: tuple[str, ...]) -> str:
    plain = {_plain(each): each for each in names}
    near = get_close_matches(_plain(name), plain, 1)
    hint = f" Did you mean {spelt(plain[near[0]])}?" if near else ""
    return f"There is no column “{name[:40]}”.{hint}"


def _plain(name: str) -> str:
    return normalize("NFKC", name).casefold()
