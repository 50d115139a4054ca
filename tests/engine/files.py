"""Saving experiments, and altering the saved files."""

import json
from zipfile import ZIP_DEFLATED, ZipFile

from chalkstep.engine.saving.writing import save_experiment
from chalkstep.engine.session.experiment import Experiment
from chalkstep.engine.session.snapshot import capture


def save(session, path, screen=None, progress=lambda _: None):
    save_experiment(path, Experiment.of(capture(session, 4, thorough=True)), screen, progress)


def rewrite(path, change=lambda members: members, recipe=None):
    """`change` returns new members; `recipe` alters the contents of experiment.json in place."""
    with ZipFile(path) as archive:
        members = change({name: archive.read(name) for name in archive.namelist()})
    if recipe:
        contents = json.loads(members["experiment.json"])
        recipe(contents)
        members["experiment.json"] = json.dumps(contents)
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
