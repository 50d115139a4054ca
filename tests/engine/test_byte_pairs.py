from collections import Counter

import numpy as np
import pytest

import chalkstep
from chalkstep.engine.algorithms.byte_pairs import textbook
from chalkstep.engine.algorithms.byte_pairs.algorithm import FOUR_WORDS
from chalkstep.engine.algorithms.shared.language.byte_pairs import encoded, learn
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.media import text_data
from tests.engine.tracing import table_of
from tests.engine.walking import check_whole_run
from tests.support import result, run

STORY = load_data("tiny-text")


def test_sennrich_s_example_gives_his_ten_merges():
    session = run("byte-pairs", STORY, text=FOUR_WORDS, merges=10, tried="lowest")
    found = result(session)
    merges = ["e+s", "es+t", "est+ ", "l+o", "lo+w", "n+e", "ne+w", "new+est ", "low+ ", "w+i"]
    assert ["+".join(pair) for pair in found["merges"]] == merges
    assert found["counts"] == [9, 9, 9, 7, 7, 6, 6, 6, 5, 3] and found["tried"] == ["low", "est "]
    words = table_of(session, "Words")
    assert words["tokens"] == ["newest␣", "low␣", "wi d est␣", "low e r ␣"]
    assert found["tokens"] == 6 + 5 + 3 * 3 + 4 * 2 and found["vocabulary"] == 11 + 10


@pytest.mark.parametrize("seed", range(20))
def test_the_quick_way_is_the_textbook_s_through_ties_and_overlaps(seed):
    text = "".join(np.random.default_rng(seed).choice(list("aaabbc "), 300))
    times = Counter(f"{word} " for word in text.split())
    learnt = learn(times, 60)
    assert list(learnt.merges) == textbook.learn(times, 60)
    for word in (*times, "aaaaabcabz"):
        assert encoded(word, learnt.merges) == textbook.encode(word, learnt.merges)
    assert learnt.lengths[-1] == sum(len(encoded(w, learnt.merges)) * n for w, n in times.items())


@pytest.mark.parametrize("space", ["last", "first"])
@pytest.mark.parametrize("text", ["", "a", "aaaa aaa", "猫睡觉。" * 30, "\t🙂 <b>] [x|\n" * 9])
def test_any_text_can_be_cut_and_shown(text, space):
    check_whole_run(run("byte-pairs", text_data("t", text), 0, space=space))


@pytest.mark.parametrize("text", ["", FOUR_WORDS])
def test_each_question_has_one_right_answer(text):
    session, asked = run("byte-pairs", STORY, 0, text=text), 0
    for _ in range(40):
        before = session.moment()
        session.timeline.next_phase()
        if question := session.algorithm.question(before, session.moment()):
            assert sum(question.answer(i).right for i in range(len(question.choices))) == 1
            asked += 1
    assert asked > 5


def test_a_text_that_is_cut_short_is_noted_after_the_start_too():
    cut = chalkstep.run("byte-pairs", ["low lower " * 100_001], steps=2)
    assert "Only the first 1,000,000 characters are used." in cut.notes
