"""Bag of words: a text becomes the count of each word of a vocabulary."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from chalkstep.engine.base.arrays import Floats, Ints

WORD = re.compile(r"\w\w+")


def words_in(text: str) -> list[str]:
    """Runs of two or more letters or digits, in lower case."""
    return WORD.findall(text.lower())


@dataclass(frozen=True, eq=False)
class Bag:
    """An entry for each word of each text, with how many times it occurs there."""

    texts: int
    words: tuple[str, ...]  # in alphabetical order
    text: Ints
    word: Ints
    times: Ints

    def totals(self, weights: Floats | Ints) -> Floats:
        """For each word, the sum of the weights of the texts that have it."""
        return np.bincount(self.word, weights[self.text], len(self.words)).astype(float)

    def occurrences(self, repeats: Ints) -> Floats:
        """How often each word occurs, if each text occurs `repeats` times."""
        weights = repeats[self.text] * self.times
        return np.bincount(self.word, weights, len(self.words)).astype(float)

    def counts(self, vocabulary: Sequence[str]) -> Floats:
        """(texts + 1, words). The last row, all zeros, is for a missing text."""
        place = {word: index for index, word in enumerate(vocabulary)}
        features = np.array([place.get(word, -1) for word in self.words], dtype=np.int64)[self.word]
        kept, counts = features >= 0, np.zeros((self.texts + 1, len(vocabulary)))
        counts[self.text[kept], features[kept]] = self.times[kept]
        return counts


@lru_cache(maxsize=2)  # every fold and every edit of another column reads the same texts
def bag_of(levels: tuple[str, ...]) -> Bag:
    return _bag(levels)


def _bag(texts: Sequence[str]) -> Bag:
    seen: dict[str, int] = {}
    lengths: list[int] = []
    codes: list[int] = []
    for text in texts:
        found = words_in(text)
        lengths.append(len(found))
        codes += [seen.setdefault(word, len(seen)) for word in found]
    words = tuple(sorted(seen))
    rank, width = np.argsort([seen[word] for word in words]), max(1, len(words))
    pairs = np.repeat(np.arange(len(texts)), lengths) * width + rank[codes]
    pairs, times = np.unique(pairs, return_counts=True)
    return Bag(len(texts), words, pairs // width, pairs % width, times)


def word_counts(texts: Sequence[str], vocabulary: Sequence[str]) -> Floats:
    """(texts + 1, words). The last row, all zeros, is for a missing text."""
    return _bag(texts).counts(vocabulary)


def word_scores(bag: Bag, texts: Ints, target: Floats | Ints | None) -> Floats:
    """How much each word matters in rows with these texts; `bag.texts` stands for a missing one.

    For classes (whole numbers from 0) it is the η² of the word's presence, and for a number r².
    With no target it is tf-idf summed over the rows. A word of one row alone scores 0.
    """
    rows, repeats = len(texts), np.bincount(texts, minlength=bag.texts)
    having = bag.totals(repeats)
    if target is None:
        scores = bag.occurrences(repeats) * np.log(rows / having.clip(min=1))
    else:
        explained = np.zeros(len(bag.words))
        if target.dtype.kind == "f":
            centred = target - target.mean()
            direction = centred / (np.linalg.norm(centred) or 1.0)
            explained = bag.totals(np.bincount(texts, direction, bag.texts)) ** 2
        else:
            for label in np.unique(target):
                own = texts[target == label]
                within = bag.totals(np.bincount(own, minlength=bag.texts))
                explained += len(own) * (within / len(own) - having / rows) ** 2
        scores = explained / (having * (1 - having / rows)).clip(min=1e-9)
    return np.where(having > 1, scores, 0.0).round(12)


def vocabulary(bag: Bag, occurrences: Floats, scores: Floats, most: int) -> tuple[str, ...]:
    """The words that score best, commonest first. Ties go to the commoner, then alphabetically."""
    order = np.argsort(-occurrences, kind="stable")[: np.count_nonzero(occurrences)]
    best = np.argsort(-scores[order], kind="stable")[:most]
    return tuple(bag.words[word] for word in order[np.sort(best)])
