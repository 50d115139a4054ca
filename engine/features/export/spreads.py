"""What a handout or a web page shows of each moment: pictures, tables, working and words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.base.hand_in import HandIn
from chalkstep.engine.contract.presentation import TABLE
from chalkstep.engine.features.evaluate.pages.judge import PAGES
from chalkstep.engine.features.explore import COLUMNS, CORRELATIONS
from chalkstep.engine.features.export.animation import MOST_PHASES, phases_up_to, plan_film
from chalkstep.engine.features.export.number_lists import numbers_in
from chalkstep.engine.features.export.orders import Order
from chalkstep.engine.features.export.other_tabs import (
    compared,
    evaluated,
    explored,
    first_rows,
    prepared,
    tuned,
)
from chalkstep.engine.features.export.pictures import (
    ARITHMETIC,
    CURVE,
    NARROW_VIEWS,
    Arithmetic,
    Drawing,
    arithmetic_in,
    drawing_in,
    panels_of,
)
from chalkstep.engine.features.hand_in.splitting import excerpt
from chalkstep.engine.features.hand_in.tabulating import Tabulator
from chalkstep.engine.saving.comparison import Kept
from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.marks import CANVAS
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.slide import MOST_SLIDES, Slide, Words
from chalkstep.engine.timeline.running import run_to_step
from chalkstep.engine.timeline.timeline import Timeline

DATA, PREPARE, TRAIN = "Data", "Prepare", "Train"
EVALUATE, TUNE, COMPARE = "Evaluate", "Tune", "Compare"
MOST_STEPS = 50  # in a handout
MOST_PAGE_PHASES = 120  # a longer run is thinned as a GIF is
MOST_PAGE_FRAMES = 400  # of a deck
WHOLE_ROWS, EXCERPT_ROWS = 30, 12  # a table with more than the first is cut to the second


@dataclass(frozen=True, eq=False)
class Spread:
    """A step, a phase or a slide."""

    heading: str
    pictures: Sequence[Drawing]
    tables: Sequence[HandIn]
    workings: Sequence[Arithmetic]
    remarks: Sequence[str] = ()
    words: Words | None = None


def title_of(session: Session, order: Order) -> str:
    if typed := " ".join(order.title.split()):
        return typed
    if order.deck:
        titles = list(dict.fromkeys(slide.snapshot.algorithm.title for slide in order.deck))
        return ", ".join(titles[:3]) + (" and more" if titles[3:] else "")
    if "table" in session.algorithm.reads:
        return f"{session.algorithm.title} · {session.dataset.name}"
    return session.algorithm.title


def handout_spreads(session: Session, order: Order, progress: Progress) -> Iterator[Spread]:
    """Each step with the working of all its phases, and the pictures and tables at its end."""
    if order.deck:
        slides = _slides(order)
        for index, (number, slide) in enumerate(slides):
            report = _held_at(progress, index / len(slides))
            phases = slide.stretch()
            spread = _of_slide(next(phases), slide, number, report)
            if slide.tab == TRAIN:
                later = [arithmetic_in(moved.frame({})) for moved in phases]
                spread = replace(spread, workings=[*spread.workings, *later])
            yield spread
        return
    timeline, name = _timeline(session), session.algorithm.step_name_for(session.settings)
    steps = _steps(timeline, order.chosen, name, progress)
    for index, step in enumerate(steps):
        progress(index / len(steps))
        workings, remarks = _work_through(session, step)
        spread = _spread(session, order.beside, order.camera, by_step=step == steps[-1] > 0)
        heading = f"{name[:1].upper()}{name[1:]} {step:,}" if step else "The start"
        remarks += spread.remarks
        yield replace(spread, heading=heading, workings=workings, remarks=remarks)


def page_spreads(session: Session, order: Order, progress: Progress) -> Iterator[Spread]:
    """One for each press of Next."""
    if order.deck:
        slides = _slides(order)
        if (count := sum(1 + slide.phases for _, slide in slides)) > MOST_PAGE_FRAMES:
            raise InputError(
                f"A page holds {MOST_PAGE_FRAMES} frames, and these slides have {count:,} "
                "with their phases. Choose fewer slides."
            )
        for index, (number, slide) in enumerate(slides):
            for phase, moved in enumerate(slide.stretch()):
                report = _held_at(progress, (index + phase / (1 + slide.phases)) / len(slides))
                spread = _of_slide(moved, slide, number, report)
                yield replace(spread, words=Words(note=slide.words.note)) if phase else spread
                if slide.tab == COMPARE:  # whose runs do not move with this session
                    break
        return
    timeline = _timeline(session)
    _spread(session, order.beside, order.camera)  # any complaint comes before the training
    film = plan_film(session, order.first, order.last, _held_at(progress, 0), MOST_PAGE_PHASES)
    for index, cut in enumerate(film.cuts):
        progress(index / len(film.cuts))
        timeline.go(*cut)
        yield _spread(session, order.beside, order.camera, by_step=cut is film.cuts[-1])


def _held_at(progress: Progress, done: float) -> Progress:
    """For long work on the way, which can then be cancelled."""
    progress(done)
    return lambda _: progress(done)


def _timeline(session: Session) -> Timeline:
    if session.running is None:
        raise InputError(str(session.problem))
    return session.running


def _steps(timeline: Timeline, chosen: str | None, name: str, progress: Progress) -> list[int]:
    """Unless they are chosen: the start, the first two, and the one shown."""
    steps = sorted({0, 1, 2, timeline.stop.state.step})
    if chosen is not None:
        steps = numbers_in(chosen, "steps", MOST_STEPS)
    if steps[-1] > timeline.furthest:
        timeline.go(*timeline.frontier)
        run_to_step(timeline, steps[-1], _held_at(progress, 0))
    if chosen is not None and steps[-1] > timeline.furthest:
        raise InputError(f"The run ends after {counted(int(timeline.furthest), name)}.")
    return [step for step in steps if step <= timeline.furthest]


def _work_through(session: Session, step: int) -> tuple[list[Arithmetic], list[str]]:
    """Leaves the session at the end of the step. Of too many parts, only the last is worked."""
    timeline, remarks = _timeline(session), []
    timeline.seek(step)
    end = timeline.stop.place
    timeline.seek(max(0, step - 1))
    tick = timeline.stop.tick
    edited = sum(event.tick <= tick for event in timeline.events), tick  # past any live edits
    if step:
        timeline.go(*edited)
        timeline.next_phase()
    else:
        end = edited
        timeline.go(*end, phase=0)
    cuts = phases_up_to(timeline, end, MOST_PHASES, lambda _: None)
    if not cuts:
        timeline.go(*end)
        cuts = [(*end, phase) for phase in range(len(timeline.phases))]
        if timeline.segments[end[0]].parts > 1:
            remarks.append(f"Only the last {session.algorithm.part_name} is worked here.")
        if len(cuts) > MOST_PHASES:
            remarks.append(f"These are the last {MOST_PHASES} of its {len(cuts):,} phases.")
            cuts = cuts[-MOST_PHASES:]
    workings = []
    for cut in cuts:
        timeline.go(*cut)
        workings.append(arithmetic_in(session.frame({})))
    return workings, remarks


def _slides(order: Order) -> list[tuple[int, Slide]]:
    if order.chosen is None:
        return list(enumerate(order.deck, 1))
    numbers = numbers_in(order.chosen, "slides", MOST_SLIDES)
    if absent := [number for number in numbers if not 1 <= number <= len(order.deck)]:
        raise InputError(f"There is no slide {absent[0]}. They go from 1 to {len(order.deck)}.")
    return [(number, order.deck[number - 1]) for number in numbers]


def _of_slide(session: Session, slide: Slide, number: int, progress: Progress) -> Spread:
    sides, place = _side_panels(session), slide.project.model.camera
    beside, camera = slide.panel or sides[0], Rect(*place) if place else None
    if slide.tab == COMPARE and isinstance(kept := slide.snapshot.comparison, Kept):
        pictures, scores = compared(kept, session)
        spread = Spread("", pictures, [scores] if scores.rows else [], ())
    elif slide.tab == EVALUATE and slide.page in PAGES:
        picture, verdict = evaluated(session, slide, progress)
        working = Arithmetic(slide.page, verdict.page.explanation)
        spread = Spread("", [picture], (), [working], [verdict.warning] if verdict.warning else ())
    elif slide.tab == DATA:
        canvas, dataset = _spread(session, None, camera).pictures, session.dataset
        if slide.page in (COLUMNS, CORRELATIONS):
            spread = Spread("", [*canvas, explored(dataset, slide.page, progress)], (), ())
        else:
            spread = Spread("", canvas, [first_rows(dataset)] if len(dataset.table) else [], ())
    elif slide.tab == PREPARE:
        pictures, step, explanation = prepared(session, slide)
        spread = Spread("", pictures, (), [Arithmetic(step, explanation)])
    elif slide.tab == TUNE:
        picture, explanation = tuned(session, slide)
        spread = Spread("", [picture], (), [Arithmetic(TUNE, explanation)])
    else:
        spread = _spread(session, beside if beside in sides else None, camera)
        if slide.tab != TRAIN:
            remark = f"In Chalkstep this slide opens the {slide.tab} tab. Here is its model."
            spread = replace(spread, remarks=[remark, *spread.remarks])
        elif slide.panel == TABLE.key:
            tables = Tabulator().tables(session)
            shown = [table for table in tables if table.title == slide.page] or tables[:1]
            spread = replace(spread, tables=[excerpt(table, WHOLE_ROWS) for table in shown])
    heading = f"{number}. {slide.words.title or session.algorithm.title}"
    return replace(spread, heading=heading, words=slide.words)


def _side_panels(session: Session) -> list[str]:
    others = CANVAS.key, TABLE.key, CURVE.key, ARITHMETIC.key
    return [key for key in panels_of(session) if key not in others]


def _spread(
    session: Session, beside: str | None, camera: Rect | None, *, by_step: bool = False
) -> Spread:
    """Of the position shown."""
    panels, sides = panels_of(session), _side_panels(session)
    if beside and beside not in sides:
        raise InputError(f"There is no panel “{beside}”. Choose from: {', '.join(sides)}.")
    views = {CANVAS.key: replace(NARROW_VIEWS[panels[CANVAS.key].kind], window=camera)}
    if beside is not None:
        key = beside or sides[0]
        views[key] = NARROW_VIEWS[panels[key].kind]
    frame = session.frame(views)
    pictures = [
        drawing_in(frame, panels[key], view).printed(caption=True)
        for key, view in views.items()
        if key in frame.scenes
    ]
    return Spread(
        frame.track.where[:1].upper() + frame.track.where[1:] if frame.track else "",
        pictures,
        _tables(session, by_step=by_step) if session.running else (),
        [arithmetic_in(frame)],
        [frame.notice.text] if frame.notice else [],
    )


def _tables(session: Session, *, by_step: bool) -> list[HandIn]:
    """Those that are short, and some of the first. `by_step` adds the run's, which is replayed."""
    own = session.algorithm.tables(session.moment())
    kept = [table for table in own if 0 < len(table.rows) <= WHOLE_ROWS]
    if own and len(own[0].rows) > WHOLE_ROWS:
        kept.insert(0, excerpt(own[0], EXCERPT_ROWS))
    if by_step:
        kept += [excerpt(table, WHOLE_ROWS) for table in Tabulator().tables(session)[len(own) :]]
    return kept
