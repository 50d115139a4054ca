"""Words and figures in the pictures say what is so, and are not cut."""

from dataclasses import replace

import numpy as np
import pytest

from chalkstep.engine.algorithms import algorithm_named
from chalkstep.engine.base.arithmetic import num, total
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.contract.textbook import value_text
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.default_axes import telling_axes
from chalkstep.engine.data.generated import generate
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.grid import text_grid
from chalkstep.engine.scene.marks import Labels, Points
from chalkstep.engine.session.frame import track_of
from tests.support import dataset, run

PANEL = View(456, 280)


def scene(session, key, view=PANEL):
    return session.frame({key: view}).scenes[key]


def named(data, *names):
    """With other names for its first columns."""
    own = data.table.columns
    columns = [replace(column, name=name) for column, name in zip(own, names, strict=False)]
    return replace(data, table=replace(data.table, columns=(*columns, *own[len(names) :])))


def texts(picture):
    return [text for mark in picture.marks if isinstance(mark, Labels) for text in mark.texts]


def test_a_threshold_far_from_zero_keeps_the_figures_that_matter():
    latitudes = np.linspace(24.93211, 25.01457, 40)
    session = run("decision-tree", dataset(latitudes[:, None], np.where(latitudes > 24.96, *"ab")))
    [cut] = [float(text.split("≤")[1]) for text in texts(scene(session, "tree")) if "≤" in text]
    assert np.array_equal(latitudes > cut, latitudes > 24.96)


def test_a_crowded_leaf_drops_its_count_rather_than_cut_it():
    marks = scene(run("decision-tree", load_data("iris")), "tree").marks
    leaves = [mark for mark in marks if isinstance(mark, Labels) and "(" in "".join(mark.texts)]
    assert all(5.5 * len(mark.texts[0]) < mark.room for mark in leaves if "≤" not in mark.texts[0])


def test_a_long_heading_takes_room_from_short_columns():
    header = ["point", "flipper length in mm", "class", "rank"]
    marks = text_grid(header, [["1", "181", "A", "2"]], Rect(0, 400, 100, 0))
    rooms = {text: mark.room for mark in marks if isinstance(mark, Labels) for text in mark.texts}
    assert rooms[header[1]] > 130 and sum(rooms[name] for name in header) <= 400


def test_rings_are_explained_only_if_there_are_some():
    assert "rings" in scene(run("perceptron", generate("two-blobs"), 0), "canvas").caption
    assert "rings" not in scene(run("perceptron", generate("two-blobs")), "canvas").caption


def test_a_perceptron_that_tells_one_of_three_classes_has_not_converged():
    moment = (session := run("perceptron", load_data("iris"))).moment()
    assert moment.state.status == "finished"
    assert "never right" in session.algorithm.notice(moment.state, moment.job).text


def test_covariances_of_categories_are_not_called_correlations(tmp_path):
    rows = [f"{1000 * (i % 7) + 0.5},{i / 9},{'abc'[i % 3]}x" for i in range(60)]
    (path := tmp_path / "mixed.csv").write_text("\n".join(["mass,length,island", *rows]))
    data = load_data(str(path))
    session = run("pca", type(data)(data.name, data.table, (0, 1, 2), ()), scaling="standard")
    assert "correlations" not in scene(session, "covariance").caption


def test_a_wall_of_figures_is_not_written_out():
    def lengths(values):
        line = Worked("s", total(values, lambda i: num(values[i]) ** 2), 0.0)
        return Explanation("", lines=[line]).sum_lengths()

    assert lengths(np.arange(30.0)) == [30] and lengths(-np.sqrt(np.arange(30.0) + 2) / 7) == []


def test_a_deep_model_has_a_curve_within_its_first_epoch():
    pytest.importorskip("torch")
    timeline, losses = run("autoencoder", load_data("digits"), 0).timeline, []
    for _ in range(3):
        timeline.forward(1)
        losses.append(timeline.stop.state.loss)
    [batches] = track_of(timeline).charts()[0].series
    assert batches.xy[1:, 1].tolist() == losses and 0 < batches.xy[-1, 0] < 1
    timeline.forward(timeline.segments[0].parts - 3)
    assert track_of(timeline).charts()[0].series[0].xy[:, 0].tolist() == [0, 1]


