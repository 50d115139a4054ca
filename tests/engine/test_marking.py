import csv
import json
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chalkstep.engine.algorithms import algorithm_named
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.rules import follow
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.features.export.tables import delimited
from chalkstep.engine.features.homework.making import Assignment, variants_for
from chalkstep.engine.features.marking.judging import judge
from chalkstep.engine.features.marking.names import Roster, option_meant
from chalkstep.engine.features.marking.numbers import readings
from chalkstep.engine.features.marking.saving import mark_folder
from chalkstep.engine.features.marking.scheme import Asked, asked_in
from chalkstep.engine.session.session import Session
from main import main
from tests.marking import RIGHT, STUDENTS, set_homework, sheet

HEADER = "student,Q1,Q2,Q3,Q4,Q5\n"
ALL = ",".join(RIGHT)
QUICK = settings(max_examples=80, derandomize=True, deadline=None)


@pytest.fixture
def folder(tmp_path):
    return set_homework(tmp_path / "week")


def marked(folder, text):
    path = folder.parent / "responses.csv"
    path.write_text(text, "utf-8", "replace")
    return mark_folder(folder, path, lambda _: None)


def scores(marking):
    return {one.student: one.score for one in marking.results if one.response}


def outcomes(*typed, questions=None):
    marks = judge(questions or asked_in(sheet().questions), dict(enumerate(typed, 1)))
    return "".join(mark.outcome[0] for mark in marks)


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    ("value", "ways"),
    [
        (-1.5, "-1.5|−1,5|–1.50|- 1.5|-3/2|−3 / 2|(−1.5)|-1 1/2|-1½|z = -1.5|≈ −1.5|'-1.5|-15e-1"),
        (0.5, ".5|,5|0,500|+0.5|½|50%|1,5/3|(0.5)|０．５|√0,25|sqrt(1/4)|2^-1"),
        (2.5e-6, "2.5e-6|2,5E-06|2.5·10⁻⁶|2.5 x 10^-6|2,5×10^(−6)"),
        (-0.25, "w₁: -0.25|Answer: -1/4|ans −0,25|-0.25 (2 d.p.)|about -0.25 to 2sf"),
        (1234.5, "1,234.5|1.234,5|1 234,5|1'234.5"),
    ],
)
def test_numbers_are_read_as_people_type_them(value, ways):
    for typed in ways.split("|"):
        assert readings(typed) == pytest.approx((value,)), typed


@pytest.mark.parametrize("typed", ["no idea", "1/0", "inf", "nan", "3k", "2027-01-02", "1/2/2027"])
def test_what_is_no_number_is_not_taken_for_one(typed):
    assert outcomes(typed) == "ubbbb"


def test_a_comma_before_three_figures_is_judged_by_the_answer():
    assert outcomes("", "", "", "3,333", "1,234") == "bbbrr"
    assert outcomes("-1,5", "", "", "3.333", "1.234") == "rbbrr"
    assert outcomes("-1.5", "", "", "3.333", "1.234") == "rbbrw"


@pytest.mark.parametrize(
    ("options", "ways"),
    [
        (("μ₂", "μ₁"), "µ2|MU 2|Μ₂|2|cluster 2"),
        (("+1", "−1"), "1|+1|1.0|class 1"),
        (("−1", "+1"), "-1|–1|-1,0"),
        (("A and B", "A and C"), "a & b|B, A|{a,b}"),
        (("1 and 4", "1 and 2"), "1,4|4, 1|1-4|1 4"),
        (("x₁ ≤ 2.5", "x₂ ≤ 2.5"), "x1<=2,5|X1"),
        (("Yes", "yes please"), "YES| yes."),
    ],
)
def test_choices_are_read_as_people_type_them(options, ways):
    assert {option_meant(typed, options) for typed in ways.split("|")} == {options[0]}


@pytest.mark.parametrize("typed", ["A", "A and D", "A or B or C", "!"])
def test_a_choice_that_fits_several_options_or_none_is_not_guessed(typed):
    assert option_meant(typed, ("A and B", "A and C")) is None


