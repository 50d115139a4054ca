"""An experiment of several models, in its file and on the command line."""

import json
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pytest

from chalkstep.engine.algorithms import algorithm_named
from chalkstep.engine.base.arrays import footprint
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.editing import move_point
from chalkstep.engine.saving.opening import open_experiment
from chalkstep.engine.saving.writing import save_experiment
from chalkstep.engine.scene.marks import Focus
from chalkstep.engine.session.experiment import Experiment, project_of
from chalkstep.engine.session.model import Model
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.snapshot import capture, revive
from chalkstep.engine.session.undo_history import MOST_ACTIONS, UndoHistory
from main import main
from tests.engine.files import rewrite
from tests.support import dataset, result, run

MOONS = load_data("moons")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.chalk"


@pytest.fixture
def report(capsys, monkeypatch):

    def run_command(*words):
        assert main(["run", *map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run_command


def project_with(*sessions):
    project = project_of(capture(sessions[0], 2, thorough=True), own=True)
    for session in sessions[1:]:
        project = project.showing(Model(capture(session, 2, thorough=True)))
    return replace(project, dataset=sessions[-1].dataset)


@pytest.mark.parametrize("cache", [True, False])
def test_every_model_comes_back_and_shared_data_is_stored_once(path, cache):
    moved = move_point(MOONS, (0, 1), 1, (2.0, 2.0))
    shown = [run("network", MOONS, 9), run("k-means", MOONS, 2), run("perceptron", moved, 3)]
    aside = run("linear-regression", dataset([1, 2, 3], [2, 4, 7]), 5)
    save_experiment(path, Experiment(project_with(*shown), (project_with(aside),)))
    with ZipFile(path) as archive:
        arrays = [name for name in archive.namelist() if "data/" in name]
    assert len(arrays) == 4 + 2 + 3  # the moons, their two moved columns, and the line
    if not cache:
        rewrite(path, lambda members: {k: v for k, v in members.items() if "cache/" not in k})
    opened = open_experiment(path)
    found = [result(revive(model.snapshot)) for model in opened.experiment.models]
    assert found == [result(session) for session in (*reversed(shown), aside)]
    assert opened.notes == () and opened.replayed != cache


@pytest.mark.parametrize("folders", [[""], ["models/k-means/"] * 2, ["nowhere/"]])
def test_a_file_that_names_a_folder_twice_or_wrongly_is_refused(path, folders):
    save_experiment(path, Experiment(project_with(run("k-means", MOONS), run("pca", MOONS))))
    rewrite(path, recipe=lambda recipe: recipe["project"].update(models=folders))
    with pytest.raises(InputError, match="damaged"):
        open_experiment(path)


def test_the_command_line_adds_and_continues_models(path, report):
    first = report("network", "--data", "iris", "--steps", 7, "--save", path)
    assert first["models"] == ["network"]
    tree = report(path, "--model", "decision-tree", "--set", "max_depth=2", "--save", path)
    alone = report("decision-tree", "--data", "iris", "--set", "max_depth=2")
    assert tree["models"] == ["decision-tree", "network"] and tree["result"] == alone["result"]
    report(path, "--model", "value-iteration", "--save", path)
    assert report(path, "--model", "k-nn")["data"]["name"] == first["data"]["name"]
    assert report(path, "--model", "decision-tree", "--steps", 0)["result"] == tree["result"]
    further = report(path, "--model", "network", "--steps", 5)
    assert further["result"] == report("network", "--data", "iris", "--steps", 12)["result"]
    assert sorted(further["models"]) == ["decision-tree", "network", "value-iteration"]


def test_thinning_drops_checkpoints_and_keeps_the_run():
    session = run("network", MOONS, 3000, hidden=(32, 32))
    whole = capture(session, 2, waypoints=True)
    thin = whole.thinned(50_000)
    assert sum(footprint(thin).values()) < sum(footprint(whole).values()) / 2
    again = revive(thin)
    for one in (session, again):
        one.timeline.seek(700)
    assert result(again) == result(session)


def test_the_history_is_bounded():
    history = UndoHistory(Experiment.of(capture(Session("k-means", MOONS), 2)))
    for _ in range(MOST_ACTIONS + 50):
        history.begin("a change")
        history.rearrange(history.experiment)
    assert MOST_ACTIONS <= len(history.past) <= MOST_ACTIONS + 1


def test_an_example_gives_way_but_the_users_data_stays():
    example = Experiment(project_of(capture(Session("network", MOONS), 2), example="moons"))
    assert example.project_for(algorithm_named("k-means")) is None
    own = Experiment.of(capture(Session("network", dataset(np.eye(3), list("aba"))), 2))
    assert own.project_for(algorithm_named("k-means")) is own.project
    assert own.project_for(algorithm_named("cnn")) is None


@pytest.mark.parametrize(
    ("changes", "kept"),
    [({"scaling": "standard"}, True), ({"degree": 2}, False), ({"init": (1.0, 1.0)}, False)],
)
def test_typed_starting_weights_outlast_a_restart_while_they_fit(changes, kept):
    session = Session("linear-regression", load_data("line"))
    session.drag(Focus("weight", (1,)), (2.5, 0))
    typed = result(session)["weights"]
    session.timeline.forward(5)
    session.reset()
    assert result(session)["weights"] == typed
    session.change(changes)
    assert bool(session.timeline.events) == kept
    session.reseed()
    assert not session.timeline.events
