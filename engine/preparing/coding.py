"""The pages for the codes of categories and for bags of words."""

from dataclasses import replace

import numpy as np

from engine.arithmetic import counted, figure, num, total, vector
from engine.arrays import Floats, Ints
from engine.data.encoding import Encoder
from engine.data.words import words_in
from engine.errors import Fix
from engine.explanation import Explanation, Worked
from engine.preparing.charts import (
    Half,
    bar_middles,
    bars,
    bars_that_fit,
    cells_that_fit,
    histogram,
    row_table,
)
from engine.preparing.cleaning import cell_of, level_counts
from engine.preparing.study import HOUSES, SPAM, Page, Study, brief, empty_page
from engine.scene.marks import Button, Scene

ONE_HOT = r"x_j = 1 \text{ if the category is } j \text{, else } 0"
ORDINAL = r"x = \text{the number of categories before it}"
BAG = r"x_w = \text{how often word } w \text{ occurs}"


def codes(study: Study) -> Page:
    coded = {e.column: e for e in study.account.candidates if e.coding in ("one-hot", "ordinal")}
    coded = {index: encoder for index, encoder in coded.items() if encoder.terms}
    if not coded:
        reason = "No feature is a category, so there is nothing to turn into numbers."
        return empty_page(study.request, reason, HOUSES, formulas=[ONE_HOT])
    index, rows, view = study.choose(list(coded)), study.account.fitted, study.request.chart
    encoder, column, row = coded[index], study.columns[index], study.subject(rows)
    values = encoder.filled(column.values[rows])
    counts, own = level_counts(column, values), study.features(row, index)
    level = column.levels[int(encoder.filled(column.values[[row]])[0])]
    told = f"{study.point(row).capitalize()}: {brief(level)} → "
    before = bars(column.levels, counts, view, f"Rows in each category of {brief(column.name)}.")
    others = tuple(order for order in study.options.orders if order[0] != column.name)

    if encoder.coding == "ordinal":
        sentence = (
            "Each category becomes its place in an order. That suits low, medium and high; for "
            "colours or towns it makes up distances that mean nothing."
        )
        order = " < ".join(encoder.terms[:8]) + " < …" * (len(encoder.terms) > 8)
        lines, after = [order, f"{told}{own[0]:.0f}."], _ladder(study, encoder, counts)
        half = Half(["code"], lambda row: [figure(study.features(row, index)[0])])
        back = Fix("Use one-hot for this column", {"orders": others})
        offers = (back,) * (study.options.codes == "one-hot")
    else:
        sentence = (
            "Each category gets a feature of its own, which is 1 in its rows and 0 in all others. "
            "No category is then nearer to one than to another."
        )
        lines = [f"{told}{vector(own, 12)}."]
        if rare := len(column.levels) - len(encoder.terms):
            lines.append(
                f"{counted(rare, 'rare category', 'rare categories')} without a feature: all zeros."
            )
        ones = _totals(encoder, counts)
        caption = f"{counted(len(ones), 'feature')}, and the rows in which each is 1."
        after = bars(encoder.names, ones, view, caption, lit=ones * own)
        half = _feature_cells(study, encoder, np.sort(_leading(study, own, ones)))
        offers = (Fix("Use ordinal for this column", {"orders": (*others, (column.name, ()))}),)
    firsts = rows[np.unique(values, return_index=True)[1]]
    table = row_table(study, row, [rows], cell_of(column), half, firsts)
    formula = ORDINAL if encoder.coding == "ordinal" else ONE_HOT
    explanation = Explanation(sentence, [formula], lines)
    return Page(before, after, table, explanation, list(coded), index, offers)


def _ladder(study: Study, encoder: Encoder, counts: Floats) -> Scene:
    """The categories in order, each with a button that moves it up."""
    view, column, order = study.request.chart, study.columns[encoder.column], encoder.terms
    count_of = dict(zip(column.levels, counts, strict=True))
    names = [f"{level} = {code}" for code, level in enumerate(order)]
    caption = "Each category's code, and its rows. The arrows change the order."
    scene = bars(names, np.array([count_of[level] for level in order]), view, caption)
    middles = bar_middles(min(len(order), bars_that_fit(view)), view)
    buttons = []
    for place, y in enumerate(middles[1:], 1):
        swapped = (*order[: place - 1], order[place], order[place - 1], *order[place + 1 :])
        orders = tuple((dict(study.options.orders) | {column.name: swapped}).items())
        # Crowded buttons stand in two files, so that they do not overlap.
        x = view.width - 18 - 22 * (place % 2 if middles[1] - middles[0] < 21 else 0)
        buttons.append(Button((x, float(y)), "↑", "Move up one place", {"orders": orders}))
    return replace(scene, marks=[*scene.marks, *buttons])


def words(study: Study) -> Page:
    bags = {e.column: e for e in study.account.candidates if e.coding == "words"}
    if not bags:
        reason = "No feature is free text, so there are no words to count."
        return empty_page(study.request, reason, SPAM, formulas=[BAG])
    index, rows = study.choose(list(bags)), study.account.fitted
    encoder, column, row = bags[index], study.columns[index], study.subject(rows)
    texts, own = encoder.filled(column.values[rows]).astype(np.int64), study.features(row, index)
    lengths = np.array([len(words_in(text)) for text in (*column.levels, "")], dtype=float)
    found = words_in(column.cell(row))
    before = histogram(
        lengths[texts], "words in the text", "Texts of any length.", point=len(found)
    )
    totals = _totals(encoder, np.bincount(texts, minlength=len(lengths)).astype(float))
    caption = f"Always {counted(len(totals), 'number')}. How often each word occurs in all."
    after = bars(encoder.terms, totals, study.request.chart, caption, lit=totals * (own > 0))

    sentence = (
        f"A text becomes the counts of the {counted(len(totals), 'commonest word')}. The order of "
        "the words is lost, and so are capitals, single letters and all rarer words."
    )
    lines: list[Worked | str] = [f"{study.point(row).capitalize()}: {brief(column.cell(row), 140)}"]
    if len(used := np.flatnonzero(own)):
        counts = total(own[used], lambda i: num(own[used[i]], encoder.terms[used[i]]), show=8)
        lines.append(Worked("words counted", counts, own.sum()))
    if lost := [word for word in dict.fromkeys(found) if word not in encoder.terms]:
        lines.append(f"Not among the words kept: {brief(', '.join(lost), 60)}.")
    half = _feature_cells(study, encoder, _leading(study, own, totals))
    table = row_table(study, row, [rows], cell_of(column), half)
    explanation = Explanation(sentence, [BAG], [*lines, *study.source])
    return Page(before, after, table, explanation, list(bags), index)


def _totals(encoder: Encoder, counts: Floats) -> Floats:
    """Each feature summed over the rows, given how many rows have each level."""
    return counts if encoder.codes is None else counts @ encoder.codes


def _leading(study: Study, own: Floats, totals: Floats) -> Ints:
    """The features that a table has room for: the subject's own, then the commonest."""
    return np.lexsort((-totals, own == 0))[: cells_that_fit(study.request.table)]


def _feature_cells(study: Study, encoder: Encoder, features: Ints) -> Half:
    return Half(
        [encoder.terms[feature] for feature in features],
        lambda row: [figure(value) for value in study.features(row, encoder.column)[features]],
    )