def test_a_loose_name_counts_only_if_it_fits_one_student():
    roster = Roster(["Étudiante B", "Eleve C", "Élève C", "007", "=1+1"])
    for typed in ("  éTUDIANTE\u00a0 b ", "B, Etudiante", "etudiante.b@example.org"):
        assert roster.find(typed) == "Étudiante B"
    found = [roster.find(typed) for typed in ("élève c", "C Eleve", "7", "'=1+1", "", "0")]
    assert found == ["Élève C", None, "007", "=1+1", None, None]


def test_rounding_is_allowed_for_and_may_be_carried_forward():
    assert outcomes(*RIGHT) == "rrrrr"
    assert outcomes("-1.5", "0.33", "μ₂", "3.3", "1234") == "rrrrr"
    assert outcomes("-1.5", "0.3333", "μ₂", "3.3", "1234") == "rrrwr"
    assert outcomes("-1.5", "0.34", "μ₂", "3.333", "1250") == "rwrrw"
    assert outcomes("-1.5", "0.3") == "rwbbb"


def test_a_right_step_from_a_wrong_number_earns_its_mark():
    # (1.5 + 2.5) / 3 = 4/3, which is over 0.5, so μ₁ is nearest and w = −4/3.
    assert outcomes("1.5", "4/3", "mu1", "-1.333", "1234") == "wfffr"
    assert outcomes("1.5", "", "", "-1.333") == "wbbfb"
    assert outcomes("1.5", "7", "mu1", "-7") == "wwffb"
    assert outcomes("1.5", "4/3", "mu1", "13.33") == "wffwb"
    assert outcomes("1.5", *RIGHT[1:]) == "wrrrr"


def test_figures_that_were_kept_but_not_typed_are_allowed_for():
    chain = [Asked("a", 5.0, 0.02, ""), Asked("b", 3.0, 0.01, "", ["−", ["Q", 1], 2])]
    assert outcomes("2.14", "0.1428", questions=chain) == "wf"
    assert outcomes("2.14", "0.15", questions=chain) == "ww"


def test_right_earlier_answers_widen_no_tolerance():
    chain = [Asked("a", 2.52, 0.005, ""), Asked("b", 25.2, 0.0, "", ["×", ["Q", 1], 10])]
    assert outcomes("2.52", "25.21", questions=chain) == "rw"


@pytest.mark.parametrize("name", ["perceptron", "k-means", "network", "decision-tree"])
def test_one_slip_on_a_real_sheet_costs_one_mark(name, tmp_path):
    session = Session(name, load_data(algorithm_named(name).example), {}, 0)
    own = variants_for(session, Assignment(variants=1))[0].sheet("1")
    folder, last = set_homework(tmp_path / "week", ["1"], sheets=[own]), len(own.questions)
    rows = [["name", "variant", *(f"Q{number}" for number in range(1, last + 1))]]
    for slip in range(last + 1):
        answers = {}
        for one in own.questions:
            value = follow(one.rule, answers)
            if one.number == slip and one.options:
                value = next(option for option in one.options if option != value)
            elif isinstance(value, float):
                wrong = value * 1.1 + (0.0137 if value >= 0 else -0.0137)
                value = float(f"{wrong if one.number == slip else value:.4g}")
            answers[one.number] = value
        rows.append([f"slip {slip}", "1", *(str(value) for value in answers.values())])
    faultless, *others = marked(folder, delimited(rows)).results
    assert (faultless.score, faultless.follow_through) == (last, 0)
    assert {one.score for one in others} == {last - 1}
    assert any(one.follow_through for one in others)


def test_one_number_typed_everywhere_earns_nothing_by_following_itself():
    chain = [Asked("a", 2.0**n, 0.01, "", ["×", ["Q", n], 2] if n else None) for n in range(4)]
    assert outcomes(*"0000", questions=chain) == "wwww"
    assert outcomes("3", "6", "12", "24", questions=chain) == "wfff"


