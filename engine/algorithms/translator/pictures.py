"""The sentence and its alignment, the pairs, and the translations of those held out."""

from textwrap import wrap

import numpy as np

from chalkstep.engine.algorithms.shared.deep.training import shown_weights
from chalkstep.engine.algorithms.shared.language.blocks import blocks_canvas, blocks_panel
from chalkstep.engine.algorithms.shared.language.figures import (
    MARGIN,
    MOST_TYPED,
    across,
    from_the_batch,
    heading,
    heads_scene,
)
from chalkstep.engine.algorithms.shared.language.stack import tensor_of
from chalkstep.engine.algorithms.shared.language.typed_text import stands_in, typed_on
from chalkstep.engine.algorithms.translator.pairs import (
    FEWEST_TO_HOLD,
    pairs_of,
    spelt,
    text_for,
    unpadded,
)
from chalkstep.engine.algorithms.translator.selection import Shown, attentions, shown_of
from chalkstep.engine.algorithms.translator.training import PairsMoment, translated, word_perfect
from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.keyboard import spelled
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.grid import message_scene
from chalkstep.engine.scene.marks import AS_BEFORE, Boxes, Image, Ink, Labels, Mark, Scene
from chalkstep.engine.scene.shapes import boxes_at, shade_codes, text_at
from chalkstep.engine.scene.text_box import LETTER, LINE, PADDING, TEXT_SIZE, TextBox, with_text

INDENT = " " * 6
NAMES = 84  # pixels beside the grid
FEWEST = 6  # a smaller grid has cells no larger than one with this many rows and columns
TITLES = {
    "encode": "The encoder: what each word (row) attends to",
    "decode": "The decoder: which words before it each word (row) is written from",
    "cross": "Cross-attention: where it looks to write each word (row)",
}


def draw_canvas(moment: PairsMoment, view: View) -> Scene:
    shown, job = shown_of(moment), moment.job
    if blocks := blocks_canvas(shown.flow, moment, None, view):
        return blocks
    pairs, room = shown.pairs, view.width - 2 * MARGIN
    sentence, left_out = pairs.sentence(job.settings.sentence)
    typed = job.settings.sentence or spelt(sentence, pairs.sources)
    box = TextBox(across(view, 26, 54), text=typed, setting="sentence", live=True)
    written = spelt(shown.words, pairs.targets)
    said = text_at(MARGIN + PADDING, 74, f"→ {written}", "accent", 16, "left", bold=True, room=room)
    if shown.training:
        said = from_the_batch(spelt(shown.sentence, pairs.sources), 74, view)
    title = TITLES[shown.part]
    if job.settings.layers * job.settings.heads > 1:
        title += f", layer {shown.layer + 1}, head {shown.head + 1}"
    marks: list[Mark] = [
        heading("Your sentence: click it and type", 14, view),
        *with_text(box),
        said,
        heading(title, 106, view),
        *_alignment(shown, 122, view),
    ]
    caption = "Each row adds up to 100%. Click a cell to work it out."
    if left_out:
        caption = f"Left out, as unknown or past the longest sentence: {' '.join(left_out)[:60]}"
    if view.brief:
        return Scene(marks, view.pixels, caption=caption, facts=[AS_BEFORE])
    name, scored = ("held-out", pairs.held) if len(pairs.held) else ("training", pairs.train)
    right = word_perfect(job, shown_weights(moment), scored)
    facts = [(f"{name} sentences right", f"{right.sum()} of {len(right)}")]
    return Scene(marks, view.pixels, caption=caption, facts=facts)


def _alignment(shown: Shown, top: float, view: View) -> list[Mark]:
    rows, columns = shown.weights.shape
    width = max(view.width - NAMES - 2 * MARGIN, 1) / max(columns, FEWEST)
    slanted = width < 6.5 * max(map(len, shown.keys))
    top += 52 if slanted else 20
    height = max(view.height - top - 8, 1) / max(rows, FEWEST)
    left = max(MARGIN + NAMES, (view.width - columns * width) / 2)
    xs, ys = left + (np.arange(columns) + 0.5) * width, top + (np.arange(rows) + 0.5) * height
    centres = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    cells, weights = boxes_at(centres, width, height), shown.weights.ravel()
    keys = np.array([(shown.layer, shown.head, *cell) for cell in np.ndindex(rows, columns)])
    area = Rect(left, left + columns * width, top + rows * height, top)
    above = np.column_stack([xs, np.full(columns, top - 11)])
    beside = np.column_stack([np.full(rows, left - 8), ys])
    marks: list[Mark] = [
        Image(shade_codes(shown.weights[::-1]), area, "heat", smooth=False),
        Boxes(cells, radius=0, pick="weight", keys=keys),
        Boxes(cells[[shown.query * columns + shown.key]], "text", 1.5, radius=0),
        Labels(beside, shown.queries, size=13, align="right", room=NAMES),
        Labels(above, shown.keys, align="left", room=60, angle=45)
        if slanted
        else Labels(above, shown.keys, size=13),
    ]
    if width >= 32 and height >= 14:
        inks: dict[Ink, np.ndarray] = {
            "text": (weights >= 0.005) & (weights < 0.7),
            "paper": weights >= 0.7,
        }
        for ink, chosen in inks.items():
            marks.append(Labels(centres[chosen], [f"{w:.0%}" for w in weights[chosen]], ink, 11))
    return marks


