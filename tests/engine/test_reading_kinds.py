"""Course files that a careless reading spoils, and what the data set remembers of the reading."""

import datetime as dt
from dataclasses import replace
from itertools import chain
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.cell_editing import rename_column, set_cells, set_kind, set_role
from chalkstep.engine.data.reading.options import ReadOptions
from chalkstep.engine.data.reading.reader import read_table
from chalkstep.engine.data.reading.report import describe
from chalkstep.engine.saving.opening import open_experiment
from chalkstep.engine.session.session import Session
from tests.engine.files import save


def csv(header, rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [header.split(","), *rows])


def cells(reading, index):
    column = reading.table.columns[index]
    return [column.cell(row) for row in range(len(reading.table))]


def roles(reading):
    names = reading.table.names
    return [names[i] for i in reading.features], [names[i] for i in reading.targets]


def second(*texts, **options):
    """Read the texts as the second column of a table with commas."""
    rows = [(7 * row % 5, f'"{text}"') for row, text in enumerate(texts)]
    return read_table(csv("n,v", rows), ReadOptions(**options))


def test_sentences_that_spill_into_nameless_columns_are_joined():
    rows = [("ham", f"meet me at gate {n} tonight", "", "", "") for n in range(20)]
    rows[14] = ("spam", "win a car", " or a boat", " today", "")
    reading = read_table(csv("v1,v2,,,", rows))
    assert (len(reading.table), roles(reading)) == (20, (["v2"], ["v1"]))
    assert cells(reading, 1)[14] == "win a car, or a boat, today"
    assert not reading.origin.plain


@pytest.mark.parametrize("padding", ["", ",,"])
@pytest.mark.parametrize("length", [3, 1004, 1005, 1006, 1007])  # about where a block ends
def test_a_second_section_is_joined_to_the_first(padding, length):
    part = csv("rain,wind,fire", [(n % 7 / 2, n % 5, "no") for n in range(length)])
    reading = read_table(f"East{padding}\n{part}West side{padding}\n{part}")
    assert len(reading.table) == 2 * length
    assert reading.origin.skipped == (1, length + 3, length + 4)
    assert f"Line {length + 3}: skipped as the title of a section." in reading.notes


@pytest.mark.parametrize("numbers", [(2, 3, 7, 11), (9, 2, 30, 4)])
def test_rows_that_r_numbered_before_a_filter(numbers):
    reading = read_table('"a" "b"\n' + "".join(f'"{n}" {n / 4} 0.5\n' for n in numbers))
    assert roles(reading) == (["a"], ["b"])
    assert cells(reading, 0) == list(map(str, numbers))


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ('Q1,Q2,Q3\nYour age?,Hours you sleep,Fit?\n{"id":1},{"id":2},{"id":3}', "Q1 Q2 Q3"),
        (",X1,Y\nID,limit,default", "ID limit default"),
        ("X1,X2,Y\ncm,kg,[s]", "X1 X2 Y"),
        ("Plot,Leaf,\nplot,width,length", "plot width length"),
    ],
)
def test_headers_of_several_lines(head, names):
    reading = read_table(head + "\n" + "".join(f"{n},{n * n},{n % 2}\n" for n in range(6)))
    assert (list(reading.table.names), len(reading.table)) == (names.split(), 6)


def test_any_skipped_line_can_be_overruled():
    text = "Oak,,\nname,girth,age\nElm,2.5,30\n# Ash,,\nFir,1.5,12\nYew,3.5,80\nTotal,7.5,122\n"
    assert list(read_table(text).skipped) == [1, 4, 7]
    kept = read_table(text, ReadOptions(lines={1: "data", 4: "data", 7: "data", 5: "skip"}))
    assert cells(kept, 0) == ["Oak", "Elm", "# Ash", "Yew", "Total"]
    assert kept.skipped == {5: "Fir, 1.5, 12"}
    named = read_table(text, ReadOptions(lines={3: "names"}))
    assert (named.table.names, list(named.skipped)) == (("Elm", "2.5", "30"), [1, 2, 4, 7])