def test_a_slip_that_leads_nowhere_gives_no_mark():
    chain = [Asked("a", 4.0, 0.01, ""), Asked("b", 2.0, 0.01, "", ["√", ["Q", 1]])]
    assert outcomes("-9", "3", questions=chain) == "ww"


def test_either_side_of_a_tie_is_right():
    questions = list(sheet(2.5001).questions)  # d = 0.49996, against 0.5
    assert outcomes("", "", "μ₁", questions=asked_in(tuple(questions))) == "bbwbb"
    questions[2] = replace(questions[2], tied=True)
    assert outcomes("", "", "μ₁", "-0.5", questions=asked_in(tuple(questions))) == "bbrrb"


def test_the_command_writes_marks_and_feedback_and_names_everyone(folder, capsys):
    path = folder.parent / "responses.csv"
    rows = ["student a,1.5,1.333,μ1,5,", f"Student D,{ALL}", "ÉTUDIANTE B,9,9,,,1234"]
    path.write_text(HEADER + "\n".join([*rows, "Étudiante B,-1.5,1/3,μ2,what?,"]), "utf-8")
    assert main(["mark", str(folder), str(path), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    named = report["unknown"], report["repeated"], report["missing"]
    assert named == (["Student D"], ["Étudiante B"], ["Student C"])
    header, first, second, *others = rows_of(folder / "marks.csv")
    assert header[:5] == ["student", "score", "out_of", "follow_through", "note"]
    assert first == ["Student A", "2", "5", "2", "", *"01100"]
    assert second[1] == "4" and "lines 4, 5" in second[4] and "could not read Q4" in second[4]
    assert [row[:3] for row in others] == [["Student C", "0", "5"], ["Student D", "", ""]]
    assert "line 3" in others[1][4] and "perhaps Student C" in others[1][4]
    said = (folder / "feedback/s1.txt").read_text("utf-8")
    assert "The slip was in Q1." in said and "After your slip in Q1, this would be −1.333." in said
    assert "key" not in (folder / "feedback/s3.txt").read_text("utf-8")
    assert main(["mark", str(folder), str(path)]) == 0
    assert "1 unknown. 1 repeated. 1 missing." in capsys.readouterr().out


@pytest.mark.parametrize(
    "text",
    [
        "student,question,answer\n"
        + "".join(f"Student A,{n},{a}\n" for n, a in enumerate(RIGHT, 1)),
        "Answer;Question no.;Name\n"
        + "".join(f"{a};Q{n};STUDENT A\n" for n, a in enumerate(RIGHT, 1)),
        "student,question,answer\n"
        + "".join(f"Student A,{n},{a.replace('.', ',')}\n" for n, a in enumerate(RIGHT, 1)),
        f"Week 3\n\nname,1,2,3,4,5\nStudent A,{ALL}\n",
        "Timestamp,Email Address,Total score,Your name,Question 1,Question 1 [Score],Question 2,"
        "3. Which is nearest?,Q4: w,q5\n2027/01/02 9:00,x@example.org,0,Student A,-1.5,0 / 1,"
        + ",".join(RIGHT[1:]),
        (
            "ID,Start time,Email,Name,Q1,Q2,Q3,Q4,Q5,Points - Q1\n"
            f"1,1/2/27 9:00,student.a@example.org,,{ALL},0\n"
        ),
        f"Last name,First name,Q1,Q2,Q3,Q4,Q5\nA,Student,{ALL}\n",
    ],
)
def test_long_and_wide_tables_give_the_same_marks(folder, text):
    assert scores(marked(folder, text)) == {"Student A": 5}


def test_no_row_is_taken_for_units_or_a_footer(folder):
    rows = "Student A,no idea at all,no idea at all,,,\n" + f"Student C,{ALL}\n" * 3 + "Total,1,2\n"
    assert scores(marked(folder, HEADER + rows)) == {"Student A": 0, "Student C": 5, "Total": None}


def test_many_students_may_share_a_variant(tmp_path):
    folder = set_homework(tmp_path / "week", ("1", "2"), sheets=[sheet(), sheet(4.0)])
    rows = [
        "ID,Start time,Name,Variant,Q1",
        "1,,A/B,2,-2",
        "2,,A:B,2,-1.5",
        "3,,C,1,-1.5",
        "4,,D,9,1",
    ]
    marking = marked(folder, "\n".join(rows))
    assert scores(marking) == {"A/B": 1, "A:B": 0, "C": 1, "D": None} and not marking.missing
    assert len(list((folder / "feedback").iterdir())) == 3
    assert scores(marked(folder, "ID,Start time,Student,Q1\n1,,2,-2")) == {"2": 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "needs the columns"),
        ("Student A,1,2\nStudent C,1,2\n", "needs the columns"),
        (HEADER, "no responses"),
        ("Q1,Q2\n1,2\n", "no column that names"),
        ("student,Q1,Question 1\nx,1,2\n", "both question 1"),
        (f"{HEADER}Student A,{ALL}\nStudent C,-1,5,{ALL}\n", "Line 3"),
    ],
)
def test_responses_that_cannot_be_read_change_nothing(folder, text, cause):
    with pytest.raises(InputError, match=cause):
        marked(folder, text)
    assert not (folder / "marks.csv").exists()


