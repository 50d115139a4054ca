"""Bag of words: a text becomes the count of each word of a vocabulary."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats, Ints

WORD = re.compile(r"\w\w+")


def words_in(text: str) -> list[str]:
    """Runs of two or more letters or digits, in lower case."""
    return WORD.findall(text.lower())


def commonest_words(texts: Sequence[str], repeats: Ints, most: int) -> tuple[str, ...]:
    """The vocabulary of texts that each occur `repeats` times. Ties go alphabetically."""
    counts: Counter[str] = Counter()
    for text, times in zip(texts, repeats.tolist(), strict=True):
        counts.update(words_in(text) * times)
    return tuple(sorted(counts, key=lambda word: (-counts[word], word))[:most])


def word_counts(texts: Sequence[str], vocabulary: Sequence[str]) -> Floats:
    """(texts + 1, words). The last row, all zeros, is for a missing text."""
    place, width = {word: index for index, word in enumerate(vocabulary)}, len(vocabulary)
    cells = [
        row * width + place[word]
        for row, text in enumerate(texts)
        for word in words_in(text)
        if word in place
    ]
    counts = np.zeros((len(texts) + 1, width))
    np.add.at(counts.reshape(-1), np.array(cells, dtype=np.int64), 1.0)
    return counts
