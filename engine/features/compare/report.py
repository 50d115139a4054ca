"""All that the window shows of a comparison: each run's picture, its name and its scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from time import perf_counter

from chalkstep.engine.base.arithmetic import figure, percent, score_text
from chalkstep.engine.base.settings import Settings, Ui
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.plane import Axes
from chalkstep.engine.features.compare.comparison import Comparison
from chalkstep.engine.features.compare.run import Fork, Run
from chalkstep.engine.features.compare.starts import in_words
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import CANVAS, Panel
from chalkstep.engine.scoring.scores import at_most, scored
from chalkstep.engine.session.frame import Frame
from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.checks import MOST_ROWS

RESCORE_SECONDS = 0.2  # while playing, so that the figures can be read
MOST_FACTS = 4

Scores = Mapping[str, str]  # by the heading of their column


@dataclass(frozen=True, eq=False)
class Entry:
    """One run."""

    letter: str
    name: str
    frame: Frame
    panel: Panel  # of the scene to show
    dataset: Dataset
    axes: Axes
    progress: str  # such as "converged at epoch 12"
    scores: Scores
    seconds: float
    fork: Fork | None
    own_points: bool


@dataclass(frozen=True, eq=False)
class Sheet:
    """`lead` is the frame of the run that names the position, on a track that spans them all."""

    entries: tuple[Entry, ...]
    lead: Frame
    scored: bool  # the scores are of this very position


class Reporting:
    """Makes sheets, drawing and scoring only the runs that have changed."""

    def __init__(self) -> None:
        self._drawn: dict[str, tuple[object, Frame]] = {}
        self._scored: dict[str, tuple[object, Scores]] = {}
        self._named: tuple[object, list[str]] = None, []
        self._due = 0.0

    def sheet(
        self, comparison: Comparison, views: Mapping[str, View], panel: str, *, moving: bool
    ) -> Sheet:
        """`views` are by letter. A run that lacks the `panel` shows its canvas."""
        runs, lockstep, now = comparison.runs, comparison.lockstep, perf_counter()
        rescore = not moving or now >= self._due
        entries = []
        for run, name in zip(runs, self._names(runs), strict=True):
            session, timeline = run.session, run.session.running
            shown = _panel(session, panel)
            frame = self._frame(run, shown, views.get(run.letter, View()))
            behind = timeline is not None and lockstep.lags(timeline)
            entries.append(
                Entry(
                    run.letter,
                    name,
                    frame,
                    shown,
                    session.dataset,
                    session.axes,
                    "catching up…" if behind else _progress(session, frame),
                    self._scores(run, frame, rescore),
                    run.seconds,
                    run.fork,
                    run.own_points,
                )
            )
        if rescore:  # slow scores are renewed less often, or they would leave no time to train
            self._due = now + max(RESCORE_SECONDS, 5 * (perf_counter() - now))
        lead = entries[0].frame
        if lockstep.timelines:
            leads = [run.session.timeline is lockstep.lead for run in runs]
            lead = entries[leads.index(True)].frame
        return Sheet(tuple(entries), _spanning(lead, entries), rescore)

    def _names(self, runs: Sequence[Run]) -> list[str]:
        key = [(r.session.latest_settings, r.session.seed, r.own_points, r.fork) for r in runs]
        if key != self._named[0]:
            self._named = key, [name_of(run, runs) for run in runs]
        return self._named[1]

    def _frame(self, run: Run, panel: Panel, view: View) -> Frame:
        session, timeline = run.session, run.session.running
        place = (timeline.stop, timeline.phase, timeline.frontier) if timeline else session.problem
        looks = session.axes, session.focus, session.pointer, session.query, session.latest_settings
        key = place, looks, panel, view
        as_fine = place, looks, panel, replace(view, fine=True)  # which serves as well
        if run.letter not in self._drawn or self._drawn[run.letter][0] not in (key, as_fine):
            # Without a target, the figures on the canvas are the run's scores.
            unscored = timeline and timeline.stop.job.data.task == "clustering"
            views = {panel.key: view} | ({CANVAS.key: view} if unscored else {})
            self._drawn[run.letter] = key, session.frame(views, explained=False)
        return self._drawn[run.letter][1]

    def _scores(self, run: Run, frame: Frame, rescore: bool) -> Scores:
        session, timeline = run.session, run.session.running
        if timeline is None:
            return {}
        if frame.task == "clustering" or not session.algorithm.reads:
            canvas = frame.scenes.get(CANVAS.key)
            return dict(canvas.facts[:MOST_FACTS]) if canvas else {}
        key, known = (timeline.shown, frame.settings), self._scored.get(run.letter)
        if known is None or (rescore and known[0] != key):
            known = self._scored[run.letter] = key, scores_of(session)
        return known[1]


def scores_of(session: Session) -> Scores:
    """On the training and validation rows. The test rows are never scored here."""
    moment = session.on_screen()
    job, losses, scores = moment.job, {}, {}
    for part, rows in (("training", job.data), ("validation", job.data.validation)):
        one = rows and scored(session.algorithm, moment.state, job, at_most(rows, MOST_ROWS))
        if not rows or not one:
            continue
        sample = f" ({MOST_ROWS:,} rows)" if len(rows) > MOST_ROWS else ""
        if one.loss_name != "error rate":
            losses[f"{part} {one.loss_name}{sample}"] = _figure(one.loss)
        if rows.task == "regression":
            r2 = one.metrics["r2"]
            scores[f"{part} R²{sample}"] = "undefined" if r2 is None else score_text(r2)
        else:
            scores[f"{part} accuracy{sample}"] = percent((one.predicted == one.rows.labels).mean())
    return scores | losses


def name_of(run: Run, runs: Sequence[Run]) -> str:
    """What sets a run apart from the others."""
    session, settings = run.session, run.session.latest_settings
    kin = [other.session for other in runs if other.session.algorithm is session.algorithm]
    differing = {key for other in kin for key in settings.differences(other.latest_settings)}
    words = [session.algorithm.title] if len(kin) < len(runs) else []
    for key, ui in settings.declared().items():
        if key in differing and not (ui.hidden and _unremarkable(key, ui, settings, kin)):
            words.append(f"{ui.label}: {in_words(getattr(settings, key), ui)}")
    if any(other.seed != session.seed for other in kin):
        words.append(f"Seed {session.seed}")
    if run.own_points:
        words.append("Own points")
    return " · ".join(words) or (
        f"Fork of {run.fork.parent}" if run.fork else session.algorithm.title
    )


def _unremarkable(key: str, ui: Ui, settings: Settings, kin: Sequence[Session]) -> bool:
    """What is set in a picture is named only on the runs that depart from the usual."""
    values = [getattr(other.latest_settings, key) for other in kin]
    default = type(settings).model_fields[key].default
    usual = max(values, key=lambda value: (value == default, values.count(value)))
    return ui.effect == "view" or getattr(settings, key) == usual


def _panel(session: Session, key: str) -> Panel:
    algorithm = session.algorithm
    panels = (
        algorithm.panels_for(session.settings, session.dataset) if key and session.running else ()
    )
    return next(
        (panel for panel in panels if panel.key == key), algorithm.canvas_for(session.dataset)
    )


def _progress(session: Session, frame: Frame) -> str:
    track, timeline = frame.track, session.running
    if track is None or timeline is None:
        return "cannot train"
    where, status = track.where.partition(" · ")[0], timeline.stop.state.status
    if not track.ended:
        return track.where if timeline.stop.state.part else where
    return f"{'stopped' if status == 'running' else status} at {where}"


def _spanning(lead: Frame, entries: Sequence[Entry]) -> Frame:
    if lead.track is None:
        return lead
    tracks = {entry.letter: entry.frame.track for entry in entries if entry.frame.track}
    marks = [(at, f"{k}: {text}") for k, track in tracks.items() for at, text in track.marks]
    furthest = max(track.furthest for track in tracks.values())
    return replace(lead, track=replace(lead.track, furthest=furthest, marks=tuple(sorted(marks))))


def _figure(value: float | None) -> str:
    return "undefined" if value is None else figure(value, 3)