def test_questions_that_are_not_on_the_sheet_or_not_in_the_file_are_named(folder):
    marking = marked(folder, "student,question,answer\nStudent A,9,1\nStudent A,last,1\n")
    assert marking.results[0].note == "the sheet has no Q9"
    assert "Line 3: not marked" in marking.notes[0] and "nothing for Q1, Q2" in marking.notes[1]


def test_names_stay_text(tmp_path):
    folder = set_homework(tmp_path / "week", ("=1+1", "NA"))
    marking = marked(folder, f"{HEADER}=1+1,{ALL}\nna,{ALL}\n@SUM(A1),1\n")
    assert scores(marking) == {"=1+1": 5, "NA": 5, "@SUM(A1)": None}
    assert [row[0] for row in rows_of(folder / "marks.csv")[1:]] == ["'=1+1", "NA", "'@SUM(A1)"]
    assert rows_of(folder / "answers.csv")[1] == ["'=1+1", "1", "-1.5", "0.0075"]


def test_marks_adjusted_by_hand_are_kept(folder):
    (folder / "marks.csv").write_text("mine")
    for _ in range(2):
        marked(folder, f"{HEADER}Student A,{ALL}")
    assert (folder / "marks-before.csv").read_text() == "mine"
    marked(folder, f"{HEADER}Student C,{ALL}")
    assert (folder / "marks-before-1.csv").read_text() == "mine"
    with pytest.raises(InputError, match="where the marks go"):
        mark_folder(folder, folder / "marks.csv", lambda _: None)


def test_comments_added_to_feedback_are_kept(folder):
    marked(folder, f"{HEADER}Student A,{ALL}")
    path = min((folder / "feedback").iterdir())
    plain = path.read_text("utf-8")
    for comment in ("Well done.", "See me."):
        path.write_text(comment)
        marked(folder, f"{HEADER}Student A,{ALL}")
    kept = {one.name: one.read_text() for one in (folder / "feedback-before").iterdir()}
    assert kept == {path.name: "Well done.", f"{path.stem}-1.txt": "See me."}
    assert path.read_text("utf-8") == plain


