"""From a file's name and a user's options to an export."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.features.export.orders import SUFFIXES, Kind, Order, Paint, export
from chalkstep.engine.features.export.tables import has_table
from chalkstep.engine.scene.marks import CANVAS
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.slide import Slide

# Each option, and the kinds of export that read it.
OPTIONS: dict[str, tuple[Kind, ...]] = {
    "view": ("picture", "animation"),
    "dark": ("picture", "animation"),
    "no_caption": ("picture", "animation"),
    "beside": ("animation", "handout", "page"),
    "first": ("animation", "page"),
    "last": ("animation", "page"),
    "worksheet": ("worksheet",),
    "steps": ("worksheet",),
    "variants": ("worksheet",),
    "sample": ("worksheet",),
    "handout": ("handout",),
    "slides": ("handout", "page"),
    "title": ("handout", "page"),
    "run": ("page",),
    "history": ("history",),
}
# Kinds that share an ending with another, and so are asked for by an option of their name.
ASKED_FOR: tuple[Kind, ...] = ("worksheet", "handout", "history")


def kind_of(out: Path, options: Mapping[str, Any]) -> Kind:
    """`options` has every key of OPTIONS, with None for those not given."""
    kinds = [kind for kind, ends in SUFFIXES.items() if out.suffix.lower() in ends]
    if not kinds:
        known = " ".join(dict.fromkeys(end for ends in SUFFIXES.values() for end in ends))
        raise InputError(f"“{out.name}” must end in one of {known}")
    kind = next((one for one in kinds if one in ASKED_FOR and options[one] is not None), kinds[0])
    for name, readers in OPTIONS.items():
        if options[name] is not None and kind not in readers:
            needs = ", or ".join(_request(reader, name) for reader in readers)
            if kind in ASKED_FOR and any(reader in kinds for reader in readers):
                needs += f" and no --{kind}"
            raise InputError(f"--{name.replace('_', '-')} needs a file ending in {needs}.")
    return kind


def _request(kind: Kind, option: str) -> str:
    ends = " ".join(SUFFIXES[kind])
    return f"{ends} and --{kind}" if kind in ASKED_FOR and kind != option else ends


def _deck(slides: tuple[Slide, ...], kind: Kind, options: Mapping[str, Any]) -> tuple[Slide, ...]:
    """A file's slides are taken, unless an option is about the run."""
    of_run = [name for name in ("run", "first", "last", "beside") if options[name] is not None]
    if options["handout"]:
        of_run.append("handout with steps")
    if options["slides"] is not None:
        if of_run:
            raise InputError(f"--{of_run[0]} is about the run, so it cannot go with --slides.")
        if not slides:
            raise InputError("This experiment has no slides.")
    return slides if kind in OPTIONS["slides"] and not of_run else ()


def export_run(
    session: Session,
    slides: tuple[Slide, ...],
    kind: Kind,
    out: Path,
    options: Mapping[str, Any],
    paint: Paint,
    progress: Progress,
) -> list[Path]:
    origin = session.dataset.origin
    if origin and out.resolve() == Path(origin.path).resolve():
        raise InputError(f"“{out.name}” is the file that the data came from. Choose another name.")
    beside = options["beside"]
    if beside is None and kind in ("handout", "page"):
        beside = ""
    order = Order(
        "history" if kind == "data" and not has_table(session) else kind,
        view=options["view"] or CANVAS.key,
        dark=bool(options["dark"]),
        caption=not options["no_caption"],
        beside=beside,
        first=options["first"] or 0,
        last=options["last"],
        steps=options["steps"],
        variants=1 if options["variants"] is None else options["variants"],
        sample=options["sample"],
        deck=_deck(slides, kind, options),
        chosen=options["handout"] or options["slides"],
        title=options["title"] or "",
    )
    try:
        return export(session, order, out, paint, progress)
    except InputError as error:
        if kind == "worksheet" and (rows := [fix.sample for fix in error.fixes if fix.sample]):
            raise InputError(f"{error} Try --sample {rows[0]}.") from None
        raise
