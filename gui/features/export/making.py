"""From a session and an order to painted files. Any thread may call these."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from html import escape
from itertools import islice
from pathlib import Path

from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.features.export.animation import plan_film
from chalkstep.engine.features.export.gif import Pixels, Reel
from chalkstep.engine.features.export.orders import Files, Order, key_path
from chalkstep.engine.features.export.pictures import (
    ARITHMETIC,
    CURVE,
    Arithmetic,
    Picture,
    arithmetic_in,
    drawing_in,
    panels_of,
    picture_of,
)
from chalkstep.engine.features.export.spreads import Spread, handout_spreads, page_spreads, title_of
from chalkstep.engine.features.export.variants import worksheets
from chalkstep.engine.features.export.worksheet import Worksheet
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Key
from chalkstep.engine.session.session import Session
from chalkstep.gui.base.formulas import typeset
from chalkstep.gui.features.export import blocks
from chalkstep.gui.features.export.blocks import Block, block_of, fitted, padded, paragraph, stacked
from chalkstep.gui.features.export.export_thread import painted
from chalkstep.gui.features.export.formats import image_of, pdf, pixels_of, png, svg
from chalkstep.gui.features.export.handout import frame_preview, handout_blocks
from chalkstep.gui.features.export.pages import Booklet, booklets_pdf, first_page
from chalkstep.gui.features.export.prose import paragraphs_in
from chalkstep.gui.features.export.web_page import web_page
from chalkstep.gui.features.export.worksheet_pages import booklet_of

FILMED, BESIDE = View(480, 400, fine=True), View(440, 250, fine=True)
GAP = 12
PREVIEWED = 3  # steps or slides, which fill a page

# Lays something out, which only the GUI thread may do.
Layout = Callable[[], Block]


def paint(session: Session, order: Order, path: Path, progress: Progress) -> Files:
    if order.kind == "animation":
        return {path: [_gif(session, order, progress)]}
    if order.kind == "picture":
        return picture_file(picture_of(session, order.view, order.camera), order, path)
    if order.kind == "page":
        return {path: [web_page(title_of(session, order), page_spreads(session, order, progress))]}
    if order.kind == "handout":
        booklet = _handout(session, order, _share(progress, 0, 0.5))
        return {path: [booklets_pdf([booklet], _share(progress, 0.5, 1), booklet[0])]}
    sheets = _worksheets(session, order, _share(progress, 0, 0.4))
    return {
        path: [_sheets_pdf(sheets, _share(progress, 0.4, 0.7), key=False)],
        key_path(path): [_sheets_pdf(sheets, _share(progress, 0.7, 1), key=True)],
    }


def picture_file(picture: Picture, order: Order, path: Path) -> Files:
    layout, suffix = picture_layout(picture, order), path.suffix.lower()
    if suffix == ".png":
        return {path: [png(painted(lambda: image_of(layout()), dark=order.dark))]}
    encode = svg if suffix == ".svg" else pdf
    return {path: [painted(lambda: encode(layout()), dark=order.dark)]}


def picture_layout(picture: Picture, order: Order) -> Layout:
    _typeset(picture.explanation.formulas if isinstance(picture, Arithmetic) else ())
    return partial(block_of, picture, caption=order.caption)


def preview_layout(session: Session, order: Order, progress: Progress) -> Layout:
    """The picture, the animation at the position shown, or the first page or frame."""
    if order.kind == "picture":
        return picture_layout(picture_of(session, order.view, order.camera), order)
    if order.kind == "animation":
        return _frame(session, order)
    if order.kind == "page":
        first = _typeset_in(next(page_spreads(session, order, progress)))
        return partial(frame_preview, first)
    if order.kind == "handout":
        return partial(first_page, *_handout(session, order, progress, PREVIEWED))
    sheet = _worksheets(session, order, progress)[0]
    return partial(first_page, *booklet_of(sheet, key=False))


def _handout(
    session: Session, order: Order, progress: Progress, most: int | None = None
) -> Booklet:
    spreads = list(map(_typeset_in, islice(handout_spreads(session, order, progress), most)))
    title = title_of(session, order)
    return title, handout_blocks(title, spreads)


def _worksheets(session: Session, order: Order, progress: Progress) -> list[Worksheet]:
    sheets = worksheets(session, order.steps, order.variants, order.sample, progress)
    _typeset(latex for sheet in sheets for one in sheet.exercises for latex in one.formulas)
    return sheets


def _sheets_pdf(sheets: Sequence[Worksheet], progress: Progress, *, key: bool) -> bytes:
    return booklets_pdf([booklet_of(one, key=key) for one in sheets], progress, sheets[0].title)


def _gif(session: Session, order: Order, progress: Progress) -> bytes:
    _frame(session, order)  # any complaint comes before the training
    film, reel = plan_film(session, order.first, order.last, _share(progress, 0, 0.2)), Reel()
    assert session.timeline
    session.timeline.go(*film.cuts[-1])
    scenes = session.frame(_views(session, order)).scenes.values()
    classes = next((scene.classes for scene in scenes if scene.classes), ())
    for index, cut in enumerate(film.cuts):
        progress(0.2 + 0.6 * index / len(film.cuts))
        session.timeline.go(*cut)
        reel.add(_pixels(_frame(session, order, classes, by_phase=film.by_phase), order))
    return reel.gif(film.durations(reading=order.beside is not None), _share(progress, 0.8, 1))


def _pixels(layout: Layout, order: Order) -> Pixels:
    return painted(lambda: pixels_of(layout()), dark=order.dark)


def _views(session: Session, order: Order) -> dict[str, View]:
    panels = {k: one for k, one in panels_of(session).items() if one not in (CURVE, ARITHMETIC)}
    views = {order.view: replace(FILMED, window=order.camera)}
    if order.beside is not None:
        others = [key for key in panels if key != order.view]
        views.setdefault(order.beside or others[0], BESIDE)
    if unknown := [key for key in views if key not in panels]:
        raise InputError(f"“{unknown[0]}” cannot be animated. Choose from: {', '.join(panels)}.")
    return views


def _frame(
    session: Session, order: Order, classes: Sequence[Key] | None = None, *, by_phase: bool = True
) -> Layout:
    """Every frame has one size, whatever it shows, and so all have one legend of `classes`."""
    panels, views = panels_of(session), _views(session, order)
    session.moment()  # raises if there is no run
    frame = session.frame(views)
    working, title = arithmetic_in(frame), session.algorithm.title
    where = working.heading if by_phase or not frame.track else frame.track.where
    pictures = [drawing_in(frame, panels[key], view) for key, view in views.items()]
    if classes is not None:
        pictures = [
            replace(one, scene=replace(one.scene, classes=() if index else classes))
            for index, one in enumerate(pictures)
        ]
    _typeset(() if order.beside is None else frame.explanation.formulas)

    def lay_out() -> Block:
        main, *side = (
            blocks.drawing(picture.printed(caption=order.caption), trim=False)
            for picture in pictures
        )
        heading = paragraph(f"<b>{escape(title)}</b> · {escape(where)}", main.width, 14)
        whole = stacked([fitted(heading, main.width, 24), main])
        if order.beside is not None:
            width = max([BESIDE.width, *(block.width for block in side)])
            sums = stacked(blocks.explained(frame.explanation, width, 13), 5)
            room = whole.height - sum(block.height + 4 for block in side)
            whole = stacked(
                [whole, stacked([*side, fitted(sums, width, room)], 4)], GAP, across=True
            )
        return padded(whole, GAP, GAP - 2)

    return lay_out


def _typeset(formulas: Iterable[str]) -> None:
    """In advance, to spare the GUI thread."""
    for latex in formulas:
        typeset(latex)


def _typeset_in(spread: Spread) -> Spread:
    _typeset(latex for one in spread.workings for latex in one.explanation.formulas)
    if words := spread.words:
        for text in (words.note, words.ask, words.explain):
            paragraphs_in(text)
    return spread


def _share(progress: Progress, start: float, end: float) -> Progress:
    return lambda done: progress(start + (end - start) * done)
