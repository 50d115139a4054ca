"""Handouts and web pages."""

import json
import os
import re
import shutil
import subprocess
from base64 import b64encode
from dataclasses import replace
from hashlib import sha256
from html import unescape
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtTest import QTest

import chalkstep
import main
from chalkstep.engine.base.errors import CancelledError, InputError
from chalkstep.engine.base.hand_in import HandIn
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.features.compare.comparison import Comparison
from chalkstep.engine.features.compare.keeping import kept
from chalkstep.engine.features.export.number_lists import numbers_in
from chalkstep.engine.features.export.orders import Order, export
from chalkstep.engine.features.export.spreads import handout_spreads, page_spreads
from chalkstep.engine.features.hand_in.copying import table_as_latex
from chalkstep.engine.features.hand_in.splitting import excerpt, side_by_side
from chalkstep.engine.saving.opening import open_experiment
from chalkstep.engine.saving.writing import save_experiment
from chalkstep.engine.session.experiment import Experiment
from chalkstep.engine.session.slide import Slide, Words
from chalkstep.engine.session.snapshot import capture
from chalkstep.gui.features.export.formula_text import formula_text
from chalkstep.gui.features.export.making import paint
from tests.gui.test_export import choose, finish, made, open_dialog, save
from tests.support import dataset, run

MARKUP = "</title><script>x()</script><b>&amp;"
NOTE = rf"It costs $5 or $6, and $\frac{{a-b}}{{2}}$ is half. $\frac{{$ is broken. {MARKUP}"
WORDS = Words(
    title=MARKUP, note=NOTE, ask="Which?", choices=("this", "that"), answer="that", explain="Hence."
)
WIDE = HandIn(
    "Wide",
    ["row", *(f"c{column}" for column in range(30))],
    [[f"r{row}", *(-row - column / 100 for column in range(30))] for row in range(50)],
    [["sum", *range(30)]],
    lit=[(40, 25), (50, 1)],
)
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")


def small(steps=1):
    points = [[-1, 0], [-2, 1], [3, -4], [5, -4]]
    return chalkstep.run("k-means", points, k=2, init=[[-1, 0], [3, -4]], steps=steps)._session


def quiet(_):
    pass


def text_of(path):
    command = ["pdftotext", "-enc", "UTF-8", str(path), "-"]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


@pytest.fixture
def lecture(application, tmp_path, monkeypatch):
    experiment = Experiment.of(capture(small(), 0))
    tree = Experiment.of(capture(run("decision-tree", load_data("iris"), 1), 0))
    slides = Slide(experiment.project, WORDS, phases=1), Slide(tree.project, Words(title="Trees"))
    save_experiment(tmp_path / "lecture.chalk", replace(experiment, slides=slides))
    monkeypatch.chdir(tmp_path)
    return "lecture.chalk"


def test_a_list_is_read_as_people_type_it():
    assert numbers_in(" 7;0, 1 5 – 7,", "steps", 50) == [0, 1, 5, 6, 7]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("0123456789,-– ;x²٣\n\0"))
def test_a_list_is_read_or_refused(text):
    try:
        numbers = numbers_in(text, "steps", 50)
    except InputError:
        return
    assert 0 < len(numbers) <= 50 and numbers == sorted(set(numbers))


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"w_j \leftarrow w_j - \eta \frac{a + b}{2}", "w_j ← w_j − η (a + b)/2"),
        (r"\hat{y} = -\sqrt{x^2 - 1}", "ŷ = −√(x^2 − 1)"),
        (r"\frac{1}{2n} \sum_{i=1}^{n} \mathbf{x}_i", "1/(2n) ∑_(i = 1)^n x_i"),
        (r"\frac{a}{bc}", "a/(bc)"),
    ],
)
def test_a_formula_reads_as_one_line(latex, text):
    assert formula_text(latex) == text


def test_a_step_has_the_working_of_all_its_phases_and_no_other():
    session = run("k-means", load_data("blobs"), 1)
    spreads = list(handout_spreads(session, Order("handout", chosen="2, 0"), quiet))
    assert [one.heading for one in spreads] == ["The start", "Iteration 2"]
    headings = [working.heading for working in spreads[1].workings]
    assert headings == ["iteration 2 · assign", "iteration 2 · move"]


def test_the_start_is_as_it_was_set_by_hand():
    session = run("linear-regression", dataset([[0], [1], [2]], [1.0, 2.5, 2.9]), 0)
    session.change({"learning_rate": 0.0123})
    start, _ = handout_spreads(session, Order("handout", chosen="0-1"), quiet)
    assert ("rate", "0.0123") in start.pictures[0].scene.facts


