import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.catalogue import data_names, load_data
from chalkstep.engine.data.generated import RECIPES, WORKED, generate
from tests.engine.checks import fingerprint


def arrays(data):
    values = np.column_stack([column.values for column in data.table.columns])
    return values[:, :-1], values[:, -1]


@pytest.mark.parametrize("name", RECIPES)
def test_a_set_has_the_size_asked_for_and_follows_its_seed(name):
    assert [len(generate(name, size).table) for size in (0, 1, 77)] == [0, 1, 77]
    first, again, other = (fingerprint(generate(name, 20, 0.1, seed)) for seed in (1, 1, 2))
    assert first == again != other
    assert name in WORKED or np.abs(arrays(generate(name))[0]).max() < 4


def test_the_gates_have_their_truth_tables():
    x, _ = arrays(generate("and"))
    assert x.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    a, b = x.T.astype(bool)
    for gate, opposite, truth in (
        ("and", "nand", a & b),
        ("or", "nor", a | b),
        ("xor", "xnor", a ^ b),
    ):
        assert np.array_equal(arrays(generate(gate))[1], truth)
        assert np.array_equal(arrays(generate(opposite))[1], ~truth)
    assert [values.tolist() for values in arrays(generate("not"))] == [[[0], [1]], [1, 0]]


def test_the_noisy_sine_is_the_course_s():
    assert len(generate("sine").table) == 45
    x, y = arrays(generate("sine", 20_000))
    assert np.std(y - np.sin(2.5 * x[:, 0]) - 0.25 * x[:, 0]) == pytest.approx(0.28, abs=0.005)
    assert (x.min(), x.max()) == pytest.approx((-2, 2), abs=0.01)


@pytest.mark.parametrize("name", ["two-blobs", "blobs", "moons", "circles", "spiral"])
def test_classes_can_be_learnt_and_only_blobs_by_a_line(name):
    x, y = arrays(generate(name))
    assert KNeighborsClassifier(3).fit(x, y).score(*arrays(generate(name, seed=1))) > 0.95
    assert (LinearSVC().fit(x, y).score(x, y) > 0.97) == ("blobs" in name)


def test_the_catalogue_loads_names_before_files(tmp_path, monkeypatch):
    assert len(set(data_names())) == len(data_names())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "iris").write_text("x,y\n1,2\n3,5\n")
    sources = ("iris", "./iris", tmp_path / "iris", "xor")
    assert [len(load_data(source).table) for source in sources] == [150, 2, 2, 4]
    assert "Fisher" in load_data("iris").credit
    assert fingerprint(load_data("moons", 3)) == fingerprint(generate("moons", seed=3))
    with pytest.raises(InputError, match="no file or data set “irises”"):
        load_data("irises")
