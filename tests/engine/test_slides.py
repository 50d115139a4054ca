"""Slides as values, and in the file."""

import json
import os
import random
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chalkstep
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.editing import add_points
from chalkstep.engine.lessons.slides import open_deck, phases_ahead, posed, save_deck, usual_phases
from chalkstep.engine.saving.archive import is_lesson
from chalkstep.engine.saving.opening import open_experiment
from chalkstep.engine.saving.recipe import Screen
from chalkstep.engine.saving.writing import save_experiment
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus
from chalkstep.engine.session.experiment import Experiment, project_of
from chalkstep.engine.session.slide import Slide, Words, pieces
from chalkstep.engine.session.snapshot import capture, revive
from main import main
from tests.engine.files import rewrite
from tests.engine.test_saving_failures import ODD, places
from tests.support import result, run

FUZZ = int(os.environ.get("CHALKSTEP_FUZZ", "80"))
XOR = load_data("xor")
ASKING = Words(title="B", note="$x$", ask="Which?", choices=("a", "b"), answer="b", explain="So.")


def slide_of(session, words=ASKING, **more):
    return Slide(project_of(capture(session, 2, waypoints=True), own=True), words, **more)


def shown(slide):
    return [(s.timeline.stop.place, s.timeline.phase, s.focus, result(s)) for s in slide.stretch()]


@pytest.fixture
def experiment():
    """Two slides of one run, on either side of a live edit, and one of another algorithm."""
    session = run("perceptron", XOR, 1)
    first = slide_of(session, Words(title="A"), phases=4)
    session.edit_points(add_points(session.dataset, (0, 1), np.array([[0.5, 0.5]]), 1))
    session.timeline.next_phase()
    session.focus = Focus("point", (1,))
    slides = first, slide_of(session, phases=2), slide_of(run("k-means", XOR, 1, k=2), tab="Data")
    return replace(Experiment.of(capture(session, 2)), slides=slides)


@pytest.fixture
def path(experiment, tmp_path):
    save_experiment(tmp_path / "talk.chalk", experiment)
    return tmp_path / "talk.chalk"


def recipe_of(path):
    with ZipFile(path) as archive:
        return json.loads(archive.read("experiment.json"))


def test_slides_reopen_as_they_were_and_their_data_is_stored_once(experiment, path):
    opened = open_experiment(path)
    assert not opened.replayed and not opened.notes
    for _ in range(2):
        for old, new in zip(experiment.slides, opened.experiment.slides, strict=True):
            assert (old.words, old.phases, old.tab) == (new.words, new.phases, new.tab)
            assert shown(old) == shown(new) and len(shown(new)) == old.phases + 1
        with ZipFile(path) as archive:
            assert sum(name.endswith("data/0.npy") for name in archive.namelist()) == 1
        save_experiment(path, opened.experiment)
        opened = open_experiment(path)


def test_only_a_file_with_slides_is_too_new_for_the_release_before(experiment, path):
    assert recipe_of(path)["format"] == 4
    save_experiment(path, replace(experiment, slides=()))
    assert recipe_of(path)["format"] == 3


def test_the_command_line_and_python_keep_the_slides(experiment, path):
    assert main(["run", str(path), "--model", "k-nn", "--save", str(path)]) == 0
    chalkstep.load(path).save(path)
    slides = open_experiment(path).experiment.slides
    assert list(map(shown, slides)) == list(map(shown, experiment.slides))


def test_a_run_without_slides_is_not_saved_over_them(path, capsys):
    before = path.read_bytes()
    assert main(["run", "k-nn", "--save", str(path)]) == 2
    assert "has slides" in capsys.readouterr().err and path.read_bytes() == before
    plain = ["run", "k-nn", "--save", str(path.with_name("plain.chalk"))]
    assert main(plain) == main(plain) == 0


def test_the_window_s_work_is_not_saved_over_and_a_script_s_is(experiment, tmp_path, capsys):
    mine, out = tmp_path / "mine.chalk", str(tmp_path / "out.chalk")
    by_hand = replace(experiment, slides=()), Screen(tab="Train")
    save_experiment(mine, *by_hand)
    for _ in range(2):
        assert main(["run", str(mine), "--model", "k-nn", "--save", out]) == 0
    assert main(["run", "k-nn", "--save", out]) == 0
    loaded = chalkstep.load(mine, "k-nn")
    loaded.save(mine)
    loaded.save(mine)
    before = mine.read_bytes()
    assert main(["run", "k-nn", "--save", str(mine)]) == 2
    assert "work from the window" in capsys.readouterr().err and mine.read_bytes() == before
    save_experiment(mine, by_hand[0], Screen(tab="Tune"))
    with pytest.raises(ValueError, match="work from the window"):
        loaded.save(mine)


