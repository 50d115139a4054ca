"""The list of work that has been set aside, to go back to or to discard."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.session.project import Project
from chalkstep.gui.base.widgets import literal
from chalkstep.gui.runtime.document import Document

MOST_NAMED = 3  # of a project's models
LONGEST_TITLE = 40


def set_aside(document: Document) -> list[Project]:
    """Examples that were only played with are not listed; choosing their algorithm finds them."""
    return [project for project in document.experiment.aside if project.holds_work]


class AsideMenu(QMenu):
    """Discarding asks nothing, as it can be undone."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self._document = document
        self.discards = QMenu("Discard", self)
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        document, projects = self._document, set_aside(self._document)
        self.clear()
        self.discards.clear()
        for project in projects:
            self.addAction(_line_for(project), partial(document.bring_back, project))
            self.discards.addAction(_line_for(project), partial(document.discard, project))
        if len(projects) > 1:
            self.discards.addSeparator()
            self.discards.addAction("All of them", partial(document.discard, *projects))
        self.addSeparator()
        self.addMenu(self.discards)


def _line_for(project: Project) -> str:
    title = " ".join(project.title.split())
    if len(title) > LONGEST_TITLE:
        title = f"{title[: LONGEST_TITLE - 1]}…"
    if project.example != "" and project.dataset.layout.kind in ("table", "images"):
        title += f", {counted(len(project.dataset.table), 'row')}"
    models = [model for model in project.models.values() if model.begun] or [project.model]
    names = [model.algorithm.title for model in models[:MOST_NAMED]]
    if len(models) == 1 and models[0].snapshot.trained:
        names.append(models[0].progress)
    if len(models) > MOST_NAMED:
        names.append(f"{len(models) - MOST_NAMED} more")
    return f"{literal(title)}\t{', '.join(names)}"
