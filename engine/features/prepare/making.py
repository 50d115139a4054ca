"""The pages for derived columns, logs and bins."""

import numpy as np

from chalkstep.engine.base.arithmetic import counted, figure, num
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.base.expressions import FUNCTIONS, Substituted, spelt
from chalkstep.engine.data.encoding import Encoder, cells
from chalkstep.engine.data.fitting import fill_rule, fit_encoder
from chalkstep.engine.data.preparation import FILLS
from chalkstep.engine.data.sources import Source, made
from chalkstep.engine.features.prepare.charts import (
    Half,
    bars,
    cell_of,
    cells_that_fit,
    histogram,
    row_table,
)
from chalkstep.engine.features.prepare.study import (
    HOUSES,
    StepData,
    StepPage,
    brief,
    empty_page,
    known,
    shown,
)

LOG, LOG1P = r"x' = \ln x", r"x' = \ln(1 + x)"
WIDTH = r"\text{width} = \frac{x_{\max} - x_{\min}}{k}"
QUANTILE = r"\text{cut}_j = \text{the value with } j / k \text{ of the rows below it}"
LOG_CHOICES: dict[object, str] = {None: "leave as it is", "log": "log(x)", "log1p": "log(1 + x)"}
BIN_COUNTS = (*range(2, 11), 15, 20, 30, 50)
TRIAL_BINS = 5


def derived(study: StepData) -> StepPage:
    table, formulas = study.dataset.table, dict(study.options.derived)
    keys = {s.index: s.key for s in study.account.sources if s.key in formulas}
    if not keys:
        return _how_to_derive(study)
    index = study.choose(list(keys), list(keys))  # the newest
    source = made(table, index, keys[index], formulas[keys[index]])
    column, first, rows = source.column, table.columns[source.inputs[0]], study.account.given
    row = study.subject(rows)
    had, has = known(cells(first, rows)), known(cells(column, rows))
    before = histogram(had, first.name, "A column that the formula reads.", point=first.values[row])
    caption = f"The new column: {counted(len(has), 'value')}."
    after = histogram(has, column.name, caption, point=column.values[row])
    read = [table.columns[i] for i in source.inputs[: cells_that_fit(study.request.table) - 1]]
    inputs = Half([c.name for c in read], lambda row: [shown(c, c.values[row]) for c in read])
    empty = rows[np.isnan(cells(column, rows))]
    sentence = f"The new feature x′ is {formulas[source.key]}, worked out for each row by itself."
    lines = [_worked(study, source, row), *_undefined(study, source)]
    remove = study.options.with_rule("derived", source.key, None)
    return StepPage(
        before,
        after,
        row_table(study, row, [rows], inputs, cell_of(column), empty),
        Explanation(sentence, (), lines),
        list(keys),
        index,
        (Fix("Remove this column", remove),),
        formula=(source.key, formulas[source.key]),
    )


def _how_to_derive(study: StepData) -> StepPage:
    columns, features = study.dataset.table.columns, study.dataset.offered(study.data.task).features
    names = [spelt(columns[i].name) for i in features if columns[i].kind == "number"]
    if not names:
        reason = "No feature holds numbers, so there is nothing to make a new column of."
        return empty_page(reason, HOUSES)
    example = " / ".join(names[:2]) if len(names) > 1 else f"{names[0]}^2"
    lines = [
        f"Columns: {', '.join(names[:12])}" + (" …" if len(names) > 12 else "."),
        "Signs: + − * / ^ and brackets. A comparison with < > = gives 1 or 0.",
        f"Functions: {', '.join(FUNCTIONS)}.",
    ]
    reason = f"A new feature is worked out from other columns. Type a formula, such as {example}."
    return empty_page(reason, lines=lines)


def _worked(study: StepData, source: Source, row: int) -> Worked | str:
    assert source.formula is not None
    columns = [study.dataset.table.columns[i] for i in source.inputs]
    named = {column.name: float(column.values[row]) for column in columns}
    working, value = Substituted(source.formula, named), source.column.values[row]
    if not np.isnan(value):
        return Worked(f"x′ of {study.row_name(row)}", working, value)
    point = study.row_name(row).capitalize()
    if lacking := [name for name, cell in named.items() if np.isnan(cell)]:
        return f"{point} has a gap in {brief(lacking[0])}, so it has one here too."
    return f"{point}: {working.text()} has no value, so it becomes a gap."


def _undefined(study: StepData, source: Source) -> list[str]:
    """A line on the rows in which the formula makes a gap of numbers, if there are any."""
    whole = ~np.any([np.isnan(study.dataset.table.columns[i].values) for i in source.inputs], 0)
    if not (count := int((np.isnan(source.column.values) & whole).sum())):
        return []
    fate = FILLS[fill_rule(source, study.options)]
    return [f"It has no value in {counted(count, 'row')}. The rule for those gaps: {fate}."]


