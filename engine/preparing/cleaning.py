"""The pages for outliers and for gaps."""

from dataclasses import replace

import numpy as np

from engine.arithmetic import counted, figure, num, total
from engine.arrays import Floats
from engine.data.outliers import Fence
from engine.data.pipeline import fit_fences, outlying
from engine.data.table import Column
from engine.errors import Fix
from engine.explanation import Explanation, Worked
from engine.preparing.charts import Half, bars, histogram, row_table
from engine.preparing.study import HOUSES, Page, Study, brief, empty_page, shown

Z_SCORE = r"z = \frac{x - \mu}{\sigma}"
FENCES = r"Q_1 - k \cdot \mathrm{IQR} \le x \le Q_3 + k \cdot \mathrm{IQR}"
MEAN = r"\bar{x} = \frac{1}{n} \sum_i x_i"
MODE = r"\mathrm{mode} = \text{the value with the highest count}"


def outliers(study: Study) -> Page:
    """While outliers are kept, it shows those that the IQR rule would find."""
    dataset, rows, fences = study.dataset, study.account.given, study.account.fences
    keeping, by_z = study.options.outliers == "keep", study.options.outliers == "z-score"
    if keeping:
        trial = replace(dataset, preparation=study.options.changed({"outliers": "iqr"}))
        fences = fit_fences(trial, study.data.task, rows)
    if not fences:
        reason = "No column has numbers with a spread, so there are no outliers to look for."
        return empty_page(study.request, reason, HOUSES, formulas=[Z_SCORE, FENCES])

    indices = [fence.column for fence in fences]
    found = [int(f.beyond(study.columns[f.column].values[rows]).sum()) for f in fences]
    index = study.choose(indices, found)
    fence, column = fences[indices.index(index)], study.columns[index]
    outside = outlying(dataset.table, rows, fences)
    beyond = rows[fence.beyond(column.values[rows])]
    known = rows[~np.isnan(column.values[rows])]
    row = study.subject(beyond, known)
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

    values, left = column.values[known], _known(column.values[study.account.inliers])
    before = histogram(
        values,
        column.name,
        f"{len(beyond):,} of {counted(len(known), 'value')} beyond the dashed fences.",
        lit=fence.beyond(values),
        ink="warning",
        rules={figure(limit): limit for limit in (fence.low, fence.high)},
        point=column.values[row],
    )
    point = np.nan if row in gone else column.values[row]
    after = histogram(left, column.name, f"{counted(len(left), 'value')} left.", point=point)
    table = row_table(study, row, [rows], cell_of(column), Half(["after"], outcome), beyond)
    offers = (Fix("Drop them", {"outliers": "iqr"}),) * keeping if outside.any() else (HOUSES,)
    explanation = Explanation(sentence, [Z_SCORE if by_z else FENCES], lines)
    return Page(before, after, table, explanation, indices, index, offers)


def _fence_lines(fence: Fence, *, by_z: bool) -> list[Worked | str]:
    reach = num(fence.reach) * fence.spread
    lines: list[Worked | str] = [
        Worked("lower fence", num(fence.lower) - reach, fence.low),
        Worked("upper fence", num(fence.upper) + reach, fence.high),
    ]
    if by_z:
        return [f"Mean μ = {figure(fence.lower)}, deviation σ = {figure(fence.spread)}.", *lines]
    return [Worked("IQR", num(fence.upper, "Q₃") - num(fence.lower, "Q₁"), fence.spread), *lines]


def _verdict(study: Study, fence: Fence, row: int, *, by_z: bool) -> Worked | str:
    value, point = study.columns[fence.column].values[row], study.point(row)
    if np.isnan(value):
        return f"{point.capitalize()} has a gap here, which is never an outlier."
    verdict = "an outlier" if fence.beyond(value) else "within the fences"
    if row not in study.account.given:
        verdict += "; only training rows are dropped"
    if not by_z:
        return f"{point.capitalize()} has {figure(value)}: {verdict}."
    z = (num(value) - fence.lower) / fence.spread
    return Worked(f"z of {point}", z, (value - fence.lower) / fence.spread, verdict)


