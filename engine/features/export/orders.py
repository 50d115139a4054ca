"""What to export, and writing it so that an earlier file outlasts any failure."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from chalkstep.engine.base.errors import Progress
from chalkstep.engine.features.export.latex import step_as_latex
from chalkstep.engine.features.export.tables import data_csv, history_csv
from chalkstep.engine.saving.atomic import replacing
from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.marks import CANVAS
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.slide import Slide

Kind = Literal[
    "picture", "animation", "worksheet", "handout", "page", "data", "history", "latex", "script"
]
SUFFIXES: dict[Kind, tuple[str, ...]] = {
    "picture": (".png", ".svg", ".pdf"),
    "animation": (".gif",),
    "worksheet": (".pdf",),
    "handout": (".pdf",),
    "page": (".html",),
    "data": (".csv",),
    "history": (".csv",),
    "latex": (".tex",),
    "script": (".py",),
}
PAINTED: tuple[Kind, ...] = ("picture", "animation", "worksheet", "handout", "page")

Files = Mapping[Path, Iterable[bytes]]


@dataclass(frozen=True)
class Order:
    """One export. Each kind reads only the fields that concern it."""

    kind: Kind
    view: str = CANVAS.key
    camera: Rect | None = None  # of that view
    dark: bool = False
    caption: bool = True
    beside: str | None = None  # a panel to show with the canvas; empty for the first
    first: int = 0  # the steps of an animation or a page
    last: int | None = None
    steps: int | None = None  # to work by hand; None is about a page's worth
    variants: int = 1
    sample: int | None = None  # rows to keep for a worksheet
    deck: tuple[Slide, ...] = ()  # a handout or a page is of these, or without any, of the run
    chosen: str | None = None  # the slides, or a handout's steps, such as "1, 2, 5-7"
    title: str = ""  # of a handout or a page; without one, it names the algorithms


Paint = Callable[[Session, Order, Path, Progress], Files]


def export(
    session: Session, order: Order, path: Path, paint: Paint, progress: Progress
) -> list[Path]:
    """Make the files, and say which they are. The session may be left at another position."""
    if order.kind in PAINTED:
        return write_files(paint(session, order, path, progress), progress)
    # The mark at the start is how a spreadsheet knows that a file is UTF-8.
    mark = ["\ufeff"] if path.suffix.lower() == ".csv" else []
    pieces = (text for part in (mark, written(session, order.kind, progress)) for text in part)
    return write_files({path: (text.encode(errors="replace") for text in pieces)}, progress)


def written(session: Session, kind: Kind, progress: Progress) -> Iterable[str]:
    """An export that is text, a piece at a time."""
    if kind == "data":
        return data_csv(session, progress)
    if kind == "history":
        return [history_csv(session)]
    if kind == "latex":
        session.moment()  # raises if there is no run
        return [step_as_latex(session.frame({}).explanation)]
    from chalkstep.engine.features.export.scripts import script_for

    return [script_for(session)]


def write_files(files: Files, progress: Progress) -> list[Path]:
    """No file is replaced until all of them are ready."""
    with ExitStack() as drafts:
        for path, pieces in files.items():
            drafts.enter_context(replacing(path)).writelines(pieces)
        progress(1.0)  # the last chance to cancel
    return list(files)


def key_path(worksheet: Path) -> Path:
    return worksheet.with_stem(f"{worksheet.stem}-key")
