"""From a file's name and a user's options to an export."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.features.export.orders import SUFFIXES, Kind, Order, Paint, export
from chalkstep.engine.features.export.tables import has_table
from chalkstep.engine.scene.marks import CANVAS
from chalkstep.engine.session.session import Session

# Each option, and the kinds of export that read it.
OPTIONS: dict[str, tuple[Kind, ...]] = {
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


def kind_of(out: Path, options: Mapping[str, Any]) -> Kind:
    """`options` has every key of OPTIONS, with None for those not given."""
    kinds = [kind for kind, ends in SUFFIXES.items() if out.suffix.lower() in ends]
    if not kinds:
        known = " ".join(dict.fromkeys(end for ends in SUFFIXES.values() for end in ends))
        raise InputError(f"“{out.name}” must end in one of {known}")
    kind = kinds[-1] if options["worksheet"] or options["history"] else kinds[0]
    for name, readers in OPTIONS.items():
        if options[name] is not None and kind not in readers:
            ends = " ".join(end for reader in readers for end in SUFFIXES[reader])
            needs = f"a file ending in {ends}"
            if readers == ("worksheet",) and name != "worksheet":
                needs += " and --worksheet"
            if kind == "worksheet":
                needs += " and no --worksheet"
            raise InputError(f"--{name.replace('_', '-')} needs {needs}.")
    return kind


def export_run(
    session: Session,
    kind: Kind,
    out: Path,
    options: Mapping[str, Any],
    paint: Paint,
    progress: Progress,
) -> list[Path]:
    order = Order(
        "history" if kind == "data" and not has_table(session) else kind,
        view=options["view"] or CANVAS.key,
        dark=bool(options["dark"]),
        caption=not options["no_caption"],
        beside=options["beside"],
        first=options["first"] or 0,
        last=options["last"],
        steps=options["steps"],
        variants=1 if options["variants"] is None else options["variants"],
        sample=options["sample"],
    )
    try:
        return export(session, order, out, paint, progress)
    except InputError as error:
        if kind == "worksheet" and (rows := [fix.sample for fix in error.fixes if fix.sample]):
            raise InputError(f"{error} Try --sample {rows[0]}.") from None
        raise