def draw_pairs(moment: PairsMoment, view: View) -> Scene:
    pairs, text = pairs_of(moment.job), text_for(moment.job)
    whole = text if len(text) <= MOST_TYPED else ""  # a longer file is replaced, and not edited
    count = max(1, (view.height - 40) // LINE)
    room = view.width - 2 * (MARGIN + PADDING)
    lines: list[str] = []
    for pair in text[: 400 * count].splitlines()[:count]:
        own = _pair_lines(pair, room)
        if lines and len(lines) + len(own) > count:
            break
        lines += own[:count]
    xy = np.array([(MARGIN + PADDING, 29 + LINE * (row + 0.5)) for row in range(len(lines))])
    title = f"{counted(len(pairs.train), 'pair')} to learn from, and {len(pairs.held):,} held out"
    marks: list[Mark] = [
        heading(title, 14, view),
        TextBox(
            across(view, 26, view.height - 4),
            text=whole,
            setting="pairs",
            changes=typed_on(moment.job.dataset),
        ),
        Labels(xy, lines, size=TEXT_SIZE, align="left", room=room),
    ]
    caption = spelled("Click to type your own, a line each, as cat = chat, then press Ctrl+Enter.")
    if stands_in(moment.job.settings.pairs, moment.job):
        caption = f"Your pairs. Empty the box to go back to “{moment.job.dataset.name}”."
    return Scene(marks, view.pixels, caption=caption)


def _pair_lines(pair: str, room: float) -> list[str]:
    """A pair that is too long for one line goes on below, from its translation."""
    whole, letters = pair.replace("\t", " = "), max(8, int(room / LETTER))
    if len(whole) <= letters:
        return [whole]
    source, _, target = whole.partition("=")
    indented = wrap(f"={target}", letters, initial_indent=INDENT, subsequent_indent=INDENT)
    return wrap(source, letters) + indented


def draw_held_out(moment: PairsMoment, view: View) -> Scene:
    job, weights, pairs = moment.job, shown_weights(moment), pairs_of(moment.job)
    if not len(pairs.held):
        why = f"That needs {FEWEST_TO_HOLD} pairs, with words that come more than once."
        return message_scene(f"No pair is held out. {why}", view)
    marks: list[Mark] = []
    room = view.width - 2 * MARGIN
    some = pairs.held[: min(12, max(1, view.height // 44))]
    for row, words in enumerate(translated(job, weights, some[:, 0])):
        pair, y = some[row], 14 + 44 * row
        right = words == unpadded(pair[1, 1:])
        said = f"{'✓' if right else '✗'} {spelt(words, pairs.targets) or '(it writes nothing)'}"
        marks += [
            text_at(MARGIN, y, spelt(pair[0], pairs.sources), "muted", align="left", room=room),
            text_at(MARGIN, y + 18, said, "text" if right else "warning", 13, "left", room=room),
        ]
    return Scene(marks, view.pixels, caption="Its translations of pairs that it never trains on.")


def draw_blocks(moment: PairsMoment, view: View) -> Scene:
    return blocks_panel(shown_of(moment).flow, moment, view)


def draw_heads(moment: PairsMoment, view: View) -> Scene:
    shown = shown_of(moment)
    nodes = [tensor_of(block, "attention") for block in attentions(shown.flow, shown.part)]
    maps = np.stack(list(map(shown.flow.shown, nodes)))[
        ..., : len(shown.queries), : len(shown.keys)
    ]
    return heads_scene(
        maps, (shown.layer, shown.head), "Click a head to see it on the canvas.", view
    )
