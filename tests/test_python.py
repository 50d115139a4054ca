"""`import chalkstep`, as a program or a notebook uses it."""

import datetime as dt
import json
import os
import re
import subprocess
import sys
from base64 import b64decode
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree as ET

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier

import chalkstep
from chalkstep.engine.algorithms import MODULES, algorithm_named
from chalkstep.engine.saving.opening import open_experiment
from main import main
from tests.support import quick_example

ROOT = Path(__file__).parent.parent
RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(40, 3))
Y = (X[:, 0] + X[:, 1] > 0).astype(int)
SHOP = {
    "size": [1.5, None, 3.0, 4.5, 2.0, 6.0, 5.5, 0.5],
    "zone": [10, 20, 10, 30, 20, None, 30, 10],
    "open": [True, False, True, None, False, True, False, True],
    "since": [dt.datetime(2024, 1, day, 6) for day in (1, 9, 4, 2, 20, 7, 3)] + [None],
    "town": ["Hull", "York", None, "York", "Hull", "York", "Hull", "Hull"],
    "sales": [12.5, 20.0, 31.0, 44.5, 19.0, 61.0, 52.0, 7.0],
}


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(capsys):
    def command(words):
        status = main([*words.split(), "--json"])
        out, error = capsys.readouterr()
        return error.removeprefix("chalkstep: ").strip() if status else json.loads(out)

    return command


def python(code):
    """What a new program prints, with no display and no platform chosen for Qt."""
    hidden = ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY")
    environment = {key: value for key, value in os.environ.items() if key not in hidden}
    start = f"import sys; sys.path.insert(0, {str(ROOT)!r}); import chalkstep\n"
    words = [sys.executable, "-W", "error::ResourceWarning", "-c", start + code]
    return subprocess.check_output(words, env=environment, text=True, timeout=300).strip()


def words_in(html):
    """The text of a run's picture."""
    svg = b64decode(re.search(r'base64,([^"]*)"', html)[1])
    return " ".join(ET.fromstring(svg).itertext())


@pytest.mark.parametrize(("name", "made"), [("notebook.md", "tree.svg"), ("python.md", "loss.svg")])
def test_the_examples_of_the_manual_run(name, made):
    page = (ROOT / "docs" / name).read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    assert Path(made).exists()


def test_importing_loads_nothing_heavy_and_painting_leaves_qt_to_the_user():
    code = """
heavy = {"PySide6", "numba", "torch", "numpy", "pandas"}
print(heavy & set(sys.modules))
run = chalkstep.run("perceptron", "and", steps=1)
run.export("before.svg")
print({"PySide6", "torch"} & set(sys.modules))
from PySide6.QtWidgets import QApplication
application = QApplication(["mine", "-platform", "minimal"])
run.export("after.svg")
print(application.platformName())
"""
    assert python(code).split() == ["set()", "set()", "minimal"]
    assert Path("before.svg").read_bytes() == Path("after.svg").read_bytes()


@pytest.mark.parametrize("name", MODULES)
def test_every_algorithm_runs_steps_and_shows(name, command):
    example = quick_example(algorithm_named(name))
    data = example if algorithm_named(name).reads else None
    run = chalkstep.run(name, data, steps=0).step()
    report = command(f"run {name} --data {example} --steps 1")
    for key in ("result", "metrics", "steps", "status", "message", "notes", "settings"):
        assert json.loads(json.dumps(getattr(run, key))) == report[key]
    first = run.explain()
    assert run.step().seek(0).seek(1).explain() == first
    assert "<p" in first._repr_html_()
    assert words_in(run._repr_html_()).strip()


def test_arrays_agree_with_scikit_learn_and_are_left_alone():
    mine = X.copy()
    means = chalkstep.run("k-means", mine, k=np.int64(3), init=X[:3], scaling="none")
    mine[:] = 0
    theirs = KMeans(3, init=X[:3], n_init=1, tol=0).fit(X)
    assert np.allclose(means.seek(0).seek(100).result["centroids"], theirs.cluster_centers_)
    assert means.predict(X) == theirs.labels_.tolist()

    y = X @ [1, 2, 3] + RANDOM.normal(size=40)
    line = chalkstep.run("linear-regression", X, y, solver="exact")
    assert np.allclose(line.predict(X[:5]), LinearRegression().fit(X, y).predict(X[:5]))
    assert line.predict(X[0]) == line.predict(X[:1])


