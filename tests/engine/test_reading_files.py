"""Workbooks, ARFF and Orange files, the limits, and progress."""

import zipfile
from functools import partial

import numpy as np
import pytest

from chalkstep.engine.base.errors import CancelledError, InputError
from chalkstep.engine.data.reading import limits
from chalkstep.engine.data.reading.options import ReadOptions
from chalkstep.engine.data.reading.reader import read_table

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
# Style 1 is a date, 2 a time of day and 3 a duration.
STYLES = "<styleSheet><cellXfs>{}</cellXfs></styleSheet>".format(
    "".join(f'<xf numFmtId="{code}"/>' for code in (0, 14, 21, 46))
)


def sheet_xml(rows, top=1):
    def cell(address, value):
        if isinstance(value, tuple):
            return f'<c r="{address}" s="{value[1]}"><v>{value[0]}</v></c>'
        if isinstance(value, str):
            return f'<c r="{address}" t="inlineStr"><is><t>{value}</t></is></c>'
        return "" if value is None else f'<c r="{address}"><v>{value}</v></c>'

    return "".join(
        f'<row r="{line}">'
        + "".join(cell(f"{chr(ord('A') + i)}{line}", value) for i, value in enumerate(row))
        + "</row>"
        for line, row in enumerate(rows, top)
    )


def write_workbook(path, merged="", **sheets):
    tabs = links = ""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for i, (name, xml) in enumerate(sheets.items(), 1):
            tabs += f'<sheet name="{name}" sheetId="{i}" r:id="r{i}"/>'
            links += (
                f'<Relationship Id="r{i}" Type="{OFFICE}/worksheet" '
                f'Target="worksheets/sheet{i}.xml"/>'
            )
            merges = "".join(f'<mergeCell ref="{span}"/>' for span in merged.split())
            content = f"<worksheet><sheetData>{xml}</sheetData><mergeCells>{merges}</mergeCells>"
            content += "</worksheet>"
            archive.writestr(f"xl/worksheets/sheet{i}.xml", content)
        archive.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns:r="{OFFICE}"><sheets>{tabs}</sheets></workbook>',
        )
        archive.writestr("xl/styles.xml", STYLES)
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        archive.writestr(
            "_rels/.rels",
            f'<Relationships><Relationship Id="r" Type="{OFFICE}/officeDocument" '
            'Target="xl/workbook.xml"/></Relationships>',
        )
    return path


@pytest.fixture
def workbook(tmp_path):
    return partial(write_workbook, tmp_path / "book.xlsx")


def contents(reading):
    rows = range(len(reading.table))
    return {column.name: [column.cell(row) for row in rows] for column in reading.table.columns}


def test_workbook_skips_a_cover_and_a_title(workbook):
    rows = [[None, "Results"], [None, "x", "y"], [None, 1.234, "a"], [None, 2, None]]
    path = workbook(Cover=sheet_xml([["Read me"]]), Data=sheet_xml(rows, top=3))
    reading = read_table(path)
    assert contents(reading) == {"x": ["1.234", "2"], "y": ["a", ""]}
    assert (reading.sheets, reading.options.sheet) == (("Cover", "Data"), "Data")
    assert "Line 3: skipped as a title or comment." in reading.notes
    assert read_table(path, ReadOptions(sheet="Cover")).table.names == ("Read me",)
    with pytest.raises(InputError, match="no sheet “Other”"):
        read_table(path, ReadOptions(sheet="Other"))


def test_merged_cells_keep_their_labels(workbook):
    rows = [["Plots"], ["site", "a", "b"], ["bog", 1, 2], [None, 3], [None, 5, 6], ["fen", 7, 8]]
    path = workbook("B2:D2 B4:B6 C5:D5", Data=sheet_xml([[None, *row] for row in rows], top=2))
    assert contents(read_table(path)) == {
        "site": ["bog", "bog", "bog", "fen"],
        "a": ["1", "3", "5", "7"],
        "b": ["2", "3", "6", "8"],
    }


def test_a_workbook_has_dates_and_times(workbook):
    rows = [[(45296, 1), (0.4375, 2), (1.25, 3)], [(45297.5, 1), (0, 2), (90 / 86400, 3)]]
    reading = read_table(workbook(Data=sheet_xml([["day", "start", "took"], *rows])))
    assert contents(reading) == {
        "day": ["2024-01-05", "2024-01-06 12:00:00"],
        "start": ["10:30", "0:00"],
        "took": ["30:00", "0:01:30"],
    }
    assert reading.table.columns[2].values.tolist() == [30, 0.025]


def test_a_duration_beyond_any_calendar_is_refused(workbook):
    with pytest.raises(InputError, match="formatted as a time"):
        read_table(workbook(Data=sheet_xml([["id", "took"], [1, (2, 3)], [2, (3e9, 3)]])))


@pytest.mark.parametrize("decimal", [None, ","])
def test_stored_numbers_do_not_depend_on_the_decimal_mark(workbook, decimal):
    path = workbook(Data=sheet_xml([["x", "y"], [1.234, "0,5"], [2.345, "1,5"]]))
    reading = read_table(path, ReadOptions(decimal=decimal))
    assert contents(reading) == {"x": ["1.234", "2.345"], "y": ["0.5", "1.5"]}


@pytest.mark.parametrize("corner", ["XFD2", "A3000000", "ZZ1000000"])
def test_a_far_cell_is_refused_before_the_sheet_is_built(workbook, corner):
    path = workbook(Data=sheet_xml([[1]]) + f'<row><c r="{corner}"><v>1</v></c></row>')
    with pytest.raises(InputError, match="Open a part"):
        read_table(path)


