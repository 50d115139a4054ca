"""The pages for duplicates, for outliers and for gaps."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.base.arithmetic import counted, digits_within, figure, num, total
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.data.duplicates import originals
from chalkstep.engine.data.encoding import GAP, Encoder
from chalkstep.engine.data.fitting import fill_rule
from chalkstep.engine.data.outliers import Fence
from chalkstep.engine.data.pipeline import compared, fit_fences, measured, outlying, usable_rows
from chalkstep.engine.data.preparation import FILLS
from chalkstep.engine.data.rules import Fill
from chalkstep.engine.data.table import Column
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

Z_SCORE = r"z = \frac{x - \mu}{\sigma}"
FENCES = r"Q_1 - k \cdot \mathrm{IQR} \le x \le Q_3 + k \cdot \mathrm{IQR}"
MEAN = r"\bar{x} = \frac{1}{n} \sum_i x_i"
MEDIAN = r"\mathrm{median} = \text{the middle value, in order of size}"
MODE = r"\mathrm{mode} = \text{the value with the highest count}"


def duplicates(study: StepData) -> StepPage:
    dataset, task, view = study.dataset, study.data.task, study.request.chart
    read, rows = compared(dataset, task, study.account.sources), usable_rows(dataset, task)
    firsts, dropping = originals(read, rows), study.options.duplicates == "drop"
    copies = rows[firsts != rows]
    if not len(copies):
        reason = "No row repeats another in its features and target, so there is nothing to drop."
        return empty_page(reason)
    first_of, row = np.arange(len(dataset.table)), study.subject(copies)
    first_of[rows] = firsts

    def outcome(row: int) -> list[str]:
        if first_of[row] == row:
            return ["kept"]
        return ["dropped" if dropping else f"repeats {dataset.table.ids[first_of[row]]}"]

    names, counts = ["first of their kind", "repeats"], np.array([len(rows), len(copies)])
    counts[0] -= len(copies)
    left, longest = counts * [1, not dropping], float(counts.max())
    before = bars(names, counts, view, f"{counted(len(rows), 'row')}.", lit=counts * [0, 1])
    caption = f"{counted(int(left.sum()), 'row')} left."
    after = bars(names, left, view, caption, lit=left * [0, 1], longest=longest)
    some = read[: cells_that_fit(study.request.table)]
    had = Half([c.name for c in some], lambda row: [shown(c, c.values[row]) for c in some])
    pairs = np.column_stack([first_of[copies], copies]).ravel()
    table = row_table(study, row, [pairs], had, Half(["after"], outcome), [first_of[row]])
    sentence = (
        f"{counted(len(copies), 'row')} with the features and target of an earlier one. "
        "A split can part such twins, and the model is then tested on a row that it has learnt."
    )
    verdict = "is the first" if first_of[row] == row else f"repeats {study.row_name(first_of[row])}"
    lines: list[Worked | str] = [f"{study.row_name(row).capitalize()} {verdict}."]
    if dropping:
        lines.append(Worked("rows left", num(len(rows)) - num(len(copies), "repeats"), counts[0]))
    offers = () if dropping else (Fix("Drop them", {"duplicates": "drop"}),)
    return StepPage(before, after, table, Explanation(sentence, (), lines), offers=offers)


def outliers(study: StepData) -> StepPage:
    """While outliers are kept, it shows those that the IQR rule would find."""
    dataset, rows, fences = study.dataset, study.account.given, study.account.fences
    keeping, by_z = study.options.outliers == "keep", study.options.outliers.startswith("z-score")
    numbers = measured(dataset, study.data.task, study.account.sources)
    if keeping:
        fences = fit_fences(numbers, rows, study.options.changed({"outliers": "iqr"}))
    if not fences:
        reason = "No column has numbers with a spread, so there are no outliers to look for."
        return empty_page(reason, HOUSES, formulas=[Z_SCORE, FENCES])

    indices = [fence.column for fence in fences]
    found = [int(f.beyond(study.columns[f.column].values[rows]).sum()) for f in fences]
    index = study.choose(indices, found)
    fence, column = fences[indices.index(index)], study.columns[index]
    outside = outlying(numbers, rows, fences)
    beyond = rows[fence.beyond(column.values[rows])]
    present = rows[~np.isnan(column.values[rows])]
    row = study.subject(beyond, present)
    gone = set() if keeping else set(rows[outside].tolist())

    rule = "standard deviations from its mean" if by_z else "IQRs outside the quartiles"
    many = counted(int(outside.sum()), "row")
    if not outside.any():
        sentence = "Every value lies within its fences, so this step has nothing to do."
    elif keeping:
        sentence = f"All rows are kept. The IQR rule would drop {many} with a value far out."
    else:
        sentence = f"A row is dropped if any number in it lies over {figure(fence.reach)} {rule}: "
        sentence += f"{many} in all."
    lines = [*_fence_lines(fence, by_z=by_z), _verdict(study, fence, row, by_z=by_z), *study.source]

    def outcome(row: int) -> list[str]:
        value = column.values[row]
        if row in gone:
            return ["dropped" if fence.beyond(value) else "dropped (other column)"]
        return [shown(column, value) + (" (far out)" if fence.beyond(value) else "")]

    values, left = column.values[present], known(column.values[study.account.inliers])
    before = histogram(
        values,
        column.name,
        f"{len(beyond):,} of {counted(len(present), 'value')} beyond the dashed fences.",
        lit=fence.beyond(values),
        ink="warning",
        rules={figure(limit, _digits(fence)): limit for limit in (fence.low, fence.high)},
        point=column.values[row],
    )
    point = np.nan if row in gone else column.values[row]
    after = histogram(left, column.name, f"{counted(len(left), 'value')} left.", point=point)
    table = row_table(study, row, [rows], cell_of(column), Half(["after"], outcome), beyond)
    offers = (
        ((Fix("Drop them", {"outliers": "iqr"}),) if keeping else ())
        if outside.any()
        else (HOUSES,)
    )
    explanation = Explanation(sentence, [Z_SCORE if by_z else FENCES], lines)
    return StepPage(before, after, table, explanation, indices, index, offers)


def _digits(fence: Fence) -> int:
    return digits_within(fence.upper, fence.spread)


def _fence_lines(fence: Fence, *, by_z: bool) -> list[Worked | str]:
    reach, digits = num(fence.reach) * fence.spread, _digits(fence)
    lines: list[Worked | str] = [
        Worked("lower fence", num(fence.lower) - reach, fence.low, digits=digits),
        Worked("upper fence", num(fence.upper) + reach, fence.high, digits=digits),
    ]
    if by_z:
        mean = figure(fence.lower, digits)
        return [f"Mean μ = {mean}, deviation σ = {figure(fence.spread)}.", *lines]
    return [Worked("IQR", num(fence.upper, "Q₃") - num(fence.lower, "Q₁"), fence.spread), *lines]


def _verdict(study: StepData, fence: Fence, row: int, *, by_z: bool) -> Worked | str:
    value, point = study.columns[fence.column].values[row], study.row_name(row)
    if np.isnan(value):
        return f"{point.capitalize()} has a gap here, which is never an outlier."
    verdict = "an outlier" if fence.beyond(value) else "within the fences"
    if row not in study.account.given:
        verdict += "; only training rows are dropped"
    if not by_z:
        return f"{point.capitalize()} has {figure(value, _digits(fence))}: {verdict}."
    z = (num(value) - fence.lower) / fence.spread
    return Worked(f"z of {point}", z, (value - fence.lower) / fence.spread, verdict)


def gaps(study: StepData) -> StepPage:
    account, view, options = study.account, study.request.chart, study.options
    gappy = {
        encoder.column: encoder
        for encoder in account.candidates
        if encoder.coding != "words" and study.columns[encoder.column].has_gaps
    }
    if not gappy:
        reason = "No number or category is missing, so there is nothing to fill in."
        if account.no_target:
            reason += f" {counted(account.no_target, 'row')} without a target cannot be used."
        page = empty_page(reason, HOUSES, formulas=[MEAN])
        return replace(page, idle=("missing_labels",))

    if account.gaps and not account.filled and not account.gappy:
        reason = "This model takes each column alone, so it skips a gap and nothing is filled in."
        page = empty_page(reason)
        return replace(page, idle=("missing_labels",))

    index = study.choose(list(gappy), [np.isnan(study.columns[i].values).sum() for i in gappy])
    encoder, column, rows = gappy[index], study.columns[index], account.inliers
    rule, numeric = fill_rule(study.sources[index], options), column.kind == "number"
    if rule == "level" and encoder.levels[-1:] != (GAP,):  # no training row has a gap
        rule = "mode"
    empty = rows[np.isnan(column.values[rows])]
    row, values = study.subject(empty, rows), known(column.values[rows])
    kept = column.values[account.fitted]

    told = f"{counted(len(values), 'value')} and {counted(len(empty), 'gap')}."
    done = f"{counted(len(kept), 'value')} left." if rule == "drop" else "Filled gaps are coloured."
    if numeric:
        before = histogram(values, column.name, told, point=column.values[row])
        digits = digits_within(encoder.fill, float(values.std()) if len(values) else 0)
        mark = "0" if rule == "zero" else f"{rule} {figure(encoder.fill, digits)}"
        rules = {} if rule == "drop" else {mark: encoder.fill}
        after = histogram(encoder.filled(kept), column.name, done, lit=np.isnan(kept), rules=rules)
    else:
        counts, ends = (level_counts(encoder, each) for each in (values, encoder.filled(kept)))
        lit = ends - level_counts(encoder, known(kept))
        had, has = (np.argsort(-each, kind="stable") for each in (counts, ends))
        had, names = had[had < len(column.levels)], encoder.levels
        before = bars([names[i] for i in had], counts[had], view, told, longest=float(ends.max()))
        after = bars([names[i] for i in has], ends[has], view, done, lit=lit[has])

    dropping = [s.column for s in account.sources if fill_rule(s, options) == "drop"]

    def outcome(row: int) -> list[str]:
        if any(np.isnan(each.values[row]) for each in dropping):
            return ["dropped"]
        value = encoder.filled(column.values[[row]])[0]
        return [shown(column, value) if numeric else encoder.levels[int(value)]]

    if rule == "drop":
        sentence = (
            f"A row with a gap in {brief(column.name)} is dropped. "
            "Nothing is made up, but data is lost."
        )
        lost = num(len(rows) - len(kept), "with gaps")
        explanation = Explanation(
            sentence, (), [Worked("rows left", num(len(rows)) - lost, len(kept))]
        )
    else:
        explanation = _filling(column, rule, known(kept), encoder.fill)
    cell = "a gap" if np.isnan(column.values[row]) else shown(column, column.values[row])
    example = f"{study.row_name(row).capitalize()}: {cell} → {outcome(row)[0]}."
    explanation = replace(explanation, lines=[*explanation.lines, example, *study.source])
    table = row_table(study, row, [rows], cell_of(column), Half(["after"], outcome), empty)
    suited = ("mean", "median", "mode", "zero", "drop") if numeric else ("level", "mode", "drop")
    choices: dict[object, str] = {None: "as the others"}
    choices |= {each: FILLS[each] for each in suited}
    labels = any(study.columns[i].kind == "category" for i in gappy)
    return StepPage(
        before,
        after,
        table,
        explanation,
        list(gappy),
        index,
        rule=study.rule("fills", index, choices),
        idle=() if labels else ("missing_labels",),
    )


def _filling(column: Column, rule: Fill, values: Floats, fill: float) -> Explanation:
    name = brief(column.name)
    if rule == "zero":
        return Explanation(f"Each gap in {name} becomes 0, which suits a blank that means none.")
    if not len(values):
        return Explanation(f"No training row has a value in {name}, so all get the same.")
    if rule == "level":
        return Explanation(
            f"A gap in {name} becomes a category of its own, {GAP}. Nothing is made up, and the "
            "model can learn what an empty cell means."
        )
    digits = digits_within(fill, float(values.std()))
    if rule == "mean":
        sentence = f"Each gap in {name} gets the mean of the values that are there."
        mean = total(values, lambda i: num(values[i])) / len(values)
        return Explanation(sentence, [MEAN], [Worked("mean", mean, fill, digits=digits)])
    if rule == "median":
        sentence = f"Each gap in {name} gets the median, which a few far values cannot drag away."
        half, ranked = len(values) // 2, np.sort(values)
        middle: Worked | str = (
            f"The median is value {half + 1:,} of {len(values):,}: {figure(fill, digits)}."
        )
        if len(values) % 2 == 0:
            low, high = (num(ranked[i], f"value {i + 1:,}") for i in (half - 1, half))
            middle = Worked("median", (low + high) / 2, fill, digits=digits)
        return Explanation(sentence, [MEDIAN], [middle])
    sentence = f"Each gap in {name} gets the mode: the commonest value there."
    times = counted(int((values == fill).sum()), "time")
    mode = f"The mode is {brief(shown(column, fill))}: {times} in {len(values):,}."
    return Explanation(sentence, [MODE], [mode])


def level_counts(encoder: Encoder, values: Floats) -> Ints:
    """How many of these values, which have no gaps, are of each of the encoder's levels."""
    return np.bincount(encoder.positions(values), minlength=len(encoder.levels))
