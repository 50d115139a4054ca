"""What a notebook shows. It needs no script, and users' text in it stays text."""

import sys
from base64 import b64encode
from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from typing import Any

from chalkstep.engine.api.explaining import Account

# Or a notebook would typeset whatever stands between two dollar signs in a label.
PLAIN = '<div class="tex2jax_ignore mathjax_ignore">{}</div>'
FORMULA_SIZE = 17


class Explained(str):
    """Text, which a notebook shows with its formulas typeset."""

    phases: Sequence[tuple[str, Account]] = ()  # each under its heading

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        blocks = []
        for heading, account in self.phases:
            formulas = "".join(map(_formula, account["formulas"]))
            blocks.append(_paragraph(f"<b>{escape(heading)}</b>", "margin-top: 1em"))
            blocks += [_paragraph(escape(account["sentence"])), _paragraph(formulas)]
            blocks += [_paragraph(escape(line), "margin-left: 1.5em") for line in account["lines"]]
        return PLAIN.format("".join(blocks))


def figure(heading: str, svg: bytes, remarks: Iterable[str]) -> str:
    """As an image, since the ids inside two pictures on one page would clash."""
    source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
    blocks = [
        _paragraph(f"<b>{escape(heading)}</b>"),
        f'<img src="{source}" alt="{escape(heading)}" style="max-width: 100%">',
        *(_paragraph(escape(text), "opacity: 0.7; font-size: 90%") for text in remarks if text),
    ]
    return PLAIN.format("".join(blocks))


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def display(html: str) -> None:
    sys.modules["IPython"].display.display_html(html, raw=True)


def _paragraph(markup: str, style: str = "") -> str:
    return f'<p style="margin: 0.3em 0; text-align: left; {style}">{markup}</p>' if markup else ""


@cache
def _formula(latex: str) -> str:
    from ziamath.zmath import Latex

    svg = Latex(latex, size=FORMULA_SIZE, color="currentColor").svg()
    style = "display: inline-block; vertical-align: middle; margin: 0.2em 0 0.2em 1.5em"
    return f'<span role="img" aria-label="{escape(latex)}" style="{style}">{svg}</span>'
