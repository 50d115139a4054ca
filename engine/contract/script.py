"""Putting a script's text together.

The user's words enter a script only through `literal`, as quoted strings. They never go into a
comment, a name or a template.
"""

import base64
import inspect
import io
import math
import re
import textwrap
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

WIDTH = 88
MOST_LINES = 50  # of an array that is written out; a longer one is packed
MOST_COMPARED = 12  # numbers of one result


def literal(value: Any) -> str:
    """Python source for numbers, strings, and lists or dictionaries of them."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return listed(map(literal, value))
    if isinstance(value, dict):
        return listed((f"{key!r}: {literal(item)}" for key, item in value.items()), "{}")
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return repr(value)


def listed(sources: Iterable[str], brackets: str = "[]") -> str:
    """Pieces of source between brackets, on as few lines as they fit."""
    items, lines = list(sources), [""]
    if len(short := ", ".join(items)) < WIDTH - 28 and "\n" not in short:
        return brackets[0] + short + brackets[1]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > WIDTH - 6:
            lines.append("")
        lines[-1] += f" {item}," if lines[-1] else f"{item},"
    return "\n".join([brackets[0], *map(indented, lines), brackets[1]])


def indented(source: str) -> str:
    return textwrap.indent(source, "    ")


def comment(words: str) -> str:
    return textwrap.fill(words, WIDTH, initial_indent="# ", subsequent_indent="# ")


def filled(template: str, **sources: object) -> str:
    """Put source in place of each $name, at its line's depth. A line left empty is dropped."""
    lines = []
    for line in textwrap.dedent(template).strip("\n").rstrip().split("\n"):
        margin = "\n" + " " * (len(line) - len(line.lstrip()))
        pieces = re.split(r"\$([a-z_]+)", line)
        pieces[1::2] = [str(sources[name]).replace("\n", margin) for name in pieces[1::2]]
        if (whole := "".join(pieces)).strip() or not line:
            lines += [each.rstrip() for each in whole.split("\n")]
    return "\n".join(lines)


class Script:
    """A script being written, paragraph by paragraph."""

    def __init__(self) -> None:
        self.stages: list[str] = []  # statements that turn a raw `table` into the model's `x`
        self._closing: list[str] = []
        self._caveats: list[str] = []
        self._imports = {"import numpy as np"}
        self._included: list[str] = []
        self._paragraphs: list[str] = []
        self._results: list[str] = []
        self._packed: dict[str, NDArray[Any]] = {}

    def warn(self, words: str) -> None:
        """Say in the first comment where the script departs from the run or from the library."""
        self._caveats.append(words)

    def include(self, *pieces: str | ModuleType | Callable[..., object]) -> None:
        """Print source, or that of modules, classes or functions, word for word at the top."""
        for piece in pieces:
            source = (piece if isinstance(piece, str) else inspect.getsource(piece)).strip()
            if source not in self._included:
                self._included.append(source)

    def add(self, template: str, **sources: object) -> None:
        """Add a paragraph. Its imports move to the top."""
        lines = filled(template, **sources).split("\n")
        imports = {line for line in lines if line.startswith(("import ", "from "))}
        self._imports |= imports
        if paragraph := "\n".join(line for line in lines if line not in imports).strip("\n"):
            self._paragraphs.append(paragraph)

    def close_with(self, template: str, **sources: object) -> None:
        """Add a paragraph that comes after the results."""
        self.add(template, **sources)
        self._closing.append(self._paragraphs.pop())

    def array(self, name: str, values: ArrayLike) -> str:
        """Source for an array, exact to the last bit: written out if short, and else packed."""
        array = np.asarray(values)
        if array.size <= MOST_LINES * WIDTH // 3:
            source = literal(array)
            if source.count("\n") <= MOST_LINES:
                return f"np.array({source})"
        small = array.clip(0, 255).astype(np.uint8)
        if np.array_equal(small, array):
            self._packed[name] = small
            return f'packed["{name}"].astype({"float" if array.dtype.kind == "f" else "int"})'
        self._packed[name] = array
        return f'packed["{name}"]'

    def compare(self, name: str, source: str, value: ArrayLike, *, whole: bool = False) -> None:
        """Have the script end by printing a result of its own beside Chalkstep's."""
        array = np.asarray(value)
        if array.size > MOST_COMPARED and not whole:
            name, source = f"{name}, first {MOST_COMPARED}", f"np.ravel({source})[:{MOST_COMPARED}]"
            array = array.ravel()[:MOST_COMPARED]
        if array.dtype.kind == "f":
            array = np.array([float(f"{v:.10g}") for v in array.flat]).reshape(array.shape)
        tall = bool(array.ndim) or isinstance(value, str)
        shown = f"np.array({literal(array)})" if array.ndim else literal(array)
        arguments = [f'"{name}:"', source, '"Chalkstep:"', shown] + (['sep="\\n"'] if tall else [])
        call = f"print({', '.join(arguments)})"
        self._results.append(call if len(call) <= WIDTH else "print" + listed(arguments, "()"))

    def text(self, title: str) -> str:
        results = ["# The results, beside Chalkstep's.", *self._results]
        body = "\n\n".join([*self._paragraphs, "\n".join(results), *self._closing])
        imports = self._imports
        if self._packed:
            imports = imports | {"import base64", "import io"}
            body = self._with_packed(body)
        opening = "\n#\n".join(map(comment, [*self._caveats, title]))
        # The textbook opens the script, whole, so that its docstring and imports stay its own.
        own = {line for piece in self._included for line in piece.split("\n")}
        rest = f"{_import_block(imports - own)}\n\n{body}".strip()
        rule = f"# {' This run ':-^{WIDTH - 2}}"
        return f"{opening}\n\n" + "\n\n\n".join([*self._included, f"{rule}\n\n{rest}\n"])

    def _with_packed(self, body: str) -> str:
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, **self._packed)
        return (
            f"\ndef main(packed):\n{indented(body)}\n\n\n"
            "# The long arrays: a NumPy .npz file, written as text.\n"
            f'PACKED = """\n{base64.encodebytes(file.getvalue()).decode()}"""\n\n'
            "main(np.load(io.BytesIO(base64.b64decode(PACKED))))"
        )


def _import_block(imports: set[str]) -> str:
    """The standard library's, and then the others."""
    lines = sorted(imports, key=lambda line: (line.startswith("from"), line))
    others = [
        line for line in lines if re.match(r"\w+ (numpy|python_cal|scipy|sklearn|torch)", line)
    ]
    standard = [line for line in lines if line not in others]
    return "\n\n".join("\n".join(group) for group in (standard, others) if group)