def test_of_a_long_epoch_the_last_part_is_worked():
    session = run("perceptron", load_data("iris"), 1)
    (spread,) = handout_spreads(session, Order("handout", chosen="1"), quiet)
    assert len(spread.workings) == 3 and "Only the last sample is worked here." in spread.remarks


def test_a_long_run_is_thinned_and_a_long_deck_is_refused():
    session = run("linear-regression", dataset([[0], [1], [2]], [1.0, 2.5, 2.9]), 0)
    spreads = list(page_spreads(session, Order("page", last=90), quiet))
    assert len(spreads) <= 60 and spreads[-1].heading == f"Epoch {session.running.furthest:.0f}"
    deck = (Slide(Experiment.of(capture(session, 0)).project, Words(), phases=100),) * 4
    with pytest.raises(InputError, match="holds 400 frames"):
        next(page_spreads(session, Order("page", deck=deck), quiet))


def test_slides_of_evaluate_and_compare_show_those_tabs():
    session = run("decision-tree", load_data("iris"), 2)
    session.comparison = kept(Comparison.forked(session))
    project = Experiment.of(capture(session, 0)).project
    tabs = ("Evaluate", "Confusion"), ("Evaluate", "Importance"), ("Compare", ""), ("Data", "")
    deck = tuple(Slide(project, Words(), tab=tab, page=page) for tab, page in tabs)
    confusion, why, runs, data = page_spreads(session, Order("page", deck=deck), quiet)
    assert confusion.pictures[0].panel.key == "Confusion" and why.workings[0].explanation.lines
    assert len(runs.pictures) == 2 and ["training accuracy", "96%", "96%"] in runs.tables[0].rows
    assert data.tables[0].rows[0][:3] == ["1", "5.1", "3.5"] and not data.workings


@pytest.mark.parametrize("latex", [r"\;", "{}", r"\color{<x>} a", r"a \\ b", r"\text{<&}", "a^"])
@pytest.mark.parametrize("kind", ["handout", "page"])
def test_an_odd_formula_does_not_stop_an_export(application, tmp_path, latex, kind):
    session = small()
    slide = Slide(Experiment.of(capture(session, 0)).project, Words(note=f"So ${latex}$."))
    assert made(session, Order(kind, deck=(slide,)), tmp_path / "out")[0].stat().st_size


def test_a_cut_table_keeps_its_cells_and_what_is_lit():
    parts = side_by_side(excerpt(WIDE, 10), len, 40)
    assert [name for part in parts for name in part.header[1:]] == WIDE.header[1:]
    lit = [[*part.rows, *part.totals][row][column] for part in parts for row, column in part.lit]
    assert lit == [0, -40.24] and all(part.rows[0][0] == "r35" for part in parts)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_a_large_table_fits_latex_pages(tmp_path):
    body = table_as_latex(WIDE)
    source = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "table.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=batchmode", "table.tex"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert b"Overfull" not in (tmp_path / "table.log").read_bytes()
    assert body.count("&") >= 30 * 52


@needs_poppler
@pytest.mark.parametrize("order", [Order("handout", chosen="1"), Order("worksheet", steps=1)])
def test_a_pdf_copies_with_its_signs(application, tmp_path, order):
    paths = made(small(0), order, tmp_path / "out.pdf")
    text = "".join(map(text_of, paths))
    assert "(−4 + (−4)) / 2 = −4" in text and "‖x − μ_j" in text
    for path in paths:  # other readers go by the fonts' maps alone
        for mapped in re.findall(rb"<0001> <\w+> \[(.*?)\]", path.read_bytes()):
            assert min(int(code, 16) for code in re.findall(rb"\w+", mapped)) == ord(" ")


@needs_poppler
def test_a_handout_of_slides_has_their_words_and_the_answers_last(lecture):
    assert main.main(["export", lecture, "out.pdf", "--handout"]) == 0
    text = " ".join(text_of("out.pdf").split())
    said = "$5 or $6", "(a − b)/2", r"$\frac{$", "B. that", "2. Trees", "Answers", "Hence."
    assert sorted(said, key=text.index) == list(said) and MARKUP in text


