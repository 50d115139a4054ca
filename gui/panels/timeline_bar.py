"""The bar along the bottom: transport buttons, speed, and the curve to scrub."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QToolButton

from chalkstep.engine.session.frame import Frame
from chalkstep.engine.timeline.pace import PACES
from chalkstep.gui.base.theme import GAP
from chalkstep.gui.base.widgets import (
    Card,
    IconButton,
    Readout,
    column,
    enlargement,
    fix_size,
    holder,
    row,
    small_button,
)
from chalkstep.gui.panels.controls import Slider
from chalkstep.gui.panels.scrubber import Scrubber

ENLARGED, ENLARGED_SHARE = 180, 0.26  # the least height in pixels, and its share of the window's
ROOM_FOR_WORDS, ROOM_FOR_SPEED = 900, 810  # widths, before any enlargement


class TimelineBar(Card):
    """Its buttons mirror the window's actions of the same names."""

    def __init__(
        self, actions: Mapping[str, QAction], scrubber: Scrubber | None = None, height: int = 72
    ) -> None:
        super().__init__()
        names = ("start", "step-back", "back", "play", "next", "step", "end")
        self.buttons = {name: IconButton(name, actions[name]) for name in names if name != "play"}
        self.buttons["play"] = IconButton("play", actions["play"], ink="paper", icon_side=22)
        self.buttons["play"].setObjectName("play")
        fix_size(self.buttons["play"], 40, 40)
        self.buttons["reset"] = IconButton("reset", actions["reset"], "Reset")
        self.buttons["reseed"] = IconButton("dice", actions["reseed"], "New start")
        self._playing, self._height = False, height

        self.speed = Slider("Speed", len(PACES) - 1)
        self.speed.setToolTip("From slow motion to flat out ( [ and ] )")
        fix_size(self.speed, 130)
        self._pace = Readout(130, 12, "muted")
        self.where = Readout(176, 13, "text", bold=True)
        self._detail = Readout(176, 12, "muted")
        self.scrubber = scrubber or Scrubber()
        self.scrubber.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.enlarge = small_button("up", "Enlarge the curve")
        self.enlarge.clicked.connect(self._toggle_size)
        self.log = QToolButton()
        self.log.setText("log")
        self.log.setCheckable(True)
        self.log.hide()
        self.log.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.log.setToolTip("A log scale for the curve. Its values must all be above 0.")
        self.log.clicked.connect(self._choose_scale)
        self.scrubber.scaled.connect(self._show_scale)
        self._restart = column(self.buttons["reset"], self.buttons["reseed"], gap=0)
        self._restart.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self._pacing = holder(column(None, self._pace, self.speed, None, gap=0))
        self._controls = row(
            holder(row(*(self.buttons[name] for name in names), gap=0)),
            self._pacing,
            row(self.log, self.enlarge),
            column(None, self.where, self._detail, None, gap=0),
            self._restart,
            gap=4,
        )
        self._controls.insertStretch(2)
        self._controls.insertWidget(2, self.scrubber, 1)
        layout = self._rows = column(self._controls, gap=0)
        layout.setContentsMargins(2 * GAP, GAP, 2 * GAP, GAP)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._fit_height()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.layout():
            self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """On a small screen the curve comes first. The speed still has its keys."""
        room, styles = self.width() / enlargement(self), Qt.ToolButtonStyle
        worded = styles.ToolButtonTextBesideIcon
        for name in ("reset", "reseed"):
            style = worded if room >= ROOM_FOR_WORDS else styles.ToolButtonIconOnly
            self.buttons[name].setToolButtonStyle(style)
        self._pacing.setVisible(room >= ROOM_FOR_SPEED)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit_height()
        return False

    def _fit_height(self) -> None:
        height = self._height * enlargement(self)
        if self.scrubber.enlarged:
            height = max(ENLARGED * enlargement(self), ENLARGED_SHARE * self.window().height())
        self.setFixedHeight(round(height))

    def _toggle_size(self) -> None:
        """Enlarged, the curve has a row of its own over the controls."""
        enlarged = self.scrubber.enlarged = not self.scrubber.enlarged
        if enlarged:
            self._rows.insertWidget(0, self.scrubber, 1)
            self._restart.setDirection(QBoxLayout.Direction.LeftToRight)
            self.window().installEventFilter(self)
        else:
            self._controls.insertWidget(2, self.scrubber, 1)
            self._restart.setDirection(QBoxLayout.Direction.TopToBottom)
            self.window().removeEventFilter(self)
        self.enlarge.show_icon("down" if enlarged else "up")
        self.enlarge.describe("Shrink the curve" if enlarged else "Enlarge the curve")
        self.log.setVisible(enlarged)
        self._fit_height()

    def _choose_scale(self, log: bool) -> None:
        self.scrubber.log = log
        self.scrubber.update()

    def _show_scale(self, log: bool, possible: bool) -> None:
        self.log.setChecked(log)
        self.log.setEnabled(possible)

    def show_frame(self, frame: Frame, pace: int, *, playing: bool) -> None:
        algorithm, track = frame.algorithm, frame.track
        step_name = algorithm.step_name_for(frame.settings)
        self.scrubber.show_track(track, step_name, racing=playing and PACES[pace].racing)
        step, _, part = (track.where if track else "").partition(" · ")
        self.where.show_text(step)
        phase = frame.phases[frame.phase] if track else ""
        if phase == step_name:  # "try 12" needs no "try" under it
            phase = ""
        self._detail.show_text(" · ".join(filter(None, (part, phase))))
        parts = track.parts if track else 1
        self._pace.show_text(PACES[pace].describe(step_name, algorithm.part_name, parts))
        if playing != self._playing:
            self._playing = playing
            self.buttons["play"].show_icon("pause" if playing else "play")

    def show_pace(self, pace: int) -> None:
        self.speed.blockSignals(True)
        self.speed.setValue(pace)
        self.speed.blockSignals(False)