def logs(study: StepData) -> StepPage:
    """A column that is left as it is shows what its log would be."""
    table, rules, rows = study.dataset.table, dict(study.options.logs), study.account.given
    formulas = dict(study.options.derived)
    numbers = {s.index: s for s in study.account.sources if s.column.kind == "number"}
    if not numbers:
        reason = "No feature holds numbers, so there is nothing to take a log of."
        return empty_page(reason, HOUSES, formulas=[LOG])
    interest = [
        np.inf if s.key in rules else _skew(known(cells(s.column, rows))) for s in numbers.values()
    ]
    index = study.choose(list(numbers), interest)
    key = numbers[index].key
    formula = formulas.get(key, spelt(key))
    plain = made(table, index, key, formula).column
    lowest = known(plain.values).min(initial=np.inf)
    suited = "log" if lowest > 0 else "log1p"
    rule = rules.get(key, suited)
    source, row = made(table, index, key, formula, rule), study.subject(rows)
    column = source.column

    had, has = known(cells(plain, rows)), known(cells(column, rows))
    before = histogram(had, key, f"Skewness {figure(_skew(had), 2)}.", point=plain.values[row])
    caption = f"Skewness {figure(_skew(has), 2)}."
    sentence = "A log pulls a long right tail in: equal ratios become equal steps."
    offers: list[Fix] = []
    if key not in rules:
        caption = f"What the log would give. {caption}"
        sentence = f"{brief(key)} is left as it is. {sentence}"
    if lowest < 0:
        sentence += " It does not suit this column, which has negative values."
    elif key not in rules or (rule, suited) == ("log", "log1p"):
        offers.append(
            Fix(f"Use {LOG_CHOICES[suited]}", study.options.with_rule("logs", key, suited))
        )
    after = histogram(has, column.name, caption, point=column.values[row])
    lines = [_worked(study, source, row), *_undefined(study, source)]
    empty = rows[np.isnan(cells(column, rows))]
    return StepPage(
        before,
        after,
        row_table(study, row, [rows], cell_of(plain), cell_of(column), empty),
        Explanation(sentence, [LOG if rule == "log" else LOG1P], lines),
        list(numbers),
        index,
        tuple(offers),
        study.rule("logs", index, LOG_CHOICES),
        trial=key not in rules,
    )


def _skew(values: Floats) -> float:
    if not len(values) or values.min() == values.max():
        return 0.0
    centred = values - values.mean()
    centred /= np.abs(centred).max()  # so that the powers cannot overflow
    squares = centred * centred
    return float((squares * centred).mean() / squares.mean() ** 1.5)


def bins(study: StepData) -> StepPage:
    """A column that is left as it is shows what its bins would be."""
    counts, rows = dict(study.options.bins), study.account.fitted
    numbers = {s.index: s for s in study.account.sources if s.column.kind == "number"}
    if not numbers:
        reason = "No feature holds numbers, so there is nothing to cut into bins."
        return empty_page(reason, HOUSES)
    index = study.choose(list(numbers), [source.key in counts for source in numbers.values()])
    source, row = numbers[index], study.subject(rows)
    count = counts.get(source.key, TRIAL_BINS)
    change = study.options.with_rule("bins", source.key, count)
    encoder = fit_encoder(source, rows, study.options.changed(change), count, None)
    assert encoder.edges is not None
    column, cuts, binned = source.column, encoder.edges[1:-1], source.key in counts

    def bin_of(row: int) -> int:
        return int(encoder.positions(encoder.filled(column.values[[row]]))[0])

    values = encoder.filled(cells(column, rows))
    caption = f"{counted(len(cuts), 'cut')}, dashed."
    had = known(cells(column, rows))
    before = histogram(had, column.name, caption, cuts=cuts, point=column.values[row])
    sizes = np.bincount(encoder.positions(values), minlength=len(encoder.levels))
    caption = "The rows in each bin." if binned else f"What {count} bins would give."
    if len(had) < len(values):
        caption += " Filled gaps are among them."
    lit = sizes * (np.arange(len(sizes)) == bin_of(row))
    after = bars(encoder.levels, sizes, study.request.chart, caption, lit=lit)

    sentence = "A number becomes the range that it lies in, which is then coded as a category."
    if not binned:
        sentence = f"{brief(column.name)} is left as it is. In bins, a{sentence[1:]}"
    by_width = study.options.binning == "equal-width"
    cell = "a gap, filled" if np.isnan(column.values[row]) else shown(column, column.values[row])
    lines = [
        *_cut_lines(encoder, count, by_width=by_width),
        f"{study.row_name(row).capitalize()}: {cell} → {encoder.levels[bin_of(row)]}.",
        *study.source,
    ]
    half = Half(["bin"], lambda row: [encoder.levels[bin_of(row)]])
    choices: dict[object, str] = {None: "leave as it is"}
    choices |= {number: f"{number} bins" for number in sorted({*BIN_COUNTS, count})}
    return StepPage(
        before,
        after,
        row_table(study, row, [rows], cell_of(column), half),
        Explanation(sentence, [WIDTH if by_width else QUANTILE], lines),
        list(numbers),
        index,
        () if binned else (Fix(f"Use {count} bins", change),),
        study.rule("bins", index, choices),
        trial=not binned,
    )


def _cut_lines(encoder: Encoder, count: int, *, by_width: bool) -> list[Worked | str]:
    assert encoder.edges is not None
    low, *cuts, high = encoder.edges.tolist()
    if not cuts:
        return ["Every row has the same value, so there is one bin."]
    lines: list[Worked | str] = []
    if by_width:
        lines.append(Worked("width", (num(high, "max") - num(low, "min")) / count, cuts[0] - low))
    listed = ", ".join(map(figure, cuts[:6])) + (" …" if len(cuts) > 6 else ".")
    lines.append(f"Cuts at {listed} A value on a cut goes up.")
    if len(cuts) + 1 < count:
        lines.append(f"Equal values stay together, which leaves {len(cuts) + 1} bins of {count}.")
    return lines
