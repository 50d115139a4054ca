"""Remembers what the monkey made, and checks that it can still be reached.

It judges for itself what is work, from what it sees happen to the data and the models.
"""

from chalkstep.engine.algorithms.shared.grid_world.base import PRESETS

PRESET_GRIDS = {grid for _, grid, _, _ in PRESETS}
SLIDE_CHANGES = {"editing a slide", "updating a slide", "deleting a slide"}


def facts_of(snapshot):
    run, compared = snapshot.run, snapshot.comparison
    steps = (run.frontier, len(run.events)) if run and snapshot.trained else None
    runs = None
    if compared and compared.touched:
        runs = {letter: facts_of(run.experiment) for letter, run in compared.runs.items()}
    return snapshot.algorithm.name, snapshot.settings.without_looks(), snapshot.seed, steps, runs


def model_facts(model):
    tune = model.extras.get("Tune")
    results = tune and (
        tune.value["results"] if isinstance(tune.value, dict) else tune.value.results
    )
    return facts_of(model.snapshot), sorted(results or ())


def data_facts(project):
    dataset = project.dataset
    return dataset.name, dataset.table.checksum, dataset.features, dataset.preparation


def slide_facts(slide):
    run, project = slide.snapshot.run, slide.project
    looks = run and (run.stop.place, run.phase), slide.snapshot.focus, project.query, slide.panel
    return (
        slide.words,
        slide.phases,
        slide.tab,
        looks,
        data_facts(project),
        model_facts(project.model),
    )


def by_hand(model):
    """Its typed weights, and any world that is not a preset."""
    run, grid = model.snapshot.run, getattr(model.snapshot.settings, "grid", None)
    edits = {edit for event in run.events for edit in event.edits} if run else set()
    return edits if grid is None or grid in PRESET_GRIDS else {grid, *edits}


class Oracle:
    def __init__(self, window):
        self.document = window.document
        self.checked = 0  # pieces of work found in place while something else was on show
        self._forget()

    def _forget(self):
        self._history, self._undone = self.document.history, 0
        self._tables, self._own = {}, set()  # by project
        self._data, self._models = {}, {}
        self._given = {}  # by project: what it came with, as a lesson's may
        self._shown = set()  # since the last check, so they may have changed
        self._gave_up = False
        self._front = self.document.project  # as of the last action
        self._slides = {slide: slide_facts(slide) for slide in self.document.experiment.slides}

    def note(self):
        """Call after every action."""
        document, history = self.document, self.document.history
        if history is not self._history:  # New or Open, with the question answered
            self._forget()
        project, dataset = document.project, document.dataset
        discarded = history.past and history.past[-1].label.startswith("discarding")
        if (
            discarded
            or (history.future and len(history.future) != self._undone)
            or (self._undone and history.past and not history.past[-1].gesture)
        ):
            self._gave_up = True
        self._undone = len(history.future)
        self._note_slides()
        edited = self._tables.setdefault(project.cover, dataset.table) is not dataset.table
        imported = dataset.origin and not dataset.credit and project.example is None
        if edited or (imported and not project.loan):
            self._own.add(project.cover)
        self._given.setdefault(project.cover, by_hand(document.model))
        self._shown |= {project.cover, document.model}

    def _note_slides(self):
        """No slide ever changes, and one goes only by an action that says so."""
        history, project = self.document.history, self._front
        self._front = self.document.project
        now = {slide: slide_facts(slide) for slide in self.document.experiment.slides}
        labels = {action.label for action in history.past[-3:]}
        for slide, facts in self._slides.items():
            assert now.get(slide, facts) == facts
            assert slide in now or self._gave_up or labels & SLIDE_CHANGES, f"it is gone: {facts}"
        new = [slide.project for slide in now if slide not in self._slides]
        if project.loan and data_facts(project) in map(data_facts, new):
            # The copy's work is in a slide now. One of the leaderboard has its other models too.
            for known in (self._tables, self._data, self._given):
                known.pop(project.cover, None)
            self._own.discard(project.cover)
            taken = [model_facts(model) for one in new for model in one.models.values()]
            moved = [
                project.model,
                *(m for m in project.models.values() if model_facts(m) in taken),
            ]
            self._models = {k: v for k, v in self._models.items() if k not in moved}
        self._slides = now

    def check(self):
        """Call when the worker has caught up."""
        self.note()
        experiment = self.document.experiment
        if self._gave_up:
            self._forget()
            self.note()
            return
        projects, models = {one.cover: one for one in experiment.projects}, set(experiment.models)
        for key, facts in self._data.items():
            assert key in projects, f"the data is gone: {facts}"
            assert key in self._shown or data_facts(projects[key]) == facts
        for model, facts in self._models.items():
            actions = [action.name for action in self.document.history.past[-6:]]
            assert model in models, f"after {actions}, the model is gone: {facts}"
            if model not in self._shown:
                assert model_facts(model) == facts
                self.checked += 1
        self._data = {key: data_facts(projects[key]) for key in self._own if key in projects}
        self._models = {
            model: model_facts(model)
            for project in experiment.projects
            for model in project.models.values()
            if by_hand(model) - self._given.get(project.cover, by_hand(model))
            or (project.cover in self._own and model.snapshot.trained)
        }
        self._shown = {self.document.project.cover, self.document.model}

    def work(self):
        """What a save must hold, in a form that outlasts reopening."""
        self.check()
        return list(self._data.values()), list(self._models.values()), [*self._slides.values()]

    def find(self, work):
        experiment, (data, models, slides) = self.document.experiment, work
        assert [slide_facts(slide) for slide in experiment.slides] == slides
        for facts in data:
            assert facts in [data_facts(project) for project in experiment.projects]
        for facts in models:
            assert facts in [model_facts(model) for model in experiment.models]
        self.checked += len(models)
