"""The pages for choosing features, scaling and resampling."""

import math
from dataclasses import replace

import numpy as np

from chalkstep.engine.algorithms import stand_in
from chalkstep.engine.base.arithmetic import call, counted, digits_within, figure, num, total
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.data.encoding import encoded, spans
from chalkstep.engine.data.pipeline import score
from chalkstep.engine.data.table import Column
from chalkstep.engine.features.prepare.charts import Half, bars, cell_of, histogram, row_table
from chalkstep.engine.features.prepare.study import (
    HOUSES,
    SPAM,
    StepData,
    StepPage,
    brief,
    cell_figure,
    empty_page,
)

ETA = r"\eta^2 = \frac{\sum_c n_c (\bar{x}_c - \bar{x})^2}{\sum_i (x_i - \bar{x})^2}"
R_SQUARED = r"r^2 = \frac{S_{xy}^2 / S_{yy}}{S_{xx}}"
STANDARD = r"x' = \frac{x - \mu}{\sigma}"
MIN_MAX = r"x' = \frac{x - x_{\min}}{x_{\max} - x_{\min}}"
OVER = r"\text{added}_c = n_{\max} - n_c"
UNDER = r"\text{dropped}_c = n_c - n_{\min}"


def _spam_sorted() -> Fix:
    sorter = stand_in("classification")
    return replace(SPAM, algorithm=sorter.name, tip=f"{SPAM.tip}, with the {sorter.title.lower()}")


def features(study: StepData) -> StepPage:
    account, view, task = study.account, study.request.chart, study.data.task
    if task == "clustering":
        reason = (
            "Scores need a target, and this algorithm has none. Tick the columns it should use."
        )
        return empty_page(reason, _spam_sorted())
    encoders, rows = account.candidates, account.fitted
    scores = score(study.dataset, task, rows, encoders)
    names, order = [name for encoder in encoders for name in encoder.names], scores.ranking
    kept = order[: study.options.best or None]
    shares, owners = scores.shares, [e.column for e in encoders for _ in e.names]
    index = study.choose([encoder.column for encoder in encoders], _best_of(study, shares))
    feature = next(int(place) for place in order if owners[place] == index)

    lit = shares * (np.arange(len(names)) == feature)
    before, after = (
        bars([names[i] for i in which], shares[which], view, caption, lit=lit[which])
        for which, caption in (
            (order, f"The scores of {counted(len(order), 'feature')}, best first."),
            (kept, f"{counted(len(kept), 'feature')} kept."),
        )
    )
    classes = task == "classification"
    goes = "lies between the classes" if classes else "follows the target along a straight line"
    sentence = (
        f"A feature's score is the share of its variation that {goes}. It is judged alone, so "
        "features that only work together score low."
    )
    working = num(scores.explained[feature], "explained") / num(scores.total[feature], "in all")
    place = f"number {order.tolist().index(feature) + 1:,} of {len(names):,}"
    verdict = f"{brief(names[feature])} is {place}: {'kept' if feature in kept else 'left out'}."
    lines: list[Worked | str] = [f"{brief(names[feature])} never varies, so it scores 0."]
    if scores.total[feature]:
        lines = [Worked("η²" if classes else "r²", working, shares[feature])]

    encoder_of = {encoder.column: encoder for encoder in encoders}

    def half(which: list[int]) -> Half:
        def values(row: int) -> list[str]:
            return [
                figure(study.features(row, encoder_of[owners[i]])[i - owners.index(owners[i])])
                for i in which
            ]

        return Half([names[i] for i in which], values)

    sample = list(dict.fromkeys([*order[:2].tolist(), int(order[-1])]))
    halves = half(sample), half([i for i in sample if i in kept])
    table = row_table(study, study.subject(rows), [rows], *halves)
    table = replace(table, caption="The two best features and the worst, before and after.")
    explanation = Explanation(
        sentence, [ETA if classes else R_SQUARED], [*lines, verdict, *study.source]
    )
    return StepPage(before, after, table, explanation, [e.column for e in encoders], index)


def _best_of(study: StepData, shares: Floats) -> list[float]:
    return [float(shares[span].max()) for span in spans(study.account.candidates)]