def test_a_copy_is_work_only_once_it_holds_more_than_its_slide(experiment):
    slide = experiment.slides[0]

    def after(act):
        copy = slide.copy()
        session = revive(copy.model.snapshot)
        act(session)
        copy.model.snapshot = capture(session, 2)
        return copy

    assert not after(lambda s: [s.timeline.next_phase() for _ in range(4)]).holds_work
    assert not after(lambda s: s.timeline.rewind()).holds_work
    assert after(lambda s: s.timeline.forward(20)).holds_work
    changed = after(lambda s: s.change({"learning_rate": 0.37}))
    later = experiment.showing_slide(changed).showing_slide(slide.copy())
    assert later.showing_slide(slide.copy()).aside == (changed, experiment.project)


def test_the_usual_phases_finish_the_part_on_show():
    session = run("linear-regression", load_data("line"), 0)
    names = [name for name, _ in phases_ahead(slide_of(session))]
    assert names[:5] == ["predict", "loss", "gradient", "update", "predict"]
    counts = []
    for _ in range(5):
        counts.append(usual_phases(slide_of(session)))
        session.timeline.next_phase()
    assert counts == [4, 3, 2, 1, 0]


def test_a_lesson_has_only_the_slides(experiment, path):
    lesson = path.with_name("Week 1.chalk")
    save_deck(lesson, experiment.slides[:1], lambda _: None)
    assert is_lesson(lesson) and not is_lesson(path) and not is_lesson(path.with_name("none"))
    assert open_deck(lesson, lambda _: None).title == "Week 1"
    assert len(open_experiment(lesson).session.dataset.table) == len(XOR.table)


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        ("0.3", "1/3", "0.36"),
        ("27", "27,0", "27.4"),
        ("−1,25", "-1.253", "-1.26"),
        ("1,024", "1024", "1024.1"),
        ("92.5%", "92.53", "0.925"),
    ],
)
def test_a_number_is_right_if_it_rounds_to_the_answer(answer, right, wrong):
    question = posed(Words(ask="?", answer=answer))
    assert question.accepts(right) and question.accepts(wrong) is False


def test_formulas_are_between_dollars_and_money_is_not():
    assert pieces(r"$a$ and $$b$$") == [("a", True), (" and ", False), ("b", True)]
    for text in ("$5 or $6", "from $5 to 6$7", "$ x $", r"\$x\$"):
        assert pieces(text) and not any(is_latex for _, is_latex in pieces(text))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("$\\ 1x.,%/e-\n", max_size=12))
def test_any_words_make_a_stop(text):
    kept = "".join(piece for piece, _ in pieces(text))
    assert kept.replace("$", "").replace("\\", "") == text.replace("$", "").replace("\\", "")
    assert posed(Words(ask="?", answer=text)).accepts(text) in (True, None)


def test_fuzzed_slides_open_or_are_refused(path):
    rng, whole, outcomes = random.Random(0), path.read_bytes(), set()
    odd = [*ODD, "slides/1/", "slides/2/", "Compare"]

    def spoil(part):
        holder, key = rng.choice(list(places(part)))
        holder[key] = rng.choice(odd)

    def in_a_slide(members):
        name = rng.choice([one for one in members if one.startswith("slides/") and ".json" in one])
        spoil(contents := json.loads(members[name]))
        return members | {name: json.dumps(contents)}

    for turn in range(FUZZ):
        path.write_bytes(whole)
        if turn % 2:
            rewrite(path, recipe=lambda recipe: spoil(recipe["slides"]))
        else:
            rewrite(path, in_a_slide)
        try:
            experiment = open_experiment(path).experiment
        except InputError as error:
            outcomes.add("refused" if "\n" not in str(error) else error)
            continue
        for slide in experiment.slides:
            assert slide.copy().as_lent and posed(slide.words).told
            for session in slide.stretch():
                session.frame({"canvas": View(200, 200)})
        save_experiment(path, experiment)
        outcomes.add("opened")
    assert outcomes == {"opened", "refused"}
