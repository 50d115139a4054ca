"""The pages for the codes of categories and for bags of words."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.base.arithmetic import counted, figure, num, total, vector
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.data.encoding import GAP, Encoder
from chalkstep.engine.data.pipeline import FEWEST_LEVELS
from chalkstep.engine.data.words import words_in
from chalkstep.engine.features.prepare.charts import (
    Half,
    bar_middles,
    bars,
    bars_that_fit,
    cell_of,
    cells_that_fit,
    histogram,
    row_table,
)
from chalkstep.engine.features.prepare.cleaning import level_counts
from chalkstep.engine.features.prepare.study import (
    HOUSES,
    SPAM,
    ColumnRule,
    StepData,
    StepPage,
    brief,
    empty_page,
)
from chalkstep.engine.scene.marks import Button, Scene

ONE_HOT = r"x_j = 1 \text{ if the category is } j \text{, else } 0"
ORDINAL = r"x = \text{the number of categories before it}"
BAG = r"x_w = \text{how often word } w \text{ occurs}"


def codes(study: StepData) -> StepPage:
    coded = {e.column: e for e in study.account.candidates if e.coding in ("one-hot", "ordinal")}
    coded = {index: encoder for index, encoder in coded.items() if encoder.terms}
    if not coded:
        reason = "No feature is a category, so there is nothing to turn into numbers."
        page = empty_page(reason, HOUSES, formulas=[ONE_HOT])
        return replace(page, idle=("most_levels",))
    index = study.choose(list(coded), [encoder.omitted for encoder in coded.values()])
    rows, view = study.account.fitted, study.request.chart
    encoder, column, row = coded[index], study.columns[index], study.subject(rows)
    values = encoder.filled(column.values[rows])
    counts, own = level_counts(encoder, values), study.features(row, encoder)
    level = encoder.levels[encoder.positions(encoder.filled(column.values[[row]]))[0]]
    told = f"{study.row_name(row).capitalize()}: {brief(level)} → "
    before = bars(encoder.levels, counts, view, f"Rows in each category of {brief(column.name)}.")

    if encoder.coding == "ordinal":
        sentence = (
            "Each category becomes its place in an order. That suits low, medium and high; for "
            "colours or towns it makes up distances that mean nothing."
        )
        order = " < ".join(encoder.terms[:8]) + (" < …" if len(encoder.terms) > 8 else "")
        lines, after = [order, f"{told}{figure(own[0])}."], _ladder(study, encoder, counts)
        if encoder.levels[-1] == GAP:
            lines.append("A gap has no place in the order, and gets −1.")
        half = Half(["code"], lambda row: [figure(study.features(row, encoder)[0])])
    else:
        sentence = (
            "Each category gets a feature of its own, which is 1 in its rows and 0 in all others. "
            "No category is then nearer to one than to another."
        )
        lines = [f"{told}{vector(own, 12)}."]
        if encoder.omitted:
            rare = counted(encoder.omitted, "rarer category")
            lines.append(f"{rare} pooled as “other”, which is all zeros.")
        if len(encoder.terms) == 2 and _halved(study, encoder):
            lines.append("Distances use just one of the two, which would both say the same.")
        ones = _totals(encoder, counts)
        caption = f"{counted(len(ones), 'feature')}, and the rows in which each is 1."
        after = bars(encoder.names, ones, view, caption, lit=ones * own)
        leading = np.sort(_leading(study, own, ones))
        half = _feature_cells(study, encoder, leading)
        if len(leading) < len(ones):
            lines.append(f"The table has room for {len(leading)} of the {len(ones):,} features.")
    firsts = rows[np.unique(encoder.positions(values), return_index=True)[1]]
    table = row_table(study, row, [rows], cell_of(column), half, firsts)
    formula = ORDINAL if encoder.coding == "ordinal" else ONE_HOT
    explanation = Explanation(sentence, [formula], lines)
    many = study.options.most_levels or any(len(e.levels) > FEWEST_LEVELS for e in coded.values())
    rule, idle = _coding_rule(study, encoder), () if many else ("most_levels",)
    return StepPage(before, after, table, explanation, list(coded), index, rule=rule, idle=idle)


def _halved(study: StepData, encoder: Encoder) -> bool:
    """Whether the algorithm gets fewer of its features than the steps kept."""
    pairs = zip(study.account.encoders, study.data.encoders, strict=True)
    return any(kept is encoder and used is not kept for kept, used in pairs)


def _coding_rule(study: StepData, encoder: Encoder) -> ColumnRule:
    """A column is ordinal if it has an order, or if all are."""
    options, key = study.options, study.sources[encoder.column].key
    orders = dict(options.orders)
    ordinal = [
        study.sources[e.column].key for e in study.account.candidates if e.coding == "ordinal"
    ]
    others = dict.fromkeys(ordinal, ()) | orders
    one_hot = {"codes": "one-hot", "orders": [pair for pair in others.items() if pair[0] != key]}
    ranked = options.with_rule("orders", key, orders.get(key, ()))
    return ColumnRule({"one-hot": one_hot, "ordinal": ranked}, encoder.coding)


def _ladder(study: StepData, encoder: Encoder, counts: Ints) -> Scene:
    """The categories in order, each with a button that moves it up."""
    view, source, order = study.request.chart, study.sources[encoder.column], encoder.terms
    count_of = dict(zip(encoder.levels, counts, strict=True))
    names = [f"{level} = {code}" for code, level in enumerate(order)]
    sizes = np.array([count_of[level] for level in order])
    if encoder.edges is not None:  # bins have their order already
        return bars(names, sizes, view, "Each bin's code, and its rows.")
    caption = "Each category's code, and its rows. The arrows change the order."
    scene = bars(names, sizes, view, caption)
    middles = bar_middles(min(len(order), bars_that_fit(view)), view)
    buttons = []
    for place, y in enumerate(middles[1:], 1):
        swapped = (*order[: place - 1], order[place], order[place - 1], *order[place + 1 :])
        changes = study.options.with_rule("orders", source.key, swapped)
        # Crowded buttons stand in two files, so that they do not overlap.
        x = view.width - 18 - 22 * (place % 2 if middles[1] - middles[0] < 21 else 0)
        buttons.append(Button((x, float(y)), "↑", "Move up one place", changes))
    return replace(scene, marks=[*scene.marks, *buttons])


def words(study: StepData) -> StepPage:
    bags = {e.column: e for e in study.account.candidates if e.coding == "words"}
    if not bags:
        reason = "No feature is free text, so there are no words to count."
        return empty_page(reason, SPAM, formulas=[BAG])
    index, rows = study.choose(list(bags)), study.account.fitted
    encoder, column, row = bags[index], study.columns[index], study.subject(rows)
    texts, own = encoder.filled(column.values[rows]).astype(np.int64), study.features(row, encoder)
    lengths = np.array([len(words_in(text)) for text in (*column.levels, "")], dtype=float)
    found = words_in(column.cell(row))
    before = histogram(
        lengths[texts], "words in the text", "Texts of any length.", point=len(found)
    )
    totals = _totals(encoder, np.bincount(texts, minlength=len(lengths)))
    caption = f"Always {counted(len(totals), 'number')}. How often each word occurs in all."
    after = bars(encoder.terms, totals, study.request.chart, caption, lit=totals * (own > 0))

    which = "commonest"
    if study.options.vocabulary == "telling":
        unguided = study.data.task == "clustering"
        which = "best at setting texts apart" if unguided else "most telling of the target"
    sentence = (
        f"A text becomes the counts of {counted(len(totals), 'word')}: the {which}. The order of "
        "the words is lost, and so are capitals, single letters and all other words."
    )
    lines: list[Worked | str] = [
        f"{study.row_name(row).capitalize()}: {brief(column.cell(row), 140)}"
    ]
    if len(used := np.flatnonzero(own)):
        counts = total(own[used], lambda i: num(own[used[i]], encoder.terms[used[i]]), show=8)
        lines.append(Worked("words counted", counts, own.sum()))
    if lost := [word for word in dict.fromkeys(found) if word not in encoder.terms]:
        lines.append(f"Not among the words kept: {brief(', '.join(lost), 60)}.")
    half = _feature_cells(study, encoder, _leading(study, own, totals))
    table = row_table(study, row, [rows], cell_of(column), half)
    explanation = Explanation(sentence, [BAG], [*lines, *study.source])
    return StepPage(before, after, table, explanation, list(bags), index)


def _totals(encoder: Encoder, counts: Ints) -> Floats:
    """Each feature summed over the rows, given how many rows have each level."""
    assert encoder.codes is not None
    return counts @ encoder.codes


def _leading(study: StepData, own: Floats, totals: Floats) -> Ints:
    """The features that a table has room for: the subject's own, then the commonest."""
    return np.lexsort((-totals, own == 0))[: cells_that_fit(study.request.table)]


def _feature_cells(study: StepData, encoder: Encoder, features: Ints) -> Half:
    return Half(
        [encoder.terms[feature] for feature in features],
        lambda row: [figure(value) for value in study.features(row, encoder)[features]],
    )