def test_an_archive_that_expands_too_far_is_refused(workbook, monkeypatch):
    path = workbook(Data=" " * 100_000)
    monkeypatch.setattr(limits, "MAX_BYTES", 50_000)
    with pytest.raises(InputError, match="Unpacked"):
        read_table(path)


def test_files_that_hold_no_table(workbook, tmp_path):
    path = workbook(Data="")
    with pytest.raises(InputError, match="no table"):
        read_table(path)
    for data, message in (
        (path.read_bytes()[:200], "damaged"),
        (b"", "empty"),
        (bytes(range(256)), "not text"),
    ):
        path.write_bytes(data)
        with pytest.raises(InputError, match=message):
            read_table(path)
    with pytest.raises(InputError, match="cannot be read"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="not a file"):
        read_table(tmp_path)


ARFF = """% Trees
@RELATION trees
@attribute 'leaf size' REAL
@attribute remark string
@attribute grade {2, 1}
@data
1.5, 'tall, and it\\'s old', 1  % a comment
% another
?,plain,2
{1 "sparse one"}
"""


def test_arff():
    reading = read_table(ARFF)
    assert contents(reading) == {
        "leaf size": ["1.5", "", "0"],
        "remark": ["tall, and it's old", "plain", "sparse one"],
        "grade": ["1", "2", "2"],
    }
    assert list(reading.options.kinds.values()) == ["number", "text", "category"]
    assert reading.targets == (2,)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("?,plain", "big,plain", "Line 9: “big”"),
        ("?,plain", "plain", "Line 9 has 2 cells"),
        ("{1 ", "{7 ", "Line 10: a sparse row"),
        ("string", "relational", "Line 4"),
    ],
)
def test_arff_faults(old, new, message):
    with pytest.raises(InputError, match=message):
        read_table(ARFF.replace(old, new))


@pytest.mark.parametrize(
    "header",
    [
        "name\tkind\tlegs\tmass\ns\t1 2\td\tc\nmeta\tclass\n",
        "Ants\n\nname\tkind\tlegs\tmass\ns\td\td\tc\n\nmeta\tclass\n",
        "mS#name\tcD#kind\tD#legs\tmass\n",
    ],
)
def test_orange_declares_kinds_and_roles(header):
    reading = read_table(header + "ant\t1\t6\t0.1\nant\t2\t4\t?\n")
    assert reading.table.names == ("name", "kind", "legs", "mass")
    assert list(reading.options.kinds.values()) == ["text", "category", "category", "number"]
    assert (len(reading.table), reading.features, reading.targets) == (2, (2, 3), (1,))


def test_single_letters_are_not_taken_for_an_orange_header():
    assert len(read_table("cap\tstalk\nc\ts\nc\tw\nd\ts\n").table) == 3
    assert len(read_table("two words\nmore words\nclass\nfour\n").table) == 3


@pytest.mark.parametrize(
    ("limit", "allowed", "text", "message"),
    [
        ("MAX_ROWS", 500, "x,y\n" + "1,2\n" * 500, "more than 499 rows"),
        ("MAX_COLUMNS", 3, "1,2,3\n", "more than 2 columns"),
        ("MAX_BYTES", 4, "1,2\n", "larger than"),
    ],
    ids=["rows", "columns", "bytes"],
)
def test_limits_are_inclusive(tmp_path, monkeypatch, limit, allowed, text, message):
    path = tmp_path / "table.csv"
    path.write_bytes(text.encode())
    monkeypatch.setattr(limits, limit, allowed)
    read_table(path)
    monkeypatch.setattr(limits, limit, allowed - 1)
    with pytest.raises(InputError, match=message):
        read_table(path)


def test_an_endless_line_and_a_vast_sparse_table_are_refused():
    with pytest.raises(InputError, match="one row on each line"):
        read_table("1," * limits.MAX_LINE)
    attributes = "".join(f"@attribute a{i} real\n" for i in range(4000))
    with pytest.raises(InputError, match="Written out in full"):
        read_table(attributes + "@data\n" + "{}\n" * 100_000)


LONG = "x,name\n" + "".join(f"{row},n{row * 7 % 30_000}\n" for row in range(30_000))


def test_a_long_table_is_whole_and_reports_progress():
    seen = []
    x, name = read_table(LONG, progress=seen.append).table.columns
    np.testing.assert_array_equal(x.values, np.arange(30_000))
    assert list(name.levels) == sorted(f"n{row}" for row in range(30_000))
    assert name.cell(29_999) == "n29993"
    assert seen == sorted(seen)
    assert len(set(seen)) > 5
    assert seen[-1] == 1


@pytest.mark.parametrize("moment", [0.2, 0.7])
def test_cancelling(moment):
    def cancel(done):
        if done > moment:
            raise CancelledError

    with pytest.raises(CancelledError):
        read_table(LONG, progress=cancel)


def test_an_error_in_one_sheet_offers_the_others(workbook):
    doubtful, plain = [["x", "y"], ["1,234", "a"], ["2,345", "b"]], [["x", "y"], [1, 2]]
    path = workbook(Draft=sheet_xml(doubtful), Final=sheet_xml(plain))
    with pytest.raises(InputError) as raised:
        read_table(path)
    assert read_table(path, ReadOptions(**raised.value.fixes[-1].changes)).options.sheet == "Final"