def gaps(study: Study) -> Page:
    account, view = study.account, study.request.chart
    rows, dropping = account.inliers, study.options.missing == "drop"
    gappy = [
        encoder
        for encoder in account.candidates
        if encoder.coding != "words" and np.isnan(study.columns[encoder.column].values).any()
    ]
    if not gappy:
        reason = "No number or category is missing, so there is nothing to fill in."
        if account.no_target:
            reason += f" {counted(account.no_target, 'row')} without a target cannot be used."
        return empty_page(study.request, reason, HOUSES, formulas=[MEAN])

    indices = [encoder.column for encoder in gappy]
    index = study.choose(indices, [np.isnan(study.columns[i].values).sum() for i in indices])
    encoder, column = gappy[indices.index(index)], study.columns[index]
    empty = rows[np.isnan(column.values[rows])]
    row, known = study.subject(empty, rows), _known(column.values[rows])
    kept, fill = column.values[account.fitted], encoder.fill
    by_mean = column.kind == "number" and study.options.missing == "mean"

    told = f"{counted(len(known), 'value')} and {counted(len(empty), 'gap')}."
    done = f"{counted(len(kept), 'value')} left." if dropping else "The filled gaps stand out."
    if column.kind == "number":
        before = histogram(known, column.name, told, point=column.values[row])
        filled, lit = encoder.filled(kept), np.isnan(kept)
        rules = {} if dropping else {f"{'mean' if by_mean else 'mode'} {figure(fill)}": fill}
        after = histogram(filled, column.name, done, lit=lit, rules=rules)
    else:
        counts, ends = (level_counts(column, values) for values in (known, encoder.filled(kept)))
        order = np.argsort(-counts, kind="stable")
        names, longest = [column.levels[level] for level in order], float(ends.max())
        before = bars(names, counts[order], view, told, longest=longest)
        after = bars(names, ends[order], view, done, lit=np.maximum(ends - counts, 0)[order])

    features = study.dataset.roles(study.data.task).features

    def outcome(row: int) -> list[str]:
        if dropping and any(np.isnan(study.columns[i].values[row]) for i in features):
            return ["dropped"]
        return [shown(column, encoder.filled(column.values[[row]])[0])]

    lines: list[Worked | str] = []
    if dropping:
        sentence = (
            "A row with a gap in any feature is dropped. Nothing is made up, but data is lost."
        )
        lost = len(rows) - len(kept)
        lines.append(Worked("rows left", num(len(rows)) - num(lost, "with gaps"), len(kept)))
    elif not len(known):
        sentence = f"No training row has a value in {brief(column.name)}, so all get the same."
    elif by_mean:
        sentence = f"Each gap in {brief(column.name)} gets the mean of the values that are there."
        lines.append(Worked("mean", total(known, lambda i: num(known[i])) / len(known), fill))
    else:
        sentence = f"Each gap in {brief(column.name)} gets the mode: the commonest value there."
        times = counted(int((known == fill).sum()), "time")
        lines.append(f"The mode is {brief(shown(column, fill))}: {times} in {len(known):,}.")
    had = "a gap" if np.isnan(column.values[row]) else shown(column, column.values[row])
    lines.append(f"{study.point(row).capitalize()}: {had} → {outcome(row)[0]}.")
    table = row_table(study, row, [rows], cell_of(column), Half(["after"], outcome), empty)
    formulas = [] if dropping else [MEAN if by_mean else MODE]
    explanation = Explanation(sentence, formulas, [*lines, *study.source])
    return Page(before, after, table, explanation, indices, index)


def cell_of(column: Column) -> Half:
    return Half([column.name], lambda row: [shown(column, column.values[row])])


def level_counts(column: Column, values: Floats) -> Floats:
    return np.bincount(values.astype(np.int64), minlength=len(column.levels)).astype(float)


def _known(values: Floats) -> Floats:
    return values[~np.isnan(values)]