@pytest.mark.parametrize("labels", [(0, 1), (2, 10), (False, True), ("no", "yes"), ("007", "123")])
def test_classes_come_back_as_they_were_given(labels):
    y = Series(np.array(labels)[Y], "category" if "007" in labels else "")
    run = chalkstep.run("k-nn", X, y, k=3, scaling="none")
    theirs, rows = KNeighborsClassifier(3).fit(X, y.values), X[:9] + 0.3
    assert run.predict(rows) == theirs.predict(rows).tolist()
    assert run.classes == list(labels)
    assert np.allclose(run.probabilities(rows), theirs.predict_proba(rows))


def test_an_array_has_no_guessed_target_and_no_column_is_left_out():
    table = np.column_stack([np.arange(40), X[:, 0], Y])
    for data in (table, table.tolist(), {i: table[:, i] for i in range(3)}):
        run = chalkstep.run("k-means", data, k=2)
        assert len(run.result["centroids"][0]) == 3
        assert not any("guess" in note for note in run.notes)
    for name in ("linear-regression", "network", "k-nn"):
        with pytest.raises(ValueError, match="needs a target"):
            chalkstep.run(name, table)


def test_a_target_array_is_never_learnt_from():
    amounts = Series(np.array(SHOP["sales"]), name="sales")
    by_name = chalkstep.run("linear-regression", SHOP, "sales", steps=3)
    assert chalkstep.run("linear-regression", SHOP, amounts, steps=3).result == by_name.result
    assert len(chalkstep.run("k-means", X, X[:, 0] * 2, k=2).result["centroids"][0]) == 3


class Series:
    """What is used of a column of pandas or polars."""

    def __init__(self, values, dtype="", name=None):
        self.values, self.dtype, self.name = values, dtype, name

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self.values, dtype)


def test_a_target_with_the_same_rows_in_another_order_is_refused():
    data, target = Series([1, 2, 4]), Series([3, 5, 9])
    data.index = ["a", "b", "c"]
    for target.index in (["a", "b", "c"], [0, 1, 2]):
        fitted = chalkstep.run("linear-regression", data, target, solver="exact")
        assert fitted.result["weights"] == pytest.approx([1, 2])
    target.index = ["c", "a", "b"]
    with pytest.raises(ValueError, match="another order"):
        chalkstep.run("linear-regression", data, target)


def test_lags_are_refused_of_rows_whose_index_goes_back_in_time():
    class Frame(dict):
        index = np.datetime64("2024-01-01") + np.arange(20)

    sales = Frame(sales=[n + n % 3 / 2 for n in range(20)])
    options = {"prepare": {"lags": 2}, "solver": "exact"}
    assert chalkstep.run("linear-regression", sales, "sales", **options).forecast
    sales.index = sales.index[::-1]
    with pytest.raises(ValueError, match="sort_index"):
        chalkstep.run("linear-regression", sales, "sales", **options)


def test_an_export_never_replaces_the_table_that_was_read(command):
    table = "weight,price\n1kg,3\n2kg,5\n4kg,9\n"
    Path("parcels.csv").write_text(table)
    chalkstep.run("linear-regression", "parcels.csv").save("parcels.chalk")
    assert "the data came from" in command("export parcels.chalk parcels.csv")
    assert Path("parcels.csv").read_text() == table


def shop_in(library):
    if library == "dict":
        return SHOP | {"zone": Series(SHOP["zone"], "category")}
    module = pytest.importorskip(library.removesuffix(" with NA"))
    frame = module.DataFrame(SHOP)
    if library == "polars":
        return frame.with_columns(module.col("zone").cast(str).cast(module.Categorical))
    frame = frame.convert_dtypes() if library.endswith("NA") else frame
    return frame.astype({"zone": "category"})


