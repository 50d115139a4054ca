"""Early stopping has one rule and one answer, wherever it is asked for."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest

from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.generated import generate
from chalkstep.engine.features.compare.comparison import Comparison
from chalkstep.engine.features.compare.run import Run
from chalkstep.engine.features.evaluate.folds import trained
from chalkstep.engine.saving.opening import open_experiment
from chalkstep.engine.scoring.fresh import unseen_rows
from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.playback import Playback
from main import main
from tests.engine.files import save
from tests.engine.format_1 import copy_of
from tests.support import result


def cancer():
    data = load_data("breast-cancer")
    return replace(data, preparation=type(data.preparation)(split=(60, 20, 20)))


def to_the_end(timeline, between=lambda: None):
    playback = Playback(0)
    playback.finish(timeline)
    while playback.moving:
        playback.advance(timeline, 0.016)
        between()


def test_every_way_of_asking_gives_the_same_model(capsys):
    session = Session("network", cancer(), {"patience": 20})
    to_the_end(session.timeline)
    best, job = session.timeline.steps, session.moment().job
    assert session.timeline.furthest == best + 20

    words = ["run", "network", "--data", "breast-cancer", "--split", "60/20/20", "--json"]
    for asking in (["--patience", "20"], ["--set", "patience=20"]):
        assert main([*words, *asking]) == 0
        report = json.loads(capsys.readouterr().out)
        assert (report["steps"], report["status"]) == (best, "finished")
        assert report["result"] == result(session)

    session.timeline.forward(math.inf, best + 1)  # what came after can be stepped through
    assert session.timeline.steps == best + 1 and not session.timeline.ended
    to_the_end(session.timeline)
    assert session.timeline.steps == best

    assert trained(session.algorithm, job, 2000).step == best  # as Tune fits

    runs = [Run("A", Session("network", session.dataset, {"patience": 20}))]
    runs.append(Run("B", Session("network", session.dataset, {"patience": 20, "keep": "last"})))
    lockstep = Comparison(session.dataset, runs).lockstep
    to_the_end(lockstep, lockstep.align)
    assert [run.session.timeline.steps for run in runs] == [best, best + 20]


@pytest.mark.parametrize("name", ["perceptron", "logistic-regression", "decision-tree"])
def test_other_algorithms_keep_their_best_step(name):
    session = Session(name, cancer(), {"patience": 3})
    to_the_end(session.timeline)
    assert session.timeline.ended and session.timeline.steps == session.timeline.wait[0]
    assert "Stopped early" in session.frame({}).notice.text


@pytest.mark.parametrize("trained_first", [0, 30])
def test_without_a_split_a_generated_curve_is_judged_on_fresh_points(trained_first, tmp_path):
    session = Session("network", generate("sine"))
    timeline, job = session.timeline, session.moment().job
    rows, losses = unseen_rows(job.dataset, job.data), []
    timeline.forward(math.inf, trained_first)
    session.change({"patience": 3})
    to_the_end(timeline)
    best = timeline.steps
    save(session, tmp_path / "a.chalk")
    for step in range(int(best) + 4):
        timeline.seek(step)
        guesses = session.algorithm.predict(timeline.stop.state, job, rows.x)
        losses.append(np.mean((guesses - rows.y) ** 2))
    assert np.argmin(losses) == best
    again = open_experiment(tmp_path / "a.chalk").session.timeline
    assert (again.steps, again.furthest, again.ended) == (best, timeline.furthest, True)
    session.change({"patience": 0})
    assert not len(timeline.checks)


def test_it_says_when_there_is_nothing_to_watch():
    notice = Session("network", generate("moons"), {"patience": 9}).frame({}).notice
    assert "validation rows" in notice.text and notice.fixes[0].changes == {"patience": 0}


@pytest.mark.parametrize("cached", [True, False])
def test_a_network_of_format_1_stays_where_it_stopped_and_can_go_on(cached, tmp_path):
    opened = open_experiment(copy_of("network-patience-ended", tmp_path, cached))
    session, timeline = opened.session, opened.session.timeline
    assert opened.replayed != cached and opened.notes == ()
    assert (timeline.steps, timeline.status, session.settings.keep) == (17, "finished", "last")
    session.change({"patience": 0})
    timeline.forward(math.inf, 20)
    assert timeline.steps == 20


def test_a_patience_already_outlasted_goes_to_the_step_kept_and_drops_nothing():
    fresh, late = (Session("network", cancer(), asked) for asked in ({"patience": 20}, {}))
    to_the_end(fresh.timeline)
    best, timeline = fresh.timeline.steps, late.timeline
    timeline.forward(math.inf, 200)
    late.change({"patience": 20})
    assert (timeline.steps, timeline.furthest, result(late)) == (best, 200, result(fresh))
    assert late.frame({}).notice == fresh.frame({}).notice
    late.change({"keep": "last"})
    assert timeline.steps == best + 20 and "Stopped early" in late.frame({}).notice.text
    timeline.seek(200)
    late.change({"threshold": 0.4})
    assert late.frame({}).notice.text.endswith("This is a later model, from epoch 200.")
    timeline.seek(3)
    late.change({"patience": 21})
    assert timeline.steps == 3


@pytest.mark.parametrize("asking", ["--patience=5", "--set=patience=5"])
def test_the_complaint_about_no_split_names_no_option_that_was_not_typed(asking, capsys):
    assert main(["run", "network", asking]) == 2
    complaint = capsys.readouterr().err
    assert "Early stopping needs" in complaint and "--patience" not in complaint