def test_each_centroid_has_its_symbol_beside_its_name_under_long_headings():
    picture = scene(run("k-means", load_data("iris"), 2), "clusters", View(600, 400))
    [symbols] = [mark for mark in picture.marks if isinstance(mark, Points)]
    labels = [mark for mark in picture.marks if isinstance(mark, Labels)]
    places = {text: xy for mark in labels for text, xy in zip(mark.texts, mark.xy, strict=True)}
    assert np.allclose(np.add(symbols.xy, (21, 0)), [places[name] for name in ("μ₁", "μ₂", "μ₃")])


def test_centroids_with_long_figures_are_listed_by_feature():
    x = np.random.default_rng(0).normal(size=(30, 6))
    x[:10] = -1.234e-12 + 1e-13 * x[:10]
    x[10:] += np.repeat([[20], [40]], 10, axis=0)
    assert "x6" in texts(scene(run("k-means", dataset(x), scaling="none"), "clusters"))


def test_a_move_in_scaled_units_says_so_among_the_users_own():
    for scaling, title in (("standard", "moved (scaled)"), ("none", "moved")):
        session = run("k-means", generate("blobs"), 1, scaling=scaling)
        assert title in texts(scene(session, "clusters"))


@pytest.mark.parametrize(("size", "written"), [(1, True), (0.003, False)])
def test_a_matrix_has_its_numbers_whole_or_not_at_all(size, written):
    x = size * np.random.default_rng(0).normal(size=(40, 7))
    session = run("discriminant", dataset(x, list("ab") * 20), scaling="none")
    marks = scene(session, "matrices", View(456, 360)).marks
    numbers = [mark for mark in marks if isinstance(mark, Labels) and len(mark.texts) == 49]
    assert bool(numbers) == written


def test_a_threshold_is_the_same_everywhere_and_outlasts_a_long_name():
    data = dataset([12.34567, 975.43219, 987.76543, 2345.6789], list("aabb"))
    session = run("decision-tree", named(data, "distance to the nearest station in metres"))
    assert any(text.endswith("≤ 981.6") for text in texts(scene(session, "tree")))
    [question] = [text for text in texts(scene(session, "candidates")) if "≤" in text]
    assert question.endswith("… ≤ 981.6") and len(question) <= 36


@pytest.mark.parametrize("name", ["pca", "t-sne"])
def test_colours_that_the_model_never_sees_have_a_legend(name):
    iris = load_data("iris")
    legend = scene(run(name, iris, 1), "canvas").legend
    assert [key.label for key in legend if key.sign == "class"] == list(iris.classes.levels)
    bare = scene(run(name, dataset(np.random.default_rng(0).normal(size=(40, 3))), 1), "canvas")
    assert "class" not in [key.sign for key in bare.legend]


def test_weights_that_differ_from_the_arithmetics_say_their_units():
    for scaling, said in (("standard", True), ("none", False)):
        session = run("linear-regression", generate("line"), 2, scaling=scaling)
        assert ("data's units" in scene(session, "diagram").caption) == said


def test_a_stumps_caption_does_not_lean_on_rings_that_are_not_there():
    session = run("adaboost", dataset([1, 2, 3, 4], list("aabb")), 0)
    session.timeline.next_phase()
    session.timeline.next_phase()
    assert scene(session, "canvas").caption.startswith("This stump's error is the weight")


def test_a_nodes_rows_have_the_figures_that_its_threshold_tells_apart():
    longitudes = [121.5301, 121.5302, 121.5401, 121.5402]
    session = run("decision-tree", dataset(longitudes, list("aabb")), 0)
    assert {str(value) for value in longitudes} <= set(texts(scene(session, "rows")))


def test_rows_of_categories_are_clustered_along_their_components():
    tennis = load_data("play-tennis")
    assert telling_axes(tennis, "clustering") == "pca"


def test_the_code_shows_a_six_row_exercise_whole():
    assert value_text(np.arange(6)) == "[0, 1, 2, 3, 4, 5]"
    assert value_text(np.arange(7)) == "shape 7: [0, 1, 2, 3, …]"


def test_the_code_has_no_orders_for_a_formatter():
    assert "fmt:" not in algorithm_named("network").textbook().source