@pytest.mark.parametrize("library", ["dict", "pandas", "pandas with NA", "polars"])
def test_a_frame_is_read_as_the_same_table_in_a_file(library, command):
    rows = [SHOP, *zip(*SHOP.values(), strict=True)]
    lines = (",".join("" if cell is None else str(cell) for cell in row) for row in rows)
    Path("shop.csv").write_text("\n".join(lines))
    features, frame = list(SHOP)[:-1], shop_in(library)
    report = command(
        f"run linear-regression --data shop.csv --target sales --features {','.join(features)} "
        "--kind zone=category --steps 5 --predict shop.csv"
    )
    run = chalkstep.run("linear-regression", frame, "sales", features=features, steps=5)
    assert run.result == report["result"]
    assert run.predict(frame) == run.predict("shop.csv") == report["predictions"]
    assert run.notes == report["notes"]
    if hasattr(frame, "iloc"):
        assert run.predict(frame.iloc[1, ::-1]) == pytest.approx(report["predictions"][1:2])


def test_images_pictures_text_and_distances():
    images = RANDOM.integers(0, 256, (40, 8, 8))
    stacked = chalkstep.run("cnn", images, Y, steps=1)
    assert chalkstep.run("cnn", images.reshape(40, 64), Y, steps=1).result == stacked.result
    assert stacked.predict(images[0]) == stacked.predict(images)[:1]
    picture = RANDOM.integers(0, 256, (12, 10, 3))
    edges = chalkstep.run("convolution", picture).result
    assert chalkstep.run("convolution", picture / 255).result == edges
    assert "picture" in chalkstep.run("k-means", picture, k=2).views
    assert chalkstep.run("transformer", ["the cat sat on the mat"] * 50, steps=1).steps == 1
    distances = np.linalg.norm(X[:6, None] - X[:6], axis=2)
    merges = [
        chalkstep.run("hierarchical", data, scaling="none").result["merges"]
        for data in (distances, X[:6])
    ]
    assert np.allclose(*merges)


def test_the_options_of_the_command_line_are_keywords(command):
    base = "run logistic-regression --data iris"
    report = command(f"{base} --split 60/20/20 --patience 3 --seed 2 --prepare scaling=min-max")
    options = {"split": (60, 20, 20), "patience": 3, "prepare": {"scaling": "min-max"}}
    run = chalkstep.run("logistic-regression", "iris", seed=2, **options)
    assert (run.steps, run.metrics) == (report["steps"], report["metrics"])
    folded = chalkstep.run("logistic-regression", "iris", folds=3, steps=4)
    assert folded.metrics == command(f"{base} --folds 3 --steps 4")["metrics"]
    assert "folds" not in folded.step().metrics  # they were of another step


def test_a_rewound_run_is_saved_whole_with_the_other_models(command):
    run = chalkstep.run("network", X, Y, steps=9, seed=4)
    ninth = run.result
    run.seek(3).save("a.chalk")
    assert chalkstep.run("network", X, Y, steps=3, seed=4).result == run.result
    other = chalkstep.load("a.chalk", "k-nn", k=1, steps=None)
    other.save("a.chalk")
    assert command("run a.chalk --steps 0")["models"] == ["k-nn", "network"]
    again = chalkstep.load(Path("a.chalk"), "network")
    assert (again.steps, again.result) == (3, run.result)
    assert again.step(6).result == ninth


def test_a_test_score_that_was_given_out_is_saved_uncovered(command):
    def uncovered(name):
        return bool(open_experiment(Path(name), lambda _: None).experiment.project.cover.looks)

    run = chalkstep.run("k-nn", X, Y, split="80/20")
    run.save("unseen.chalk")
    assert "test" in run.metrics
    run.save("seen.chalk")
    assert uncovered("seen.chalk") and not uncovered("unseen.chalk")
    command("run unseen.chalk --save continued.chalk")
    command("run k-nn --split 80/20 --save new.chalk")
    assert uncovered("continued.chalk") and uncovered("new.chalk")


def test_exports_are_those_of_the_command_line_and_leave_the_run_in_place(command):
    run = chalkstep.run("k-means", X[:8, :2].round(1), k=2, init="random").seek(1)
    run.save("a.chalk")
    for name in ("a.svg", "a.gif", "a.csv", "a.tex", "a.py"):
        assert run.export(name) == [Path(name)]
        command(f"export a.chalk cli-{name}")
        assert Path(name).read_bytes() == Path(f"cli-{name}").read_bytes()
        assert run.steps == 1
    assert run.export("w.pdf", worksheet=True) == [Path("w.pdf"), Path("w-key.pdf")]
    big = chalkstep.run("k-means", steps=0)
    big.save("b.chalk")
    for options, words in (({"view": "x"}, "--view x"), ({"worksheet": True}, "--worksheet")):
        with pytest.raises(ValueError) as error:
            big.export("b.pdf", **options)
        assert str(error.value) == command(f"export b.chalk b.pdf {words}")


