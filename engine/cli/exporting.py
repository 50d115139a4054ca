"""`chalkstep export`: a picture, an animation, a worksheet, a table or a script of a saved run."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.cli.output import Report, progress
from chalkstep.engine.cli.running import whole_number
from chalkstep.engine.scene.marks import CANVAS

if TYPE_CHECKING:
    from chalkstep.engine.features.export.orders import Kind

# Each option, and the kinds of export that read it.
OPTIONS: dict[str, tuple["Kind", ...]] = {
    "view": ("picture", "animation"),
    "dark": ("picture", "animation"),
    "no_caption": ("picture", "animation"),
    "beside": ("animation",),
    "first": ("animation",),
    "last": ("animation",),
    "worksheet": ("worksheet",),
    "steps": ("worksheet",),
    "variants": ("worksheet",),
    "sample": ("worksheet",),
    "history": ("history",),
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE.chalk", help="a saved experiment")
    add("out", type=Path, metavar="OUT", help="ends in .png .svg .pdf .gif .csv .tex or .py")
    add("--view", help="canvas, curve, arithmetic or one of the algorithm's panels")
    add("--dark", action="store_true", default=None, help="use the dark theme")
    add("--no-caption", action="store_true", default=None, help="leave out the captions")
    add("--beside", nargs="?", const="", metavar="PANEL", help="GIF: add a panel and arithmetic")
    add("--first", type=whole_number, metavar="N", help="GIF: the step to begin at")
    add("--last", type=whole_number, metavar="N", help="GIF: the step to end at")
    add("--worksheet", action="store_true", default=None, help="PDF: steps to work by hand")
    add("--steps", type=whole_number, metavar="N", help="worksheet: how many steps")
    add("--variants", type=whole_number, metavar="N", help="worksheet: how many, from N seeds")
    add("--sample", type=whole_number, metavar="N", help="worksheet: use N rows, rounded")
    add("--history", action="store_true", default=None, help="CSV: the curve, not the data")


def perform(options: Namespace) -> Report:
    """`options.paint` paints what is painted, which the engine cannot."""
    from chalkstep.engine.features.export.orders import Order, export
    from chalkstep.engine.features.export.tables import has_table
    from chalkstep.engine.saving.opening import open_experiment

    kind = _kind(options)
    with progress("Opening", not options.json) as report:
        opened = open_experiment(options.file, report)
    order = Order(
        "history" if kind == "data" and not has_table(opened.session) else kind,
        view=options.view or CANVAS.key,
        dark=bool(options.dark),
        caption=not options.no_caption,
        beside=options.beside,
        first=options.first or 0,
        last=options.last,
        steps=options.steps,
        variants=1 if options.variants is None else options.variants,
        sample=options.sample,
    )
    try:
        with progress("Exporting", not options.json) as report:
            paths = export(opened.session, order, options.out, options.paint, report)
    except InputError as error:
        if kind == "worksheet" and (rows := [fix.sample for fix in error.fixes if fix.sample]):
            raise InputError(f"{error} Try --sample {rows[0]}.") from None
        raise
    return {"files": list(map(str, paths)), "notes": list(opened.notes)}


def lines(report: Report) -> Iterator[str]:
    yield from report["notes"]
    yield from (f"Wrote {name}" for name in report["files"])


def _kind(options: Namespace) -> "Kind":
    from chalkstep.engine.features.export.orders import SUFFIXES

    kinds = [kind for kind, ends in SUFFIXES.items() if options.out.suffix.lower() in ends]
    if not kinds:
        known = " ".join(dict.fromkeys(end for ends in SUFFIXES.values() for end in ends))
        raise InputError(f"“{options.out.name}” must end in one of {known}")
    kind = kinds[-1] if options.worksheet or options.history else kinds[0]
    for name, readers in OPTIONS.items():
        if getattr(options, name) is not None and kind not in readers:
            ends = " ".join(end for reader in readers for end in SUFFIXES[reader])
            needs = f"a file ending in {ends}"
            if readers == ("worksheet",) and name != "worksheet":
                needs += " and --worksheet"
            if kind == "worksheet":
                needs += " and no --worksheet"
            raise InputError(f"--{name.replace('_', '-')} needs {needs}.")
    return kind