def test_a_faulty_row_can_be_skipped():
    text = "a,b,c\n1,2,3\n4 5,6\n7,8,9\n"
    with pytest.raises(InputError, match="Line 3") as raised:
        read_table(text)
    assert cells(read_table(text, ReadOptions(**raised.value.fixes[0].changes)), 0) == ["1", "7"]


def test_rows_of_separators_can_be_kept():
    reading = read_table("a,b\n1,7\n,\n\n3,8\n,\n", ReadOptions(keep_empty=True))
    assert cells(reading, 0) == ["1", "", "3", ""]
    assert "Line 4: skipped as blank." in reading.notes


def test_lists_of_choices_are_not_decimals():
    assert cells(second("1,3", "2", "2,4", "3"), 1) == ["1,3", "2", "2,4", "3"]
    assert cells(second("1,3", "2", kinds={1: "number"}), 1) == ["1.3", "2"]
    assert cells(second("1,5", "2", "2,5"), 1) == ["1.5", "2", "2.5"]
    assert cells(second("3,1", "2", "2,4"), 1) == ["3.1", "2", "2.4"]
    assert cells(read_table("n;v\n1;1,3\n1;2\n"), 1) == ["1.3", "2"]


@pytest.mark.parametrize(
    ("texts", "values", "unit"),
    [
        (("5%", "0.07", "0", "12%"), [0.05, 0.07, 0, 0.12], ""),
        (("5%", "7", "0.5"), [5, 7, 0.5], "%"),
        (("5%", "0", "7%"), [5, 0, 7], "%"),
    ],
)
def test_percentages_come_to_one_scale(texts, values, unit):
    column = second(*texts).table.columns[1]
    assert (column.values.tolist(), column.unit) == (values, unit)


@pytest.mark.parametrize(("texts", "merged"), [("AA Aa aa Aa", False), ("no No NO no", True)])
def test_letter_case_is_merged_unless_it_matters(texts, merged):
    for choice, one in (({}, merged), ({1: not merged}, not merged)):
        reading = second(*texts.split(), merge_case=choice)
        assert len(reading.table.columns[1].levels) == (1 if one else 3)
        assert reading.options.merge_case == {1: one}


@pytest.mark.parametrize(
    ("texts", "label"),
    [("EU NA SA", True), ("APAC NA", True), ("Gd NA TA", False), ("M F NA", False)],
)
def test_na_is_a_label_among_codes(texts, label):
    assert ("NA" in cells(second(*texts.split()), 1)) == label
    assert ("NA" in cells(second(*texts.split(), na_label={1: not label}), 1)) != label


def test_ones_beside_blanks_are_ticks():
    assert second("1", "", "1", "", "").table.columns[1].levels == ("1",)
    assert second("1", "", "0", "", "").table.columns[1].kind == "number"


@pytest.mark.parametrize(
    ("name", "place", "rows", "kept"),
    [
        ("Point", 0, 5, False),
        ("Day", 0, 14, False),
        ("row", 1, 8, False),
        ("zeile", 1, 40, False),
        ("hours", 0, 12, True),
        ("Year", 0, 40, True),
        ("pages", 0, 12, True),
        ("rank", 2, 40, True),
    ],
)
def test_counters_are_left_out_and_measurements_stay(name, place, rows, kept):
    names, table = ["a", "b"], [[n * 7 % 11, n * 5 % 13] for n in range(rows)]
    names.insert(place, name)
    for number, row in enumerate(table, 1):
        row.insert(place, number)
    reading = read_table(csv(",".join(names), table))
    assert (name in chain(*roles(reading))) == kept
    assert any(f"“{name}” is left out" in note for note in reading.notes) != kept


def test_a_counter_may_have_lost_rows():
    rows = [(n * 7 % 5, n, n * n % 7) for n in (1, 2, 4, 5, 6)]
    assert roles(read_table(csv("a,row,y", rows))) == (["a"], ["y"])


