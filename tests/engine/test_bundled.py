"""The bundled tables hold what their sources say."""

import numpy as np
import pytest
from sklearn import datasets

from engine.data.bundled import BUNDLED
from tools.make_data import write_tables


def test_the_files_are_what_the_tool_writes(tmp_path):
    write_tables(tmp_path)
    written = {path.stem: path.read_text("utf-8") for path in tmp_path.iterdir()}
    assert written == {name: table.path.read_text("utf-8") for name, table in BUNDLED.items()}


@pytest.mark.parametrize("name", BUNDLED)
def test_the_last_column_is_the_target_and_the_rest_are_features(name):
    reading = BUNDLED[name].load()
    assert reading.features + reading.targets == tuple(range(len(reading.table.columns)))
    assert len(reading.targets) == 1
    assert reading.notes == ()


@pytest.mark.parametrize(
    ("name", "classes"),
    [
        ("iris", ["setosa", "versicolor", "virginica"]),
        ("wine", "ABC"),
        ("breast-cancer", ["malignant", "benign"]),
        ("digits", "0123456789"),
    ],
)
def test_public_tables_match_scikit_learn(name, classes):
    bunch = getattr(datasets, "load_" + name.replace("-", "_"))()
    *features, target = BUNDLED[name].load().table.columns
    np.testing.assert_array_equal(np.column_stack([each.values for each in features]), bunch.data)
    assert target.levels == tuple(sorted(classes))
    assert [target.levels[int(code)] for code in target.values] == [
        classes[code] for code in bunch.target
    ]


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_anscombe_has_the_published_statistics(number):
    x, y = (column.values for column in BUNDLED[f"anscombe-{number}"].load().table.columns)
    assert (x.mean(), x.var(ddof=1)) == (9, 11)
    assert (y.mean(), y.var(ddof=1)) == pytest.approx((7.5, 4.125), abs=0.003)
    assert np.polyfit(x, y, 1) == pytest.approx([0.5, 3], abs=0.003)
    assert np.corrcoef(x, y)[0, 1] == pytest.approx(0.816, abs=0.001)


def test_house_prices_have_a_category_gaps_and_outliers():
    columns = BUNDLED["house-prices"].load().table.columns
    price = columns[-1].values
    assert columns[3].levels == ("centre", "suburb", "village")
    assert sum(np.isnan(column.values).sum() for column in columns) == 7
    assert np.flatnonzero(abs(price - price.mean()) > 3 * price.std()).tolist() == [37, 84]


def test_spam_is_text_with_imbalanced_classes():
    message, label = BUNDLED["spam"].load().table.columns
    assert (message.kind, label.levels) == ("text", ("ham", "spam"))
    assert (len(label.values), label.values.sum()) == (240, 36)
