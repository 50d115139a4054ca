import math

import numpy as np
import pytest

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.editing import erase_points, move_point
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus
from chalkstep.engine.session import session as session_module
from chalkstep.engine.session.session import Session
from tests.engine.tally import Revealed, Tally
from tests.support import dataset

POINTS = dataset(np.arange(12).reshape(6, 2))
VIEWS = {"canvas": View()}


@pytest.fixture
def session(monkeypatch):
    """Two steps of three parts into a run."""
    algorithms = {"tally": Tally(), "revealed": Revealed()}
    monkeypatch.setattr(session_module, "algorithm_named", algorithms.get)
    session = Session("tally", POINTS, seed=5)
    session.timeline.forward(6)
    return session


def total(session):
    return session.moment().state.total


def test_a_live_setting_goes_on_and_rewinding_shows_the_old_value(session):
    session.change({"rate": 10.0})
    session.timeline.forward(3)
    assert total(session) == 36 and session.frame(VIEWS).track.marks == ((2, "rate → 10"),)
    session.timeline.seek(1)
    assert session.settings.rate == 1
    session.reset()
    assert (total(session), session.settings.rate) == (0, 10)


def test_a_restart_setting_begins_again(session):
    session.change({"init": 7.0})
    assert total(session) == 7 and session.frame(VIEWS).track.at_start


def test_a_view_setting_holds_everywhere_and_leaves_the_run_alone(session):
    session.change({"caption": "new"})
    session.timeline.seek(1)
    frame = session.frame(VIEWS)
    assert frame.scenes["canvas"].caption == "new"
    assert (frame.track.furthest, frame.track.marks) == (2, ())


def test_bad_or_unchanged_settings_change_nothing(session):
    with pytest.raises(InputError, match="rate cannot be fast"):
        session.change({"batch": 1, "rate": "fast"})
    with pytest.raises(InputError, match="no setting “pace”"):
        Session("revealed", POINTS, {"pace": 1})
    session.change({"rate": 1.0})
    assert (total(session), session.settings.batch, session.timeline.events) == (6, 2, [])


def test_reset_keeps_the_start_and_reseed_frees_it(session):
    session.change({"init": 7.0})
    session.reset()
    assert (total(session), session.moment().state.story) == (7, 5)
    session.reseed()
    assert (total(session), session.moment().state.story) == (0, 6)


def test_a_drag_while_playing_leaves_one_mark(session):
    for x in range(5):
        session.edit_points(move_point(session.dataset, (0, 1), 1, (x, 9)), gesture=1)
        session.timeline.forward(2)
    assert session.frame(VIEWS).track.marks == ((2, "points edited"),)
    session.timeline.seek(1)
    frame = session.frame(VIEWS)
    assert list(frame.scenes["canvas"].marks[0].xy[0]) == [0, 1]
    assert "as they were then" in frame.notes[0]


def test_dragging_a_mark_edits_the_model_or_the_settings(session):
    session.drag(Focus("total"), (40.0, 0.0))
    assert total(session) == 40 and session.timeline.events[0].label == "total changed by hand"
    session.drag(Focus("start"), (3.0, 0.0))
    assert (total(session), session.settings.init, session.timeline.events) == (3, 3, [])


def test_the_run_waits_while_the_data_is_unusable(session):
    session.edit_points(erase_points(POINTS, POINTS.table.ids))
    session.drag(Focus("total"), (40.0, 0.0))
    session.change({"rate": 2.0})
    frame = session.frame(VIEWS)
    assert frame.track is None and "no points" in frame.notice.text and frame.settings.rate == 2
    session.edit_points(POINTS)
    session.timeline.forward(1)
    assert total(session) == 8


def test_a_start_that_fails_shows_the_points_and_can_be_mended(session):
    session.change({"init": -1.0})
    frame = session.frame(VIEWS)
    assert frame.notice.text == "The start is negative." and session.running is None
    assert len(frame.scenes["canvas"].marks[0].xy) == 6
    session.change({"init": 1.0})
    assert total(session) == 1


def test_an_ending_is_announced_only_at_its_last_phase(session):
    session.change({"goal": 9.0})
    session.timeline.forward(math.inf)
    frame = session.frame(VIEWS)
    assert frame.notice.text == "converged" and frame.track.ended
    assert frame.track.where == "epoch 3 · batch 3 of 3"
    session.timeline.previous_phase()
    assert session.frame(VIEWS).notice is None


def test_a_selected_point_is_ringed_while_it_exists(session):
    session.focus = Focus("point", (2,))
    assert session.frame(VIEWS).scenes["canvas"].marks[-1].xy.tolist() == [[2, 3]]
    session.edit_points(erase_points(POINTS, np.array([2])))
    assert len(session.frame(VIEWS).scenes["canvas"].marks) == 1


def test_a_constructive_run_keeps_its_place_through_any_setting(session):
    session = Session("revealed", session.dataset, {"goal": 12.0})
    session.timeline.seek(2)
    session.change({"init": 1.0})
    assert total(session) == 7


def test_notes_say_what_the_canvas_hides(session):
    session = Session(session.algorithm.name, dataset(np.eye(4)), {"scaling": "standard"})
    assert session.frame(VIEWS).notes == ("The model also uses 2 more features.",)


def test_pairwise_work_on_wide_data_is_refused_with_a_sample_on_offer():
    session = Session("dbscan", dataset(np.random.default_rng(0).normal(size=(1600, 784))))
    assert "up to 1,500 points of 784 features" in str(session.problem)
    assert session.problem.fixes[0].sample == 1500
