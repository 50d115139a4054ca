"""Slips in typing a book's exercise, and going on from it to a project."""

from dataclasses import replace

import pytest

import chalkstep
from chalkstep.engine.data.cell_editing import new_table, set_cells
from chalkstep.engine.data.headings import AS_HEADINGS, has_typed_headings, with_headings
from chalkstep.engine.session.notices import run_notes
from chalkstep.engine.session.session import Session


def typed(task, text):
    dataset = new_table(task)
    for row, line in enumerate(text.split(";")):
        for index, cell in enumerate(line.split()):
            dataset = set_cells(dataset, row, index, [[cell]])
    return dataset


def offered(algorithm, dataset):
    session = Session(algorithm, dataset, {}, 0)
    if session.problem:
        return session.problem.fixes
    moment = session.moment()
    notes = run_notes(session.algorithm, moment.state, moment.job)
    return [fix for note in notes for fix in note.fixes]


@pytest.mark.parametrize(
    ("algorithm", "task", "text", "kinds"),
    [
        ("decision-tree", "classification", "Sky Age Go;sun 3 1;rain 1/2 0;sun 4 1", "cnc"),
        ("linear-regression", "regression", "Hours Mark;1 50;2 60;3 75", "nn"),
        ("k-means", "clustering", "x y;1 1;2 1;4 3", "nn"),
    ],
)
def test_headings_typed_as_a_row_can_be_made_the_headings(algorithm, task, text, kinds):
    dataset = typed(task, text)
    assert AS_HEADINGS in offered(algorithm, dataset)
    mended = with_headings(dataset)
    headings, first, *_ = (line.split() for line in text.split(";"))
    assert list(mended.table.names) == headings and list(mended.table.ids) == [1, 2, 3]
    assert [column.cell(0) for column in mended.table.columns] == first
    assert "".join(column.kind[0] for column in mended.table.columns) == kinds
    assert not {*headings} & {level for c in mended.table.columns for level in c.levels}
    assert AS_HEADINGS not in offered(algorithm, mended)


@pytest.mark.parametrize(
    "text",
    ["fog calm yes;sun low no;sun high yes;rain low no", "fog 1 maybe;a 2 no;b 3 no;a 4 yes"],
)
def test_a_rare_first_row_is_not_taken_for_headings(text):
    assert not has_typed_headings(typed("classification", text))


def test_a_sigmoid_output_is_said_to_fall_short_of_large_targets():
    def message(targets):
        return chalkstep.run("network", [1, 2, 3], targets, output="sigmoid", steps=1).message

    assert "never reach a target of 80.5" in message([0.5, 20, 80.5])
    assert "never reach" not in message([0.5, 0.2, 1])


@pytest.mark.parametrize(("plus", "minus"), [("+1", "-1"), ("+", "-"), ("1", "−1"), ("1", "0")])
@pytest.mark.parametrize("algorithm", ["perceptron", "logistic-regression", "svm"])
def test_the_class_with_a_minus_is_the_negative_one(algorithm, plus, minus):
    dataset = typed("classification", f"2 1 {plus};0 -1 {minus};1 3 {plus};-1 0 {minus}")
    assert Session(algorithm, dataset, {}, 0).moment().job.data.classes == (minus, plus)


def test_signed_classes_keep_their_order_in_an_older_file():
    dataset = typed("classification", "2 1 +1;0 -1 -1;1 3 +1")
    older = replace(dataset, preparation=dataset.preparation.changed({"signs": False}))
    assert Session("perceptron", older, {}, 0).moment().job.data.classes == ("+1", "-1")