def test_a_page_keeps_text_as_text_and_asks_for_nothing(lecture):
    (path,) = chalkstep.load(lecture).export("out.html", slides=[1])
    page = path.read_text(encoding="utf-8")
    assert page.count("<section>") == 2 and page.count("<script") == 1
    assert MARKUP not in page and MARKUP in unescape(page) and "default-src 'none'" in page
    assert all(to.startswith(("#", "data:")) for to in re.findall(r'(?:href|src)="(.*?)"', page))


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("out.pdf --handout 1,x", "“x” is no number"),
        ("out.pdf --handout 7-5", "Write 5-7"),
        ("out.pdf --handout 0-999999999", "at most 50 steps"),
        ("out.pdf --handout 40", "The run ends after"),
        ("out.pdf --handout 1 --slides 1", "cannot go with --slides"),
        ("out.pdf --handout --worksheet", "and no --worksheet"),
        ("out.pdf --slides 1", ".pdf and --handout, or .html"),
        ("out.html --slides 0-2", "no slide 0"),
        ("out.html --beside nothing", "Choose from: clusters"),
    ],
)
def test_the_command_complains_in_one_line(lecture, capsys, words, complaint):
    assert main.main(["export", lecture, *words.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert complaint in line and not list(Path().glob("*out*"))


@pytest.mark.parametrize("kind", ["handout", "page"])
def test_cancelling_leaves_no_file(application, tmp_path, kind):
    def progress(done):
        if done > 0.6:
            raise CancelledError

    with pytest.raises(CancelledError):
        export(small(), Order(kind), tmp_path / "out", paint, progress)
    assert not list(tmp_path.glob("*out*"))


def test_the_dialog_exports_the_steps_that_are_typed(launch, tmp_path):
    app = launch("k-means")
    dialog = open_dialog(app)
    choose(app, dialog.options.kind, "Handout")
    assert not dialog.options.source.isVisible()
    QTest.keyClicks(dialog.options.chosen_steps, "1-")
    app.until(lambda: "no number or range" in dialog.message.text())
    assert not dialog.save.isEnabled()
    QTest.keyClicks(dialog.options.chosen_steps, "2")
    app.until(dialog.proof.isVisible)
    save(app, dialog, tmp_path / "week")
    finish(app)
    assert (tmp_path / "week.pdf").read_bytes().startswith(b"%PDF")
    assert app.window.frame.track.furthest == 0


def test_a_title_is_typed_in_the_dialog_or_given_to_the_command(launch, lecture, tmp_path):
    assert main.main(["export", lecture, "given.html", "--title", "Week <3>"]) == 0
    app = launch("k-means")
    dialog = open_dialog(app)
    choose(app, dialog.options.kind, "Web page")
    QTest.keyClicks(dialog.options.title, "Week <3>")
    save(app, dialog, tmp_path / "typed")
    finish(app)
    for name in ("given.html", "typed.html"):
        assert "<title>Week &lt;3&gt;</title>" in (tmp_path / name).read_text(encoding="utf-8")


def test_the_dialog_offers_a_files_slides_or_its_run(launch, lecture, tmp_path):
    app = launch("k-means")
    app.window.document.arrange(open_experiment(Path(lecture)).experiment.slides, "test")
    app.until(lambda: app.window.document.experiment.slides)
    options = (dialog := open_dialog(app)).options
    choose(app, options.kind, "Web page")
    choose(app, options.source, "The run")
    assert options.last.isVisible() and not options.chosen_slides.isVisible()
    choose(app, options.source, "The slides")
    QTest.keyClicks(options.chosen_slides, "2")
    app.until(dialog.proof.isVisible)
    save(app, dialog, tmp_path / "week")
    finish(app)
    page = (tmp_path / "week.html").read_text(encoding="utf-8")
    assert re.findall("<h2>(.*?)</h2>", page) == ["2. Trees"]


READER = """
const seen = [];
const note = () => seen.push([...document.querySelectorAll("section")]
  .flatMap((one, index) => (one.offsetHeight ? [index] : [])).join());
const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: 1}));
const touch = (type, clientX) => {
  const list = [new Touch({identifier: 0, target: document.body, clientX})];
  const details = {touches: list, changedTouches: list, bubbles: 1};
  document.body.dispatchEvent(new TouchEvent(type, details));
};
note();
document.querySelector("[data-right]").click();
seen.push(document.querySelector("details").open);
document.getElementById("next").click(); note();
press("End"); press("ArrowRight"); note();
touch("touchstart", 40); touch("touchend", 200); note();
document.body.textContent = JSON.stringify(seen);
"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_browser_steps_through_the_page(lecture, tmp_path):
    assert main.main(["export", lecture, "out.html"]) == 0
    allowed = f"script-src 'sha256-{b64encode(sha256(READER.encode()).digest()).decode()}'"
    page = Path("out.html").read_text(encoding="utf-8").replace("script-src", allowed)
    Path("out.html").write_text(f"{page}<script>{READER}</script>", encoding="utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync dump-dom"
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags += " no-sandbox"
    command = ["chromium", *(f"--{flag}" for flag in flags.split())]
    command += [f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "out.html").as_uri()]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120)
    seen = re.search(r"<body.*?>(\[.*?\])", shown.stdout)[1]
    assert json.loads(seen) == ["0", True, "1", "2", "1"]