def test_a_counter_stays_if_it_is_the_only_feature():
    assert roles(read_table(csv("Day,sold", [(1, 5), (2, 9), (3, 8)]))) == (["Day"], ["sold"])


def test_classes_that_come_first():
    fungi = [("ep"[n % 2], *("xyz"[n // k % 3] for k in range(1, 8))) for n in range(40)]
    letters = [(chr(65 + n % 26), n % 16, n % 7, n % 5) for n in range(80)]
    for rows in (fungi, letters):
        assert read_table("".join(",".join(map(str, row)) + "\n" for row in rows)).targets == (0,)
    assert read_table("type,cap,place\nok,bell,wood\nbad,bell,wood\n").targets == (0,)


@pytest.mark.parametrize(("name", "task"), [("label", "classification"), ("target", "regression")])
def test_a_label_holds_classes_however_many(name, task):
    dataset = read_table(csv(f"x,{name}", [(n / 3, n % 40) for n in range(120)])).dataset("")
    assert dataset.natural_task == task
    classes = Session("k-nn", dataset).moment().job.data.classes
    assert classes == (tuple(map(str, range(40))) if task == "classification" else ())
    words = read_table(csv("x,class", [(n / 3, f"c{n % 150}") for n in range(200)]))
    assert (words.targets, len(words.table.columns[1].levels)) == ((1,), 150)


def test_many_labels_that_repeat_are_a_category():
    reading = read_table(csv("city,y", [(f"town {n % 300}", n / 7) for n in range(1500)]))
    assert reading.table.columns[0].kind == "category"


@pytest.mark.parametrize(("name", "clustered"), [("children", 3), ("cluster", 2), ("class", 2)])
def test_clustering_leaves_out_only_likely_classes(name, clustered):
    dataset = read_table(csv(f"a,b,{name}", [(n * n, n / 2, n % 3) for n in range(9)])).dataset("")
    assert len(dataset.roles("clustering").features) == clustered
    assert len(set_role(dataset, 2, "target").roles("clustering").features) == 2
    assert len(rename_column(dataset, 2, "z").roles("clustering").features) == clustered


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2024-03-15", (2024, 3, 15)),
        ("2024/3/15 9:30", (2024, 3, 15, 9, 30)),
        ("2024-03-15T10:00:05+02:00", (2024, 3, 15, 8, 0, 5)),
        ("15.03.2024", (2024, 3, 15)),
        ("3/15/24 12:05 AM", (2024, 3, 15, 0, 5)),
        ("15-Mar-99", (1999, 3, 15)),
        ("March 15, 2024", (2024, 3, 15)),
        ("1949-03", (1949, 3, 1)),
    ],
)
def test_dates(text, moment):
    reading, moment = second(text, "NA"), dt.datetime(*moment)
    column = reading.table.columns[1]
    assert column.values[0] == pytest.approx(
        moment.replace(tzinfo=dt.UTC).timestamp() / 86400, abs=1e-9
    )
    assert cells(reading, 1) == [str(moment).removesuffix(" 00:00:00"), ""]
    assert describe(reading)["columns"][1]["kind"] == "date"


def test_a_slip_among_dates_is_a_gap():
    reading = second(*(f"2024-01-{day:02}" for day in range(20, 33)))
    assert cells(reading, 1)[-2:] == ["2024-01-31", ""]
    assert "Line 14: “v” is not a date, and was read as missing." in reading.notes


def test_a_doubtful_date_is_named_and_can_be_settled():
    reading = second("01/01/2024", "01/02/2024")
    assert any(
        "“01/02/2024” (line 3) could be 2024-02-01 or 2024-01-02" in n for n in reading.notes
    )
    assert cells(second("01/02/2024", day_first=False), 1) == ["2024-01-02"]
    for text in ("a,b\n01/02/2024,01/20/2024\n", "a,b\n01/02/2024,1\n01/20/2024,2\n"):
        reading = read_table(text)
        assert cells(reading, 0)[0] == "2024-01-02"
        assert not any("could be" in note for note in reading.notes)


def test_dates_are_a_feature_when_there_is_no_other_and_can_be_edited():
    reading = read_table("when,sold\n2024-01-01,5\n2024-01-03,9\n")
    dataset = reading.dataset("")
    assert roles(reading) == (["when"], ["sold"])
    typed = set_cells(dataset, 0, 0, [["2 Jan 2024"]]).table.columns[0]
    assert np.diff(typed.values).tolist() == [1]
    with pytest.raises(InputError, match="either of two days"):
        set_cells(dataset, 0, 0, [["01/02/2024"]])
    labelled = set_kind(dataset, 0, "category")
    assert labelled.table.columns[0].levels == ("2024-01-01", "2024-01-03")
    assert set_kind(labelled, 0, "date").table.checksum == dataset.table.checksum
    assert cells(second("20240105", kinds={1: "date"}), 1) == ["2024-01-05"]
    assert cells(read_table("Date,y\n45296,1\n"), 0) == cells(second("45296", kinds={1: "date"}), 1)
    assert cells(read_table("Date,y\n45296,1\n"), 0) == ["2024-01-05"]
    assert cells(second("", "NA", kinds={1: "date"}), 1) == ["", ""]
    with pytest.raises(InputError, match="holds no date"):
        second("oak", kinds={1: "date"})


def test_a_typed_unit_is_converted_or_refused():
    dataset = second("1kg", "2kg").dataset("")
    assert set_cells(dataset, 0, 1, [["1500g"]]).table.columns[1].values[0] == 1.5
    with pytest.raises(InputError, match=r"in cm, and .* in kg"):
        set_cells(dataset, 0, 1, [["15cm"]])


SHOP = "Stock\nid;mass;worth\n1;1,5kg;3\n2;?;5,5\n3;4kg;9\n4;5kg;12\n"


def test_a_note_is_said_only_while_it_holds():
    def said(dataset):
        text = " ".join(dataset.reading_notes())
        return [word for word in ("guess", "title", "unit kg", "left out") if word in text]

    dataset = read_table(SHOP).dataset("")
    assert said(dataset) == ["guess", "title", "unit kg", "left out"]
    assert said(set_role(dataset, 0, "feature")) == ["guess", "title", "unit kg"]
    assert said(set_kind(set_role(dataset, 2, "target"), 1, "category")) == ["title", "left out"]


def test_a_saved_file_keeps_the_notes_the_origin_and_the_units(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    path, saved = tmp_path / "shop.csv", tmp_path / "shop.chalk"
    path.write_text(SHOP)
    dataset = read_table(path).dataset("shop")
    save(Session("linear-regression", dataset), saved)
    opened = open_experiment(saved).session.dataset
    assert (opened.reading_notes(), opened.origin) == (dataset.reading_notes(), dataset.origin)
    with ZipFile(saved) as archive:
        assert b'"~/shop.csv"' in archive.read("experiment.json")
    assert opened.table.columns[1].unit == "kg"
    origin = replace(opened.origin, checksum=0)
    assert origin == type(origin)(
        str(path), "delimited", False, ";", ",", "ascii", None, 2, (1,), ("?",), plain=False
    )
    assert opened.as_read and not set_cells(opened, 0, 2, [["4"]]).as_read


@pytest.mark.parametrize("pattern", ["{month:02}/01/{year}", "01/{month:02}/{year}"])
@pytest.mark.parametrize("every", [1, 3])
def test_the_first_of_each_month_is_read_so_in_either_order(pattern, every):
    months = [{"year": 2022 + n // 12, "month": n % 12 + 1} for n in range(0, 30, every)]
    reading = second(*(pattern.format(**one) for one in months))
    assert cells(reading, 1) == ["{year}-{month:02}-01".format(**one) for one in months]
    assert reading.origin.day_first == pattern.startswith("01")


def test_a_day_in_each_january_keeps_the_day_first():
    reading = second("05/01/2019", "03/01/2020", "08/01/2021", "04/01/2022", "06/01/2023")
    assert cells(reading, 1)[0] == "2019-01-05"
