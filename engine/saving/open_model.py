"""Working on one model of an experiment without a window, and saving it with all the others."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from chalkstep.engine.algorithms import algorithm_named
from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.data.default_axes import telling_axes
from chalkstep.engine.saving.archive import has_slides, is_hand_made, seal_of
from chalkstep.engine.saving.opening import open_experiment
from chalkstep.engine.saving.recipe import Screen
from chalkstep.engine.saving.writing import save_experiment
from chalkstep.engine.session.experiment import Experiment
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.snapshot import capture, revive
from chalkstep.engine.session.stage import Stage, catch_up
from chalkstep.engine.timeline.playback import Playback


@dataclass(frozen=True)
class OpenModel:
    """`session` runs the experiment's first model."""

    session: Session
    experiment: Experiment
    screen: Screen = field(default_factory=Screen)
    notes: tuple[str, ...] = ()
    source: Path | None = None  # the file that it was opened from
    seals: set[str] = field(default_factory=set)  # of the files whose work it holds

    @classmethod
    def begun(cls, session: Session) -> "OpenModel":
        """A new experiment, of this one model."""
        algorithm, settings, dataset = session.algorithm, session.settings, session.dataset
        session.axes = session.axes or telling_axes(dataset, algorithm.task(settings, dataset))
        snapshot = capture(session, algorithm.pace_for(settings))
        experiment = Experiment.of(snapshot)
        session.cover = experiment.project.cover
        return cls(session, experiment)

    @classmethod
    def reopened(cls, path: Path, model: str | None, progress: Progress) -> "OpenModel":
        """On the model that was shown, or an algorithm's, which is begun if the file has none."""
        seal, opened = seal_of(path), open_experiment(path, progress)
        experiment, notes = opened.experiment, list(opened.notes)
        algorithm = algorithm_named(model) if model else experiment.model.algorithm
        project = next((p for p in experiment.projects if algorithm.name in p.models), None)
        if project is None:
            with_data = [
                one for one in experiment.projects if one.example != "" and algorithm.reads
            ]
            suiting = [one for one in with_data if algorithm.suits(one.dataset)]
            project = next(iter(suiting or with_data), None) or experiment.project_for(algorithm)
        elif project is not experiment.project and algorithm.reads:
            notes.append(f"This is the model on “{project.title}”, which was set aside.")
        shared = project.shared_with(algorithm) if project else {}
        experiment = experiment.choosing(algorithm, project)
        session = revive(experiment.model.snapshot)
        session.cover, session.query = experiment.project.cover, experiment.project.query
        if notice := catch_up(session, experiment.project.dataset, shared):
            notes.append(notice.text)
        return cls(session, experiment, opened.screen, tuple(notes), path.resolve(), {seal})

    @property
    def models(self) -> list[str]:
        """The algorithms of which it holds a model, this one first."""
        return list(dict.fromkeys(model.algorithm.name for model in self.experiment.models))

    def check_destination(self, path: Path) -> None:
        """No command can make the window's work again, and there is no dialog here to ask."""
        if not self.experiment.slides and has_slides(path):
            raise InputError(
                f"“{path.name}” has slides, which saving over it would lose. Choose another name."
            )
        if is_hand_made(path) and seal_of(path) not in self.seals:
            raise InputError(
                f"“{path.name}” has work from the window, which saving over it would lose. "
                "Choose another name, or delete that file first."
            )

    def save(self, path: Path, progress: Progress) -> None:
        self.check_destination(path)
        # The window's work is still guarded when it is saved back into its own file.
        scripted = self.screen.scripted or path.resolve() != self.source or not self.screen.tab
        screen = self.screen.model_copy(update={"scripted": scripted})
        project = replace(self.experiment.project, dataset=self.session.dataset)
        experiment, before = self.experiment.showing(project), project.model.snapshot
        experiment.mark_filed()
        saving = Stage(project.model).for_saving(experiment, self.session, Playback(before.pace))
        save_experiment(path, saving.frozen, screen, progress)
        self.seals.add(seal_of(path))
