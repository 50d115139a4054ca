"""The words as tokens, and the commonest pairs."""

from collections.abc import Iterable
from itertools import chain, islice, pairwise
from unicodedata import east_asian_width

import numpy as np

from chalkstep.engine.algorithms.byte_pairs.training import (
    PairMoment,
    made_by,
    pair_in_hand,
    pair_name,
    study_of,
    text_for,
    tried_tokens,
)
from chalkstep.engine.algorithms.shared.language.byte_pairs import Tokens, encoded
from chalkstep.engine.algorithms.shared.language.figures import MARGIN, MOST_TYPED, across, heading
from chalkstep.engine.algorithms.shared.language.tokens import visible
from chalkstep.engine.algorithms.shared.language.typed_text import stands_in, typed_on
from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.grid import message_scene
from chalkstep.engine.scene.marks import Boxes, Labels, Mark, Scene
from chalkstep.engine.scene.shapes import boxes_at
from chalkstep.engine.scene.text_box import TextBox, with_text

CHIP, PITCH, WORD_GAP = 24, 31, 18  # pixels
MOST_WORDS = 150
FEW_WORDS = 24  # so many keep their order, and can be counted by eye


def draw_canvas(moment: PairMoment, view: View) -> Scene:
    job, study, made = moment.job, study_of(moment.job), made_by(moment)
    text, split = text_for(job), max(view.height - 128.0, 130)
    words: Iterable[str] = study.times
    title = "Its words, and how often each occurs"
    if len(study.times) > FEW_WORDS:
        words, title = study.commonest, "Its commonest words"
        if moment.state.step:
            pair = pair_in_hand(moment)
            holding = (word for word, _ in study.holding(pair, moment.state.step - 1))
            words = dict.fromkeys(chain(islice(holding, MOST_WORDS // 10), words))
            title = f"Words with {pair_name(pair)}, and then the commonest others"
    rows = (
        (encoded(word, study.learnt.merges[:made]), f"×{study.times[word]:,}")
        for word in islice(words, MOST_WORDS)
    )
    tried = tried_tokens(job, made)
    whole = text if len(text) <= MOST_TYPED else ""  # a longer file is replaced, and not edited
    source = TextBox(
        across(view, 26, 70), text=whole, setting="text", changes=typed_on(job.dataset)
    )
    trial = TextBox(
        across(view, split + 12, split + 38), text=job.settings.tried, setting="tried", live=True
    )
    own = f"Your text (empty it to go back to “{job.dataset.name}”)"
    marks: list[Mark] = [
        heading(own if stands_in(job.settings.text, job) else "The text to learn from", 14, view),
        *with_text(source, text),
        heading(title, 88, view),
        *_chips(moment, rows, 102, split - 12, view),
        heading(f"Try any text: this is {counted(sum(map(len, tried)), 'token')}", split, view),
        *with_text(trial),
        *_chips(moment, ((tokens, "") for tokens in tried), split + 48, view.height, view),
    ]
    facts = [
        ("tokens in the text", f"{study.learnt.lengths[made]:,}"),
        ("vocabulary", f"{study.vocabulary(made):,}"),
    ]
    caption = "Click either text to type your own. ␣ is a space."
    if unseen := sorted(set(chain.from_iterable(chain.from_iterable(tried))) - study.characters):
        caption = f"Not in the text, and so not tokens: {' '.join(map(visible, unseen[:20]))}"
    return Scene(marks, view.pixels, caption=caption, facts=facts)


def _lit(moment: PairMoment, tokens: Tokens) -> set[int]:
    """The places of the pair in hand, or of what it has become."""
    if not moment.state.step:
        return set()
    pair = pair_in_hand(moment)
    if moment.name == "merge":
        return {place for place, token in enumerate(tokens) if token == "".join(pair)}
    firsts = [place for place, two in enumerate(pairwise(tokens)) if two == pair]
    return {*firsts, *(place + 1 for place in firsts)}


def _width(text: str) -> float:
    return 9 + sum(14.5 if east_asian_width(each) == "W" else 8.2 for each in text)


def _chips(
    moment: PairMoment, words: Iterable[tuple[Tokens, str]], top: float, bottom: float, view: View
) -> list[Mark]:
    """As many words as fit, each with a note after it."""
    x, y, right = float(MARGIN), top, view.width - MARGIN
    boxes, names, lit, places, notes = [], [], [], [], []
    for tokens, note in words:
        widths, chosen = [_width(visible(token)) for token in tokens], _lit(moment, tokens)
        if x > MARGIN and x + sum(widths) + 7 * len(note) > right:
            x, y = MARGIN, y + PITCH
        for place, (token, width) in enumerate(zip(tokens, widths, strict=True)):
            if x > MARGIN and x + width > right:
                x, y = MARGIN, y + PITCH
            boxes.append([(x, y), (x + width - 2, y + CHIP)])
            names.append(visible(token))
            lit.append(place in chosen)
            x += width
        places.append((x + 2, y + CHIP / 2))
        notes.append(note)
        x += 7 * len(note) + WORD_GAP
        if y + CHIP > bottom:
            break
    corners, ends = np.reshape(boxes, (-1, 2, 2)), np.reshape(places, (-1, 2))
    corners, ends = corners[corners[:, 1, 1] <= bottom], ends[ends[:, 1] + CHIP / 2 <= bottom]
    return [
        Boxes(corners, "faint", 1, 0.3),
        Boxes(corners[np.flatnonzero(lit[: len(corners)])], "accent", 1.5, 0.22),
        Labels(corners.mean(axis=1), names[: len(corners)], size=14),
        Labels(ends, notes[: len(ends)], "muted", align="left"),
    ]


def draw_pairs(moment: PairMoment, view: View) -> Scene:
    if not moment.state.step:
        return message_scene("Step on, and the pairs of neighbours are counted here.", view)
    leaders = study_of(moment.job).learnt.leaders[moment.state.step - 1]
    pairs = list(leaders)[: max(1, (view.height - 8) // 20)]
    counts = np.array([leaders[pair] for pair in pairs])
    ys, left = 14.0 + 20 * np.arange(len(pairs)), 0.3 * view.width
    starts = np.column_stack([np.full(len(ys), left), ys])
    ends = np.column_stack([left + counts / counts[0] * 0.55 * view.width, ys])
    bars = np.stack([starts - (0, 7), ends + np.array([0, 7])], axis=1)
    lit = np.array([pair == pair_in_hand(moment) for pair in pairs])
    rows = boxes_at(np.column_stack([np.full(len(ys), view.width / 2), ys]), view.width, 20)
    marks: list[Mark] = [
        Boxes(rows, width=0, pick="pair" if moment.name == "count" else None),
        Boxes(bars[~lit], "muted", 0, 0.4, 2),
        Boxes(bars[lit], "accent", 0, 0.9, 2),
        Labels(starts, list(map(pair_name, pairs)), align="right", offset=(-8, 0), room=left - 10),
        Labels(ends, [f"{count:,}" for count in counts], "muted", align="left", offset=(6, 0)),
    ]
    caption = f"The commonest pairs before merge {moment.state.step:,}."
    if moment.name == "count":
        caption += " Click one to see where it occurs."
    return Scene(marks, view.pixels, caption=caption)