def test_edits_to_the_answers_are_honoured(folder):
    path, responses = folder / "answers.csv", f"{HEADER}Student A,-1.4,,,,7\nStudent C,-1.4,,,,7"
    rows = rows_of(path)

    def save():  # as a spreadsheet with decimal commas would
        path.write_text("\n".join(";".join(row).replace(".", ",") for row in rows), "utf-8")

    save()
    assert not marked(folder, responses).notes
    rows[1][3], rows[5][2] = "10%", "7"
    save()
    marking = marked(folder, responses)
    assert scores(marking) == {"Student A": 2, "Student C": 0}
    assert "1 answer and 1 tolerance" in marking.notes[0]
    rows[3][2] = "μ₇"
    save()
    with pytest.raises(InputError, match=r"Line 4 of answers\.csv"):
        marked(folder, responses)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format":1', '"format":2', "newer Chalkstep"),
        ('"s1"', '"../s1"', "file"),
        ('"s1"', '"S2"', "same student or file"),
        ('["Q",1]', '["Q",2]', "question 2"),
        ('"neg"', '"open"', "question 4"),
        ('"answer":"μ₂"', '"answer":1', "question 3"),
        ('"answer":-1.5', '"answer":NaN', "answer"),
        ("{", "", "damaged"),
    ],
)
def test_the_scheme_is_vetted(folder, old, new, cause):
    path = folder / "scheme.json"
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    with pytest.raises(InputError, match=cause):
        marked(folder, f"{HEADER}Student A,{ALL}")


def test_a_scheme_of_the_first_format_is_read(tmp_path):
    questions = [
        {"name": "a", "answer": 2, "tolerance": 0.01, "working": "a = 2"},
        {"name": "b", "answer": 6, "tolerance": 0.03, "working": "", "rule": ["×", ["Q", 1], 3]},
    ]
    sheets = [{"student": "A", "file": "A", "questions": questions}]
    (folder := tmp_path / "week").mkdir()
    (folder / "scheme.json").write_text(json.dumps({"format": 1, "title": "", "sheets": sheets}))
    assert marked(folder, "student,Q1,Q2\nA,5,15").results[0].follow_through == 1


CELLS = st.one_of(
    st.sampled_from([*STUDENTS, *RIGHT, "1e308", "-1e308", "5e-324", "0", "²", "()", '"', "Q2"]),
    st.text("0123456789,.-−/()^e% =√½μ", max_size=8),
    st.text(max_size=4),
)


@QUICK
@given(st.lists(CELLS, min_size=5, max_size=5))
def test_whatever_is_typed_gets_a_mark(typed):
    assert len(outcomes(*typed)) == 5


@QUICK
@given(
    st.sampled_from([HEADER, "student,question,answer\n", "name,variant,1,2\n", ""]),
    st.lists(st.lists(CELLS, max_size=4), max_size=4),
)
def test_any_table_is_marked_or_refused(tmp_path_factory, header, rows):
    folder = tmp_path_factory.getbasetemp() / "any-table"
    folder = folder if folder.exists() else set_homework(folder)
    with suppress(InputError):
        marking = marked(folder, header + "\n".join(map(",".join, rows)))
        assert marking.results and all((one.score or 0) <= 5 for one in marking.results)


STEPS = st.sampled_from(["Q", "+", "/", "^", "if", "=", "nth", "least", "min", "μ₂", 0, 1, 1e308])


@QUICK
@given(st.recursive(STEPS, lambda inner: st.lists(inner, max_size=4), max_leaves=8), STEPS)
def test_any_rule_is_followed_or_refused(tmp_path_factory, operand, name):
    folder = set_homework(tmp_path_factory.getbasetemp() / "any-rule", STUDENTS[:1])
    scheme = json.loads((folder / "scheme.json").read_bytes())
    scheme["sheets"][0]["questions"][1]["rule"] = [name, ["Q", 1], operand]
    (folder / "scheme.json").write_text(json.dumps(scheme))
    with suppress(InputError):
        assert marked(folder, f"{HEADER}Student A,2.25,3,μ₁,4,1234").results[0].score >= 1


def test_marking_again_says_where_your_edits_went(folder):
    def notes():
        return " ".join(marked(folder, f"{HEADER}Student A,{ALL}").notes)

    assert "before" not in notes() + notes()
    (folder / "marks.csv").write_text("mine")
    min((folder / "feedback").iterdir()).write_text("See me.")
    told = notes()
    assert "marks-before.csv" in told and "feedback-before" in told
