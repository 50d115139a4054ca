"""The Train tab: settings on the left; the model and this step's arithmetic on the right."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtGui import QAction

from chalkstep.engine.base.hand_in import NO_TABLE
from chalkstep.engine.contract.presentation import CODE, TABLE
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.textbook import value_text
from chalkstep.engine.features.hand_in.tabulating import Tabulator
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.grid import message_scene
from chalkstep.engine.session.frame import Frame
from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.playback import Playback
from chalkstep.gui import tabs
from chalkstep.gui.panels.model_panel import ModelPanel
from chalkstep.gui.runtime import transport
from chalkstep.gui.runtime.controller import Controller
from chalkstep.gui.runtime.worker import Intent, Report, Reporter
from chalkstep.gui.tabs.tab import Tab
from chalkstep.gui.tabs.train.code import CodeView
from chalkstep.gui.tabs.train.divider import Divider
from chalkstep.gui.tabs.train.quiz import Host
from chalkstep.gui.tabs.train.side_panel import SidePanel
from chalkstep.gui.tabs.train.step_panel import StepPanel
from chalkstep.gui.tabs.train.table import TablePage

NO_MODEL = "The model appears here once it can train."
TABLE_SECONDS = 0.005  # of each frame, for the rows of earlier steps


class Train(Tab):
    """Shows whatever the algorithm declares."""

    side: SidePanel

    def __init__(self, controller: Controller, commands: Mapping[str, QAction]) -> None:
        super().__init__(controller, commands)
        self.table, self.code, self._tabulator = TablePage(), CodeView(), Tabulator()
        self.model = ModelPanel({TABLE: self.table, CODE: self.code})
        self.side, self.step = SidePanel(), StepPanel()
        self.main = self.divider = Divider(self.model, self.step)
        self.quiz = Host(controller, commands["quiz"], self.step)
        commands["quiz"].toggled.connect(self._make_room)
        commands["present"].toggled.connect(lambda _: self.quiz.take_keys_back())
        self.link(self.model.view)
        self.side.form.changed.connect(self._change_settings)
        self.side.axes.chosen.connect(controller.choose_axes)
        self.side.offers.chosen.connect(controller.apply_fix)
        self.step.chips.chosen.connect(lambda phase: controller.tell(transport.show_phase(phase)))

    def _make_room(self, predicting: bool) -> None:
        self.divider.show_quiz(predicting)
        if predicting and not self.main.isVisible():
            self.tab_asked.emit(tabs.TRAIN)

    def reporter(self) -> Reporter | None:
        quizzing, page, tabulator = self.quiz.reporter(), self.model.chosen, self._tabulator

        def report(session: Session, playback: Playback, frame: Frame) -> Report:
            made = quizzing(session, playback, frame) if quizzing else Report(frame)
            if session.running is None or (quizzing and _asks(made.payload)):
                return made
            if page == TABLE:
                frame = replace(made.frame, tables=tabulator.tables(session, TABLE_SECONDS))
                return replace(made, frame=frame, again=tabulator.behind)
            if page == CODE:
                values = session.algorithm.variables(session.moment())
                texts = {name: value_text(value) for name, value in values.items()}
                return replace(made, frame=replace(made.frame, variables=texts))
            return made

        return report

    def intent(self, name: str) -> Intent:
        return self.quiz.intent(name) or super().intent(name)

    def _change_settings(self, changes: Mapping[str, Any], gesture: int) -> None:
        declared = self.controller.settings.declared()
        if any(ui.deselects and key in changes for key, ui in declared.items()):
            self.controller.select(None)
        self.controller.change_settings(changes, gesture, made=self.side.form.typed)

    def views(self) -> dict[str, View]:
        view = self.model.view
        return {view.panel.key: view.view} if view.panel == self.model.chosen else {}

    def show_experiment(self, reframe: bool) -> None:
        controller = self.controller
        algorithm, settings, dataset = controller.algorithm, controller.settings, controller.dataset
        if reframe:
            self.model.view.camera = None
            self.divider.start_afresh()
            self.side.summary.setText(algorithm.summary)
            self.side.show_settings(settings)
        unused = algorithm.unused_settings(dataset)
        self.side.form.show_classes(algorithm.class_count(settings, dataset), unused)
        self.model.show_panels(algorithm.pages_for(settings, dataset))
        self.side.offers.show_fixes(algorithm.offers(settings, dataset))
        self.side.axes.show_axes(dataset, controller.task, controller.axes, controller.has_points)

    def show_frame(self, frame: Frame, payload: Any, glide_ms: int) -> None:
        if not self.controller.requests.behind:
            self.side.show_settings(frame.settings)
        view = self.model.view
        if frame.track is None:
            view.show_scene(message_scene(NO_MODEL, view.view))
        elif view.panel.key in frame.scenes:
            view.show_scene(frame.scenes[view.panel.key], glide_ms)
        self.step.chips.show_phases(frame.phases, frame.phase)
        phase = frame.phases[frame.phase] if frame.phases else ""
        self.code.show_phase(frame.algorithm, frame.pieces, phase, frame.variables)
        if self.model.chosen == TABLE:
            excuse = "Covered until you answer." if _asks(payload) else NO_TABLE.note
            self.table.show_tables(frame.tables, excuse if frame.track else NO_MODEL)
        self.quiz.answers.next.setEnabled(frame.track is not None and not frame.track.ended)
        self.quiz.show_standing(payload)
        if payload is not None or frame.explanation is not self.step.working.explanation:
            self.step.working.show_explanation(frame.explanation)
        self.divider.fit_working()


def _asks(standing: Any) -> bool:
    """Whether a question stands, which the table and the code's values would answer."""
    return standing is not None and isinstance(standing[0], Question)


TAB = Train
