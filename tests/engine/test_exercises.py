"""A small table is worked in its own numbers, and can be typed as the book prints it."""

import math

import numpy as np
import pytest
from sklearn.cluster import DBSCAN

import chalkstep
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.expressions import number_of
from chalkstep.engine.data.cell_editing import new_table, set_cells
from chalkstep.engine.data.preparation import Preparation

LINE = {"x": [2, 3, 4, 5, 6], "y": [3, 4, 5, 6, 7]}
HOUSES = {"x": [1400, 1600, 1700, 1875, 1100], "y": [245e3, 312e3, 279e3, 308e3, 199e3]}
EIGHT = [[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9]]
FORMERLY = {"exercise": False}


def is_scaled(run):
    return any("standardised" in note for note in run.notes)


def test_one_step_of_descent_is_the_books():
    def line(**options):
        run = chalkstep.run("linear-regression", LINE, "y", learning_rate=0.01, steps=1, **options)
        return run.predict({"x": [0, 1]}), is_scaled(run)

    assert line() == (pytest.approx([0.1, 0.54]), False)
    assert line(prepare=FORMERLY) == (pytest.approx([0.02, 0.04]), True)
    assert not Preparation.saved({}).exercise


@pytest.mark.parametrize("x", [HOUSES["x"], [2001, 2002, 2003, 2004, 2005], [61, 62, 63, 64, 66]])
def test_what_descent_could_not_learn_is_still_scaled(x):
    run = chalkstep.run("linear-regression", HOUSES | {"x": x}, "y")
    best = np.polyval(np.polyfit(x, HOUSES["y"], 1), x)
    assert is_scaled(run) and run.predict({"x": x}) == pytest.approx(best, rel=1e-5)


@pytest.mark.parametrize(("rows", "scaled"), [(20, False), (21, True)])
def test_an_exercise_has_up_to_twenty_rows(rows, scaled):
    x = np.linspace(1, 9, rows)
    assert is_scaled(chalkstep.run("linear-regression", {"x": x, "y": x}, "y", steps=1)) == scaled


def test_a_network_scales_only_an_exercise_that_needs_it_and_says_so():
    assert not is_scaled(chalkstep.run("network", LINE, "y", steps=1))
    far = {name: 10 * np.array(values) for name, values in LINE.items()}
    notes = chalkstep.run("network", far, "y", steps=1).notes
    assert "The arithmetic uses standardised features. The target is standardised." in notes


def test_least_squares_claims_no_scaling_of_its_sums():
    run = chalkstep.run("linear-regression", HOUSES, "y", solver="exact", degree=2)
    notes = " ".join(run.notes)
    assert "sums are not scaled" in notes and "arithmetic uses" not in notes


def test_k_means_on_eight_points():
    run = chalkstep.run("k-means", EIGHT, k=3, init=[EIGHT[0], EIGHT[3], EIGHT[6]], steps=1)
    assert run.result["centroids"] == [[2, 10], [6, 6], [1.5, 3.5]] and not is_scaled(run)


@pytest.mark.parametrize(("times", "scaled"), [(20, False), (1000, True)])
def test_distances_are_scaled_only_if_a_feature_would_be_lost(times, scaled):
    assert is_scaled(chalkstep.run("k-means", np.array(EIGHT) * [1, times], steps=1)) == scaled


@pytest.mark.parametrize(("least", "eps"), [(2, 1.5), (3, 2.3), (5, 5.1)])
def test_the_automatic_radius_makes_half_of_a_few_points_core(least, eps):
    result = chalkstep.run("dbscan", EIGHT, min_points=least).result
    core = DBSCAN(eps=eps, min_samples=least).fit(EIGHT).core_sample_indices_
    assert result["eps"] == eps and 4 <= len(core) < 8
    assert np.flatnonzero(result["core"]).tolist() == core.tolist()


def test_an_older_table_keeps_its_radius():
    assert chalkstep.run("dbscan", EIGHT, prepare=FORMERLY).result["eps"] == 11


def test_numbers_can_be_formulas():
    typed = ["1/3", "sqrt(10)", "−0,5", "1e-3", "max(1,2)"]
    assert list(map(number_of, typed)) == [1 / 3, math.sqrt(10), -0.5, 0.001, 2]


@pytest.mark.parametrize("text", ["", "ten", "1/0", "sqrt(-1)", "sqrt(10", "1<2", "1 2", "9^999"])
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="is not a number"):
        number_of(text)


def test_a_fraction_in_a_cell_is_a_number_but_a_range_or_a_date_is_not():
    dataset = set_cells(new_table("regression"), 0, 0, [["1/3", "10-20"], ["sqrt(4)", "20-30"]])
    x, y = dataset.table.columns
    assert (x.form, x.values.tolist(), y.levels) == ("number", [1 / 3, 2], ("10-20", "20-30"))
    for text in ("2024-01-31", "1/3/2024", "1/0"):
        with pytest.raises(InputError, match="is not a number"):
            set_cells(dataset, 0, 0, [[text]])