def test_a_notebook_gets_pictures_and_users_text_stays_text(monkeypatch):
    shown = []
    ipython = SimpleNamespace(
        get_ipython=lambda: SimpleNamespace(kernel=None),
        display=SimpleNamespace(display_html=lambda html, raw: shown.append(html)),
    )
    name = "<i>$a$</i>"
    run = chalkstep.run("decision-tree", {name: X[:, 0], "b": X[:, 1], "<u>c": Y}, steps=1)
    monkeypatch.setitem(sys.modules, "IPython", ipython)
    run.show()
    assert shown == [run._repr_html_()]
    assert name in words_in(shown[0]) and name in run.explain()
    typeset = run.explain()._repr_html_()
    assert "<svg" in typeset and "&lt;i&gt;" in typeset and "&lt;u&gt;" in shown[0]
    assert not re.search("<[iu]>", typeset + shown[0])


@pytest.mark.parametrize(
    ("words", "arguments", "keywords"),
    [
        ("k-mean", ["k-mean"], {}),
        ("k-means --set k=0", ["k-means"], {"k": 0}),
        ("k-means --set kk=1", ["k-means"], {"kk": 1}),
        ("k-means --data nowhere", ["k-means", "nowhere"], {}),
        ("k-means --split 80/20", ["k-means"], {"split": "80/20"}),
        ("k-nn --data iris --target colour", ["k-nn", "iris", "colour"], {}),
        ("k-nn --prepare missing=guess", ["k-nn"], {"prepare": {"missing": "guess"}}),
    ],
)
def test_bad_input_gets_the_sentence_of_the_command_line(words, arguments, keywords, command):
    with pytest.raises(ValueError) as error:
        chalkstep.run(*arguments, **keywords)
    assert str(error.value) == command(f"run {words}")


@pytest.mark.parametrize(
    ("attempt", "complaint"),
    [
        (lambda: chalkstep.run("k-means", [[1, 2], [3]]), "same length"),
        (lambda: chalkstep.run("k-means", {"a": [1, 2], "b": [3]}), "same length"),
        (lambda: chalkstep.run("k-means", []), "empty"),
        (lambda: chalkstep.run("k-means", 3), "not int"),
        (lambda: chalkstep.run("k-means", X * 1j), "neither real numbers"),
        (lambda: chalkstep.run("k-means", X, steps=-1), "steps: “-1” is not a whole"),
        (lambda: chalkstep.run("k-means", X).seek(1.5), "step: “1.5” is not a whole"),
        (lambda: chalkstep.run("k-means", X).predict([[1, 2]]), "have 2 columns"),
        (lambda: chalkstep.run("k-means", X).save("table.csv"), "does not end in .chalk"),
        (lambda: chalkstep.run("k-means", X).export("no/a.svg"), "a.svg"),
        (lambda: chalkstep.run("k-nn", X, Y[1:]), "39 values, and the data has 40"),
        (lambda: chalkstep.run("k-nn", X, 2), "column’s name"),
        (lambda: chalkstep.run("pca", X).predict(X), "cannot predict"),
        (lambda: chalkstep.run("q-learning", X), "reads no data"),
        (lambda: chalkstep.run("convolution", X * 1000), "A picture is"),
        (lambda: chalkstep.run("a.chalk"), "chalkstep.load"),
        (lambda: chalkstep.load("a.chalk"), "a.chalk"),
    ],
)
def test_other_bad_input_is_named(attempt, complaint):
    with pytest.raises(ValueError, match=complaint):
        attempt()


def test_list_prints_the_textbook(capsys, command):
    source = (ROOT / "engine/algorithms/perceptron/textbook.py").read_text(encoding="utf-8")
    assert main(["list", "perceptron", "--code"]) == 0
    assert capsys.readouterr().out == source == command("list perceptron --code")["code"]
    assert "needs an algorithm" in command("list --code")
