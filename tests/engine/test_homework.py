import csv
import errno
import json
import os
import zipfile
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree as ET

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chalkstep.engine.base.errors import CancelledError, InputError
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.reading.reader import read_table
from chalkstep.engine.features.homework.file_names import file_stem
from chalkstep.engine.features.homework.making import Assignment, make_homework
from chalkstep.engine.features.homework.papers import Printed
from chalkstep.engine.features.homework.roster import read_roster
from chalkstep.engine.session.session import Session

AWKWARD = (
    "CON",
    "nul.txt",
    "../up",
    "a/b",
    "a\\b",
    "a_b",
    ".",
    "..",
    "李雷",
    "محمد",
    "\u202ex",
    "=1+1",
)
SET = ["answers.csv", "homework.json", "keys", "moodle.xml", "qti.zip", "scheme.json", "sheets"]


def roster(tmp_path, text, encoding="utf-8"):
    (tmp_path / "class.csv").write_bytes(text.encode(encoding))
    return read_roster(tmp_path / "class.csv")


def paint(sheet, cover, _):
    return Printed(repr((cover, sheet.table)).encode(), repr(sheet.questions).encode(), b"png")


def make(folder, progress=lambda _: None, printer=paint, **asked):
    data = read_table("x,y\n1,2\n2,3\n4,7").dataset("typed")
    session = Session("linear-regression", data)
    return make_homework(session, Assignment(steps=1, **asked), folder, printer, progress)


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("Ann Lee\nBo Chen\nCy Diaz\n", ("Ann Lee", "Bo Chen", "Cy Diaz")),
        ("Name\nAnn\n\nNan\nNA\nNone\n", ("Ann", "Nan", "NA", "None")),
        ("007\n010\n7.0\n", ("007", "010", "7.0")),
        ("Student ID;Group\r\n007;1\r\n010;2\r\n", ("007", "010")),
        ("Legajo\n00123\n00124\n", ("00123", "00124")),
        ("No\n1\n2\n", ("1", "2")),
        ("Student 1\nStudent 2\n", ("Student 1", "Student 2")),
        ("Ann,Student\nBo,Student\n", ("Ann", "Bo")),
        ("Lee, Ann\nLee, Bo\nCy\n", ("Lee, Ann", "Lee, Bo", "Cy")),
        ("name, email\nAnn, a@x.org\n", ("Ann",)),
        ('Student,ID\n    Points Possible,\n"Lee, Ann",5\n', ("Lee, Ann",)),
        ("First name,Surname,Email\nAnn,Lee,a@x\nAnn,Wu,b@x\n", ("Ann Lee", "Ann Wu")),
        ("Week 3,\nNo.,Name\n1,Ann\n2,Bo\n", ("Ann", "Bo")),
        ("ann@x.org\tA\nbo@x.org\tB\n", ("ann@x.org", "bo@x.org")),
        ("Ann", ("Ann",)),
    ],
)
def test_a_roster_is_read_as_people_save_it(tmp_path, text, students):
    assert roster(tmp_path, text).students == students


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_roster_may_have_any_encoding(tmp_path, encoding):
    assert roster(tmp_path, "Name\nJosé\nZoë\n", encoding).students == ("José", "Zoë")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("Name\nAnn\nBo\n ANN \n", "Line 4 .* “ANN”, and line 2 has “Ann”"),
        ("Jos\u00e9\nJose\u0301\n", "Line 2 .* and line 1"),
        ("Name,Group\nAnn,1\n,2\n", "Line 3 .* no name"),
        ("Name\n", "names no students"),
        ("\n".join(map(str, range(1001))), "more than 1,000"),
    ],
    ids=["case", "unicode", "blank", "empty", "long"],
)
def test_a_faulty_roster_is_refused_by_its_line(tmp_path, text, complaint):
    with pytest.raises(InputError, match=complaint):
        roster(tmp_path, text)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*'\n\n,,;\t" #07é', "Name", "First name", "No", "Ann", "Bo"])))
def test_any_roster_is_read_or_refused(tmp_path_factory, pieces):
    with suppress(InputError):
        students = roster(tmp_path_factory.getbasetemp(), "".join(pieces)).students
        assert students and all(students) and len(set(students)) == len(students)


