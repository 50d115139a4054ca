"""The defaults keep what the table knows."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import f_classif, f_regression
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import OneHotEncoder

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.preparation import Preparation
from chalkstep.engine.data.prepared import prepare
from chalkstep.engine.data.table import Column, Table
from chalkstep.engine.data.words import bag_of, word_scores


def labels(name, cells, kind="category"):
    levels = sorted({cell for cell in cells if cell is not None})
    code = {level: float(place) for place, level in enumerate(levels)}
    return Column(name, kind, np.array([code.get(c, np.nan) for c in cells]), tuple(levels))


def numbers(name, cells):
    return Column(name, "number", np.array(cells, dtype=float))


def prepared(*columns, task="regression", sensitivity="weights", scaling="none", **options):
    every = tuple(range(len(columns)))
    roles = (every, ()) if task == "clustering" else (every[:-1], every[-1:])
    source = Dataset("set", Table.of(columns), *roles, preparation=Preparation(**options))
    return prepare(source, task, scaling, sensitivity)


def r_squared(data):
    return LinearRegression().fit(data.x, data.y).score(data.x, data.y)


GARAGE = labels("garage", ["in", "out", None, "in", None, "in"])
PRICE = numbers("price", [9, 7, 1, 9, 1, 9.0])


def test_a_gap_among_labels_is_a_level():
    data = prepared(GARAGE, PRICE)
    assert data.names[-1] == "garage = (gap)" and r_squared(data) == pytest.approx(1)
    assert data.account.notes == ("2 gaps kept as a level, in “garage”.",)
    assert prepared(GARAGE, PRICE, codes="ordinal").x[:, 0].tolist() == [0, 1, -1, 0, -1, 0]


def test_the_mode_stays_a_choice_and_is_what_older_files_mean():
    data = prepared(GARAGE, PRICE, **dict(Preparation.saved({})))
    assert data.x[:, 0].tolist() == [1, 0, 1, 1, 1, 1]
    assert data.account.notes == ("2 gaps filled with the mode, in “garage”.",)


def test_a_gap_that_training_never_saw_takes_the_mode():
    [encoder] = prepared(labels("c", "abbbab"), PRICE).encoders
    assert encoder.encode(np.array([np.nan])).tolist() == [[0, 1]]


def cities(count, rows):
    rng = np.random.default_rng(0)
    city = rng.integers(count, size=rows)
    price = rng.normal(size=count)[city] + rng.normal(0, 0.1, rows)
    return labels("city", [f"c{c:04}" for c in city]), numbers("price", price)


@pytest.mark.parametrize("count", [90, 300])
def test_every_level_is_coded_as_scikit_learn_codes_it(count):
    city, price = cities(count, 900)
    data = prepared(city, price)
    assert np.array_equal(data.x, OneHotEncoder().fit_transform(city.values[:, None]).toarray())
    assert r_squared(data) > 0.98 and not data.account.notes


def test_levels_are_pooled_to_fit_the_memory_and_it_is_said(monkeypatch):
    monkeypatch.setattr("chalkstep.engine.data.pipeline.MOST_CELLS", 900 * 60)
    city, price = cities(90, 900)
    data, counts = prepared(city, price), np.bincount(city.values.astype(int))
    assert sorted(data.x.sum(axis=0)) == sorted(counts)[-60:]
    assert data.account.notes == ("30 rarer labels pooled as “other”, in “city”.",)


def test_names_that_never_repeat_get_no_features():
    name, x = labels("name", [f"n{i}" for i in range(5000)]), numbers("x", range(5000))
    data = prepared(name, x, x)
    assert data.names == ("x",)
    assert data.account.notes == ("“name” left out: no label occurs twice.",)
    with pytest.raises(InputError, match="No label occurs twice"):
        prepared(name, x)


def stories():
    """Each story has 30 of 300 common words, and one in four also a rare word on its topic."""
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{w}" for w in rng.integers(300, size=30)) for _ in range(200)]
    topical = np.arange(200) % 4 == 0
    for row in np.flatnonzero(topical):
        texts[row] += f" topic{row % 5}"
    return texts, topical


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_the_vocabulary_has_the_rare_words_that_tell(task):
    texts, topical = stories()
    columns = labels("story", texts, "text"), numbers("y", topical)
    topics = {f"topic{i}" for i in range(5)}
    data = prepared(*columns, task=task, words=10)
    assert topics <= set(data.encoders[0].terms)
    assert data.account.notes == ("10 words kept and 295 left out, in “story”.",)
    plain = prepared(*columns, task=task, vocabulary="commonest")
    assert not topics & set(plain.encoders[0].terms)


def test_word_scores_give_the_f_statistic():
    texts, _ = stories()
    present, rows = CountVectorizer(binary=True).fit_transform(texts).toarray(), np.arange(200)
    for target, peer, groups in ((rows % 3, f_classif, 3), (np.sin(rows), f_regression, 2)):
        shares = word_scores(bag_of(tuple(texts)), rows, target)
        f = shares / (1 - shares) * (200 - groups) / (groups - 1)
        assert np.allclose(f, peer(present, target)[0], atol=1e-8)


def test_with_no_target_words_that_are_everywhere_or_in_one_text_come_last():
    texts = ["the cat sat", "the the cat ran", "the dog", "the dog bit", "the owl"]
    data = prepared(labels("t", texts, "text"), task="clustering", words=2)
    assert data.encoders[0].terms == ("cat", "dog")


def for_distances(*columns, **options):
    return prepared(*columns, task="clustering", sensitivity="distances", **options)


@pytest.mark.parametrize("scaling", ["none", "standard", "min-max"])
def test_a_two_valued_category_counts_once_in_distances(scaling):
    data = for_distances(labels("sex", "mfm"), numbers("x", [1, 1, 1]), scaling=scaling)
    assert pdist(data.x, "sqeuclidean").tolist() == [1, 0, 1]


def test_a_rare_level_is_no_further_off_than_a_common_one():
    data = for_distances(labels("c", "abcaaa"), numbers("x", [5] * 6), scaling="standard")
    assert np.allclose(pdist(data.x[:3], "sqeuclidean"), 1)


def test_among_categories_alone_every_difference_counts_alike():
    columns = labels("two", "abab"), labels("three", "ppqr")
    differences = pdist(np.column_stack([c.values for c in columns]), "hamming")
    assert np.allclose(pdist(for_distances(*columns, scaling="auto").x) ** 2, 4 * differences)


def test_customers_are_grouped_by_their_habits_and_not_by_sex():
    rng, group = np.random.default_rng(0), np.arange(200) % 4
    sex = labels("sex", rng.choice(["f", "m"], 200).tolist())
    habits = [
        numbers(n, 50 * g + rng.normal(0, 5, 200))
        for n, g in zip("ab", divmod(group, 2), strict=True)
    ]

    def mixed(**options):
        x = for_distances(sex, *habits, scaling="auto", **options).x
        found = AgglomerativeClustering(4).fit_predict(x)
        return [len(set(sex.values[found == cluster])) == 2 for cluster in range(4)]

    assert all(mixed()) and not any(mixed(category_distance="per-feature"))
