"""Building a deck in the window, presenting it with a clicker, and giving it as a lesson."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from chalkstep.engine.saving.opening import open_experiment
from chalkstep.gui import tabs
from chalkstep.gui.features.lessons.editing import LEADERBOARD
from chalkstep.gui.features.lessons.slide_dialog import SlideDialog


class Lecturer:
    def __init__(self, app):
        self.app, self.window, self.document = app, app.window, app.window.document
        self.file = app.window.files.experiment_file

    @property
    def guide(self):
        return self.window.lessons.guide

    @property
    def card(self):
        return self.guide.card

    @property
    def strip(self):
        return self.window.lessons.editor.strip

    @property
    def titles(self):
        return [slide.words.title for slide in self.document.experiment.slides]

    @property
    def where(self):
        frame = self.app.frame
        return frame.algorithm.name, frame.phases, frame.phase

    def dialog(self):
        def shown():
            return [one for one in self.window.findChildren(SlideDialog) if one.isVisible()]

        self.app.until(lambda: shown() and not shown()[0].task.running)
        return shown()[0]

    def write(self, title, note="", phases=None, **question):
        dialog = self.dialog()
        QTest.keyClicks(dialog.title, title)
        QTest.keyClicks(dialog.note, note)
        if phases is not None:
            dialog.phases.setValue(phases)
        if question:
            QTest.keyClick(dialog.asking, Qt.Key.Key_Space)
        for name, text in question.items():
            box = getattr(dialog, name)
            box.setPlainText(text) if name == "choices" else QTest.keyClicks(box, text)
        QTest.keyClick(dialog.title, Qt.Key.Key_Return)
        if dialog.isHidden():
            self.app.activate()
            self.app.settle()
        return dialog

    def add(self, *words, **more):
        self.app.keys("Ctrl+M")
        return self.write(*words, **more)

    def show(self, index):
        self.app.click(self.strip.titles, self.strip.titles.tabRect(index).center())

    def present(self):
        self.app.keys("F5")
        self.app.activate()

    def draw(self):
        self.app.keys("P")
        self.app.click(self.app.canvas, self.app.canvas.rect().center() + QPoint(31, 17))

    def save(self, path):
        self.file.save_to(path)
        self.app.until(lambda: not self.file.saving)


@pytest.fixture
def lecturer(launch):
    return Lecturer(launch("k-means"))


@pytest.fixture
def deck(lecturer):
    """Two slides, the second with a question. The work on show has a point drawn since."""
    lecturer.add("Centres", r"Each moves to $\frac{1}{n}\sum x$, for <b>$5</b>.", phases=2)
    lecturer.app.choose_algorithm("perceptron")
    lecturer.add("Lines", phases=1, ask="Which?", choices="Up\nDown", answer="Down", explain="So.")
    lecturer.draw()
    return lecturer


def test_a_clicker_runs_through_phases_answers_and_slides_and_back(deck):
    app, seen = deck.app, []
    deck.present()
    assert deck.strip.isHidden() and "for <b>$5</b>." in deck.card.words.toPlainText()
    assert "<img" in deck.card.words.toHtml()
    for key in ("PgDown", "Right", "Down", "PgDown", "PgDown", "PgDown"):
        seen.append((deck.guide.index, deck.where, deck.guide.solved))
        app.keys(key)
    assert [index for index, _, _ in seen] == [0, 0, 0, 1, 1, 1] and len(set(seen)) == 6
    assert "Answer: Down. So." in deck.card.words.toPlainText()  # one click too many left it up
    for key, before in zip(("PgUp", "Left", "Up", "PgUp", "PgUp"), seen[-2::-1], strict=True):
        app.keys(key)
        assert (deck.guide.index, deck.where, deck.guide.solved) == before
    app.keys("B")
    assert deck.guide.clicker.blank.isVisible() and app.canvas.tool != "brush"
    app.keys("PgDown")
    assert deck.guide.clicker.blank.isHidden() and deck.where == seen[0][1]
    app.keys("Esc")
    app.activate()
    app.keys("B")
    assert app.canvas.tool == "brush" and deck.strip.isVisible()


def test_wandering_off_changes_no_slide_and_one_key_comes_back(deck):
    app, rows = deck.app, len(deck.document.experiment.slides[0].project.dataset.table)
    deck.present()
    app.keys("PgDown")
    there, points = deck.where, app.points
    for wander, key in ((deck.draw, "Backspace"), (lambda: app.keys("End"), "PgDown")):
        assert deck.card.resume.isHidden()
        wander()
        assert deck.card.resume.isVisible()
        app.keys("Left")  # steps the run, as it usually does
        assert deck.guide.walk.done == 1
        app.keys(key)
        assert deck.where == there and (app.points == points).all()
    drawn_on = [one for one in deck.document.experiment.aside if one.loan and one.holds_work]
    assert [len(one.dataset.table) for one in drawn_on] == [rows + 1]


def test_the_settings_are_the_slides_when_they_are_asked_for(deck):
    deck.present()
    deck.app.keys("F4")
    assert deck.app.train.side.form.controls["k"].isVisible()


def test_showing_slides_keeps_the_work_and_adds_none(deck, tmp_path):
    app, mine = deck.app, deck.document.model
    deck.save(tmp_path / "talk.chalk")
    for index in (0, 1, 0):
        deck.show(index)
        app.keys("PgDown")
        assert not deck.file.unsaved
        deck.save(tmp_path / "talk.chalk")
    assert not any(one.loan for one in deck.document.experiment.aside)
    app.click(deck.card.leave)
    assert deck.document.model is mine and deck.card.isHidden() and not deck.file.unsaved


def test_the_strip_edits_moves_updates_and_deletes_and_all_is_undone(deck):
    app, strip = deck.app, deck.strip
    states = [deck.document.experiment.slides]

    def done():
        assert deck.document.experiment.slides != states[-1]
        states.append(deck.document.experiment.slides)

    titles = strip.titles
    app.drag(titles, titles.tabRect(0).center(), titles.tabRect(1).center() + QPoint(20, 0))
    assert deck.titles == ["Lines", "Centres"] and "Lines" in titles.tabText(0)
    done()
    app.click(strip.buttons["slide-edit"])
    deck.write("Means")
    assert deck.titles == ["Lines", "Means"]
    done()
    app.click(strip.buttons["slide-update"])
    assert deck.document.experiment.slides[1].project.dataset is deck.document.dataset
    assert deck.titles == ["Lines", "Means"]
    done()
    for _ in range(2):
        app.click(strip.buttons["slide-delete"])
        done()
    assert strip.isHidden()
    for before in states[-2::-1]:
        app.keys("Ctrl+Z")
        assert deck.document.experiment.slides == before and titles.count() == len(before)


def test_words_that_make_no_slide_are_kept_and_explained(lecturer):
    assert lecturer.window.lessons.editor is None and not lecturer.file.unsaved
    dialog = lecturer.add("A", ask="Which?", choices="a\nb", answer="c")
    assert dialog.problem.text() == "The answer must be one of the choices."
    dialog.answer.setText("B")  # its case does not matter
    dialog.note.setPlainText(r"$\frac{1}{$")
    QTest.keyClick(dialog.title, Qt.Key.Key_Return)
    assert "cannot be typeset" in dialog.problem.text() and not lecturer.titles
    dialog.note.clear()
    QTest.keyClick(dialog.title, Qt.Key.Key_Return)
    assert lecturer.titles == ["A"] and lecturer.file.unsaved


def test_a_slide_of_each_tab_comes_back_from_the_file(launch, tmp_path):
    lecturer = Lecturer(launch("logistic-regression"))
    app, window = lecturer.app, lecturer.window
    lecturer.draw()
    app.keys("Shift+Right", "X")
    for title in tabs.MODULES:
        tab = app.open_tab(title)
        if title == "Evaluate":
            tab.open_page("Confusion")
        lecturer.add(title, phases=2 if title in ("Train", "Compare") else None)
    query = lecturer.document.project.query
    lecturer.save(tmp_path / "talk.chalk")
    window.tab("Evaluate").open_page("Scores")
    history = lecturer.document.history
    window.files.open(tmp_path / "talk.chalk")
    app.until(lambda: lecturer.document.history is not history)
    app.activate()
    lecturer.show(0)
    seen = []
    while len(seen) < 10:
        assert not lecturer.guide.walk.astray and not lecturer.file.unsaved, seen
        assert lecturer.document.project.query == query
        seen.append(window.tabs.tabText(window.tabs.currentIndex()))
        app.keys("PgDown")
    assert seen == ["Data", "Prepare", *["Train"] * 3, "Evaluate", "Tune", *["Compare"] * 3]
    assert window.tab("Evaluate").pages.chosen.key == "Confusion"
    assert lecturer.card.width() == window.workspace.main.width()


def test_a_new_slide_is_autosaved(lecturer):
    lecturer.draw()
    autosave = lecturer.file.autosave
    autosave.start()
    lecturer.app.until(autosave.slot.path.exists)
    lecturer.add("Kept")
    lecturer.app.until(lambda: open_experiment(autosave.slot.path).experiment.slides)


def test_a_deck_is_a_lesson_for_a_student_whose_work_stays(deck, launch, tmp_path):
    path = tmp_path / "Week 1.chalk"
    deck.window.lessons.editor.save_lesson(path)
    deck.app.until(lambda: "is saved" in (deck.app.banner or ""))
    assert not open_experiment(path).experiment.aside
    student = Lecturer(launch("k-means"))
    student.draw()
    mine, app = student.document.project, student.app
    student.window.files.open(path)
    app.until(lambda: student.guide.stop)
    assert student.document.experiment.aside == (mine,) and not student.titles
    for _ in range(3):
        app.click(student.card.onward)
    app.click(student.card.choices[0])
    assert "Not “Up”" in student.card.words.toPlainText()
    app.click(student.card.choices[1])
    assert "Right. So." in student.card.words.toPlainText()


def test_a_card_of_one_word_takes_little_room(lecturer):
    lecturer.add("Title", "Word")
    whole = lecturer.window.card.height()
    lecturer.show(0)
    assert lecturer.card.height() < whole / 7


def test_the_clicker_goes_through_a_quiz_on_a_slide(launch):
    app = launch("k-means")
    lecturer = Lecturer(app)
    lecturer.add("Centroids")
    lecturer.show(0)
    app.keys("Q")
    app.click(app.train.quiz.answers.next)
    app.keys("PgUp")
    assert app.train.step.switch.isChecked() and "Click where" not in app.working
    app.keys("PgDown")
    assert "Click where" in app.working
    app.keys("Q", "PgDown")
    assert not lecturer.guide.walk.astray


@pytest.mark.parametrize("of_the_leaderboard", [False, True])
def test_a_slide_made_from_a_slide_loses_none_of_its_models(launch, of_the_leaderboard):
    lecturer = Lecturer(app := launch("network"))
    lecturer.add("First")
    app.window.commands["slide-show"].trigger()
    app.settle()
    app.click(app.canvas, app.pixel((0, 2.5)))
    app.keys("Shift+Right", "Shift+Right")
    app.choose_algorithm("decision-tree")
    if of_the_leaderboard:
        app.open_tab("Evaluate").open_page(LEADERBOARD[1])
        app.settle()
    lecturer.add("Second")
    app.keys("PgUp", "PgUp", "PgUp")
    experiment = lecturer.document.experiment
    aside = [model.progress for model in experiment.models]
    on_slide = [model.progress for model in experiment.slides[1].project.models.values()]
    assert "epoch 2" in (on_slide if of_the_leaderboard else aside)