def scaling(study: StepData) -> StepPage:
    data, rows, scale = study.data, study.account.fitted, study.data.scale
    indices = [encoder.column for encoder in data.encoders]
    index = study.choose(indices, [encoder.codes is None for encoder in data.encoders])
    encoder, row = data.encoders[indices.index(index)], study.subject(rows)
    feature = spans(data.encoders)[indices.index(index)].start
    first = encoder.only(np.arange(len(encoder.names)) == 0)
    shift, size, name = scale.shift[feature], scale.size[feature], data.names[feature]

    def raw(row: int) -> float:
        return float(study.features(row, first)[0])

    def rescaled(row: int) -> float:
        """A gap filled with the mean is at 0, whatever the rounding."""
        return 0.0 if math.isclose(raw(row), shift, rel_tol=1e-14) else (raw(row) - shift) / size

    values, x = encoded(study.dataset.table, rows, [first])[:, 0], raw(row)
    scaled = (values - shift) / size
    before = histogram(values, name, _summary(values), point=x)
    title = name if scale.method == "none" else f"{name}, scaled"
    after = histogram(scaled, title, _summary(scaled), point=(x - shift) / size)
    table = row_table(
        study,
        row,
        [rows],
        Half([name], lambda row: [cell_figure(raw(row))]),
        Half(["scaled"], lambda row: [figure(rescaled(row), 5)]),
    )
    one_hot = any(each.coding == "one-hot" for each in data.encoders)
    weighed = one_hot and study.sensitivity == "distances"
    idle = () if weighed else ("category_distance",)
    if scale.method == "none":
        sentence = (
            "The features are used as they are, so this step has nothing to do. Auto scales only "
            "when their sizes would trouble this algorithm."
        )
        explanation = Explanation(sentence, [STANDARD, MIN_MAX])
        return StepPage(before, after, table, explanation, indices, index, (HOUSES,), idle=idle)

    once = weighed and study.options.category_distance == "once"
    if once and scale.method == "standard" and encoder.coding == "one-hot":
        sentence = "A category is not standardised: in a squared distance, another one adds just 1."
        if len(encoder.terms) > 1:
            sentence += " Two of its features then differ, so each is divided by √2."
        working = Worked(f"x′ of {study.row_name(row)}", num(x) / size, rescaled(row))
        return StepPage(before, after, table, Explanation(sentence, (), [working]), indices, index)

    lines: list[Worked | str]
    if values.min() == values.max():
        lines = [f"{brief(name)} never varies, so it is only shifted to 0."]
    elif scale.method == "standard":
        mean = total(values, lambda i: num(values[i]), show=2) / len(values)
        squares = total((values - shift) ** 2, lambda i: (num(values[i]) - shift) ** 2, show=1)
        lost = len(values) > round(float(((values - shift) ** 2).sum()) / size**2)
        divisor = num(len(values)) - 1 if lost else num(len(values))
        lines = [
            Worked("μ", mean, shift, digits=digits_within(shift, size)),
            Worked("σ", call("√", squares / divisor), size),
        ]
    else:
        lines = [Worked("range", num(values.max(), "max") - num(shift, "min"), size)]
    lines.append(Worked(f"x′ of {study.row_name(row)}", (num(x) - shift) / size, rescaled(row)))
    aim = "mean 0 and standard deviation 1" if scale.method == "standard" else "a range of 0 to 1"
    what = "number" if once and scale.method == "standard" else "feature"
    sentence = f"Every {what} is given {aim}, so that none counts for more because of its units."
    formula = STANDARD if scale.method == "standard" else MIN_MAX
    explanation = Explanation(sentence, [formula], [*lines, *study.source])
    return StepPage(before, after, table, explanation, indices, index, idle=idle)


def _summary(values: Floats) -> str:
    spread = float(values.std())
    mean = 0.0 if abs(values.mean()) < 1e-9 * spread else float(values.mean())
    digits = digits_within(mean, spread)
    span = f"From {figure(values.min(), digits)} to {figure(values.max(), digits)}"
    return f"{span}; mean {figure(mean, digits)}, standard deviation {figure(spread)}."


def resampling(study: StepData) -> StepPage:
    if study.data.task != "classification":
        reason = "No classes are being learnt here, so there is nothing to even out."
        return empty_page(reason, _spam_sorted(), formulas=[OVER, UNDER])
    account, view, column = study.account, study.request.chart, study.dataset.classes
    rows, method = account.fitted, study.options.balance
    had, has = (_class_sizes(column, r) for r in (rows, account.resampled))
    present = np.flatnonzero(had)
    had, has, names = had[present], has[present], [column.levels[i] for i in present]
    copies, once = (np.bincount(r, minlength=len(column.values)) for r in (account.resampled, rows))
    changed = np.flatnonzero(copies != once)
    row = study.subject(changed, rows)

    def outcome(row: int) -> list[str]:
        if not once[row]:
            return ["takes no part"]
        return [{0: "dropped", 1: "used once"}.get(copies[row], f"used {copies[row]:,} times")]

    lines: list[Worked | str] = []
    offers: tuple[Fix, ...] = ()
    if had.min() == had.max():
        sentence, offers = "The classes are equally large, so this step has nothing to do.", (SPAM,)
    elif method == "none":
        sentence = "The classes are uneven, so a model can score well by always naming the largest."
        share = num(had.max()) / len(rows)
        lines.append(Worked("accuracy of that", share, had.max() / len(rows)))
        offers = (Fix("Oversample them", {"balance": "oversample"}),)
    elif method == "oversample":
        sentence = "Rows of the smaller classes are copied until each is as large as the largest."
        lines += [
            Worked(f"added to {brief(names[c])}", num(had.max()) - had[c], has[c] - had[c])
            for c in np.flatnonzero(has > had)[:3]
        ]
    else:
        sentence = "Random rows of the larger classes are dropped until all match the smallest."
        lines += [
            Worked(f"dropped from {brief(names[c])}", num(had[c]) - had.min(), had[c] - has[c])
            for c in np.flatnonzero(has < had)[:3]
        ]
    lines += [f"{study.row_name(row).capitalize()}: {outcome(row)[0]}.", *study.source]
    longest, more = float(had.max()), np.maximum(has - had, 0)
    before = bars(names, had, view, f"{counted(len(rows), 'row')}, by class.", longest=longest)
    caption = f"{counted(len(account.resampled), 'row')}." + (
        " Copies stand out." if more.any() else ""
    )
    after = bars(names, has, view, caption, lit=more, longest=longest)
    table = row_table(study, row, [rows], cell_of(column), Half(["after"], outcome), changed)
    formulas = {"oversample": [OVER], "undersample": [UNDER]}.get(method, [OVER, UNDER])
    return StepPage(before, after, table, Explanation(sentence, formulas, lines), offers=offers)


def _class_sizes(column: Column, rows: Ints) -> Floats:
    codes = column.values[rows].astype(np.int64)
    return np.bincount(codes, minlength=len(column.levels)).astype(float)