def test_file_names_are_safe_and_distinct():
    names = (*AWKWARD, "COM1 ", "x" * 150 + "a", "x" * 150 + "b", "雷" * 150, "a:b", "-r")
    stems = list(map(file_stem, names))
    assert len({stem.casefold() for stem in stems}) == len(names)
    for stem in stems:
        path = PureWindowsPath(f"{stem}.pdf")
        assert path.name == f"{stem}.pdf" and stem[0] not in ".-" and len(stem.encode()) < 120
        assert stem.partition(".")[0].strip().upper() not in ("CON", "NUL", "COM1")
    assert [file_stem(name) for name in ("Ruiz, José", "李雷", "007")] == [
        "Ruiz, José",
        "李雷",
        "007",
    ]


def test_a_set_has_every_file_and_names_stay_text(tmp_path):
    made = make(tmp_path / "week", students=AWKWARD, title="A <b> & {c}")
    assert sorted(path.name for path in tmp_path.glob("*/*")) == SET
    files = json.loads((made.folder / "homework.json").read_bytes())["files"]
    for part in ("sheets", "keys"):
        assert len(list((made.folder / part).iterdir())) == len(AWKWARD)
        assert all((made.folder / part / files[name]).is_file() for name in AWKWARD)
    with (made.folder / "answers.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == made.questions * len(AWKWARD) and rows[-1]["student"] == "'=1+1"
    assert ET.parse(made.folder / "moodle.xml").getroot().tag == "quiz"
    assert zipfile.ZipFile(made.folder / "qti.zip").testzip() is None


def test_a_sheet_hangs_only_on_the_seed_and_the_name(tmp_path):
    make(tmp_path / "a", students=("Ann", "Bo"))
    make(tmp_path / "b", students=("Ann", "Bo"))
    make(tmp_path / "more", students=("Cy", "Bo", "Al", "Ann"))
    make(tmp_path / "other", students=("Ann", "Bo"), seed=1)
    a, b, more, other = (contents(tmp_path / name) for name in ("a", "b", "more", "other"))
    assert a == b
    for path in (Path("sheets/Ann.pdf"), Path("keys/Bo.pdf")):
        assert a[path] == more[path] != other[path]


def test_earlier_homework_is_never_replaced_and_other_files_stay(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    make(tmp_path, variants=2)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="already holds homework"):
        make(tmp_path, variants=3, seed=1)
    with pytest.raises(InputError, match="is a file"):
        make(tmp_path / "notes.txt", variants=1)
    assert contents(tmp_path) == before and before[Path("notes.txt")] == b"mine"


@pytest.mark.parametrize("at", [0.3, 1.0])
def test_a_cancelled_run_leaves_nothing(tmp_path, at):
    def cancel(done):
        if done >= at:
            raise CancelledError

    with pytest.raises(CancelledError):
        make(tmp_path / "new" / "week", cancel, variants=3)
    assert not list(tmp_path.iterdir())


def test_a_draft_that_a_crash_left_is_swept_and_one_being_filled_is_not(tmp_path):
    dead, live = (tmp_path / f".homework.{digit * 8}.draft" for digit in "01")
    for draft in (dead, live):
        (draft / "keys").mkdir(parents=True)
    for old in (dead / "keys", dead, live):
        os.utime(old, (0, 0))
    make(tmp_path, variants=1)
    assert list(tmp_path.glob(".*")) == [live]


def test_a_failure_while_moving_in_leaves_nothing(tmp_path, monkeypatch):
    rename = Path.rename

    def full(path, target):
        if path.name == "scheme.json":
            raise OSError(errno.ENOSPC, "")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", full)
    with pytest.raises(InputError, match="the disk is full"):
        make(tmp_path, variants=2)
    assert not list(tmp_path.iterdir())


def test_a_large_table_is_sampled_and_says_so(tmp_path):
    session, asked = Session("perceptron", load_data("two-blobs")), Assignment(variants=2)
    made = make_homework(session, asked, tmp_path, paint, lambda _: None)
    assert "Each sheet has a sample of" in made.notes[0]


@pytest.mark.parametrize("variants", [0, 1001])
def test_the_number_of_sheets_is_limited(tmp_path, variants):
    with pytest.raises(InputError, match="from 1 to 1,000"):
        make(tmp_path, variants=variants)
