"""`chalkstep export`: a saved run as a picture, a film, a PDF, a web page, a table or a script."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from chalkstep.engine.cli.arguments import whole_number
from chalkstep.engine.cli.output import Report, progress


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE.chalk", help="a saved experiment")
    add("out", type=Path, metavar="OUT", help="ends in .png .svg .pdf .gif .html .csv .tex or .py")
    add("--view", help="canvas, curve, arithmetic or one of the algorithm's panels")
    add("--dark", action="store_true", default=None, help="use the dark theme")
    add("--no-caption", action="store_true", default=None, help="leave out the captions")
    add("--beside", nargs="?", const="", metavar="PANEL", help="the panel beside the canvas")
    add("--first", type=whole_number, metavar="N", help="GIF, HTML: the step to begin at")
    add("--last", type=whole_number, metavar="N", help="GIF, HTML: the step to end at")
    add("--worksheet", action="store_true", default=None, help="PDF: steps to work by hand")
    add("--steps", type=whole_number, metavar="N", help="worksheet: how many steps")
    add("--variants", type=whole_number, metavar="N", help="worksheet: how many, from N seeds")
    add("--sample", type=whole_number, metavar="N", help="worksheet: use N rows, rounded")
    add("--handout", nargs="?", const="", metavar="STEPS", help="PDF: the slides, or 0,1,5-7")
    add("--slides", metavar="LIST", help="handout, HTML: only these slides, such as 1,3-5")
    add("--title", metavar="TEXT", help="handout, HTML: the heading")
    add("--run", action="store_true", default=None, help="HTML: the run, not the slides")
    add("--history", action="store_true", default=None, help="CSV: the curve, not the data")


def perform(options: Namespace) -> Report:
    """`options.paint` paints what is painted, which the engine cannot."""
    from chalkstep.engine.api.exporting import OPTIONS, export_run, kind_of
    from chalkstep.engine.saving.opening import open_experiment

    given = {name: getattr(options, name) for name in OPTIONS}
    kind = kind_of(options.out, given)
    with progress("Opening", not options.json) as report:
        opened = open_experiment(options.file, report)
    with progress("Exporting", not options.json) as report:
        session, slides = opened.session, opened.experiment.slides
        paths = export_run(session, slides, kind, options.out, given, options.paint, report)
    return {"files": list(map(str, paths)), "notes": list(opened.notes)}


def lines(report: Report) -> Iterator[str]:
    yield from report["notes"]
    yield from (f"Wrote {name}" for name in report["files"])
