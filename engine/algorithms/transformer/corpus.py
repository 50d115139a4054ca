"""A text as numbered tokens, with its last tenth held out."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from chalkstep.engine.algorithms.transformer.settings import TransformerSettings
from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.arrays import Ints, even_rows, frozen
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.contract.records import Job
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.media import text_of
from chalkstep.engine.data.pipeline import EXAMPLE

TextJob = Job[TransformerSettings]

MOST_CHARACTERS = 1_000_000
MOST_KINDS = 1000  # rarer tokens share the last place in the vocabulary
FEWEST_TOKENS = 20
RARE = "⟨ ⟩"  # no token of any text, since it has a space inside
# Words are told by what parts them, because letters alone would cut up scripts with vowel signs.
STOPS = ".,;:!?…。、，！？।،؟"
MARKS = STOPS + '"“”()'
WORD = re.compile(f"[^\\s{MARKS}]+|[{MARKS}\\n]")


@dataclass(frozen=True, eq=False)
class Corpus:
    """The vocabulary has the commonest token first."""

    by_word: bool
    vocabulary: tuple[str, ...]
    numbers: dict[str, int]
    train: Ints
    held: Ints
    notes: tuple[str, ...]  # what was left out

    def known(self, tokens: Iterable[str]) -> tuple[int, ...]:
        """The numbers of those tokens that are in the vocabulary."""
        return tuple(self.numbers[token] for token in tokens if token in self.numbers)

    def text(self, numbers: Iterable[int]) -> str:
        tokens = [self.vocabulary[number] for number in numbers]
        if not self.by_word:
            return "".join(tokens)
        return re.sub(f" (?=[{STOPS}\\n])|(?<=\\n) ", "", " ".join(tokens))

    def label(self, number: int) -> str:
        """A token with its blanks made visible."""
        token = self.vocabulary[number]
        if token.isprintable():
            return "␣" if token == " " else token
        return "↵" if token == "\n" else repr(token)[1:-1]


def cut(text: str, by_word: bool) -> list[str]:
    text = "\n".join(text.split("\r\n"))
    return WORD.findall(text) if by_word else list(text)


def corpus_of(job: TextJob) -> Corpus:
    return _corpus(job.dataset, job.settings.tokens == "words")


@lru_cache(maxsize=4)
def _corpus(dataset: Dataset, by_word: bool) -> Corpus:
    text, notes = text_of(dataset), []
    if len(text) > MOST_CHARACTERS:
        notes.append(f"Only the first {MOST_CHARACTERS:,} characters are used.")
    tokens = cut(text[:MOST_CHARACTERS], by_word)
    if len(tokens) < FEWEST_TOKENS:
        characters = Fix("Cut it into characters", {"tokens": "characters"})
        raise InputError(
            f"This text has {counted(len(tokens), 'word' if by_word else 'character')}, and at "
            f"least {FEWEST_TOKENS} are needed to learn from some and hold some out.",
            characters if by_word and len(text) >= FEWEST_TOKENS else EXAMPLE,
        )
    vocabulary = [token for token, _ in Counter(tokens).most_common()]
    if len(vocabulary) > MOST_KINDS:
        notes.append(
            f"The text has {len(vocabulary):,} different tokens. The commonest "
            f"{MOST_KINDS - 1:,} are kept, and all the others are read as {RARE}."
        )
        vocabulary[MOST_KINDS - 1 :] = [RARE]
    numbers = {token: number for number, token in enumerate(vocabulary)}
    coded = frozen(np.array([numbers.get(token, MOST_KINDS - 1) for token in tokens]))
    end = len(coded) - len(coded) // 10
    return Corpus(by_word, tuple(vocabulary), numbers, coded[:end], coded[end:], tuple(notes))


def batch_of(job: TextJob, rng: np.random.Generator) -> Ints:
    """Passages from anywhere in the training text. Each token's target is the one after it."""
    train = corpus_of(job).train
    length = min(job.settings.context + 1, len(train))
    starts = rng.integers(len(train) - length + 1, size=job.settings.batch_size)
    return _from(train, starts, length)


def passages(tokens: Ints, context: int, most: int) -> Ints:
    """Evenly spread passages that have about `most` targets in all, none of them twice."""
    length = min(context, len(tokens) - 1)
    room = (len(tokens) - 1) // length
    starts = even_rows(room, max(1, most // length)) * length
    return _from(tokens, starts, length + 1)


def _from(tokens: Ints, starts: Ints, length: int) -> Ints:
    chosen: Ints = tokens[starts[:, None] + np.arange(length)]
    return chosen
