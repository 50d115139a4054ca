from dataclasses import replace

import numpy as np

from chalkstep.engine.data.editing import (
    add_points,
    class_names,
    erase_points,
    move_point,
    sample_rows,
)
from chalkstep.engine.data.generated import generate
from chalkstep.engine.data.prepared import prepare
from tests.engine.checks import fingerprint
from tests.support import dataset

HERE = np.array([[0.25, 0.75]])


def row(data, index=-1):
    return [column.cell(index) for column in data.table.columns]


def test_edits_leave_the_original_alone_and_ids_stay_with_their_rows():
    data = dataset([[1, 2], [3, 4], [5, 6]], "ABA")
    before = fingerprint(data)
    edited = erase_points(add_points(data, (0, 1), HERE, 1), np.array([2, 99]))
    edited = move_point(edited, (1, 0), 3, (7, 8))
    assert list(edited.table.ids) == [1, 3, 4] and fingerprint(data) == before
    assert [row(edited, 1), row(edited)] == [["8", "7", "A"], ["0.25", "0.75", "B"]]


def test_any_of_nine_classes_can_be_drawn_and_keeps_its_look():
    data = add_points(generate("moons"), (0, 1), HERE, 8)
    assert class_names(data) == tuple("ABCDEFGHI") and row(data)[2] == "I"
    prepared = prepare(data, "classification", "none", "nothing")
    assert prepared.classes == ("A", "B", "I") and list(prepared.styles) == [0, 1, 8]


def test_new_classes_follow_the_names_in_use():
    assert class_names(generate("xor")) == tuple("012345678")
    assert class_names(dataset([1, 2], ["B", "cat"]))[:4] == ("B", "cat", "A", "C")
    numbered = dataset(np.eye(6)[:, :2], [2, 4] * 3)
    assert [row(add_points(numbered, (0, 1), HERE, label))[2] for label in (1, 2)] == ["4", "5"]


def test_columns_off_the_canvas_get_typical_values_or_stay_empty():
    data = dataset([[0, 0, 1, 7], [0, 0, 4, 7], [0, 0, np.nan, 7]], [1.5, 2.5, 5])
    data = replace(data, features=(0, 1, 2))
    assert row(add_points(data, (0, 4), HERE, 0)) == ["0.25", "0", "2.5", "", "0.75"]


def test_a_category_on_an_axis_snaps_to_a_level():
    data = replace(dataset([1, 2, 3], "ABC"), features=(0, 1), targets=())
    assert row(add_points(data, (0, 1), HERE, 0)) == ["0.25", "B"]
    assert row(move_point(data, (1, None), 3, (-9, 5))) == ["3", "A"]


def test_a_cleared_canvas_can_be_drawn_on():
    for name, last in (("moons", "B"), ("xor", "1"), ("line", "0.75")):
        data = generate(name)
        data = add_points(erase_points(data, data.table.ids), (0, 1), HERE, 1)
        assert list(data.table.ids) == [1] and row(data)[-1] == last


def test_a_sample_keeps_whole_rows_in_order():
    sample = sample_rows(dataset(np.arange(1, 101)), 10).table
    assert len(sample) == 10 and np.all(np.diff(sample.ids) > 0)
    assert np.array_equal(sample.columns[0].values, sample.ids)
