"""The account of what the reader skipped or assumed."""

from collections import Counter

from chalkstep.engine.data.origin import MOST_SKIPPED, Note, Role
from chalkstep.engine.data.table import Form

SHOWN_LINES = 5


class Notes:
    """Sentences in the order they were first made. Lines with the same remark share one."""

    def __init__(self) -> None:
        self.skipped: dict[int, str] = {}  # the start of each skipped line's text
        self.gaps: set[str] = set()  # words that were read as missing
        self.mended = False  # whether any cell is other than the file plainly says
        self._lines: dict[Note, list[int]] = {}
        self._counts: Counter[Note] = Counter()

    def add(
        self, sentence: str, column: str = "", role: Role | None = None, form: Form | None = None
    ) -> None:
        self._lines.setdefault(Note(sentence, column, role, form), [])

    def at(self, line: int, remark: str) -> None:
        note = Note(remark)
        self._counts[note] += 1
        if self._counts[note] <= SHOWN_LINES:
            self._lines.setdefault(note, []).append(line)

    def skip(self, line: int, row: list[str], why: str) -> None:
        self.at(line, f"skipped as {why}.")
        self.omit(line, row)

    def omit(self, line: int, row: list[str]) -> None:
        """Record a skipped line that needs no remark."""
        if len(self.skipped) < MOST_SKIPPED:
            self.skipped[line] = ", ".join(filter(None, map(str.strip, row[:20])))[:200]
        else:
            self.mended = True

    def written(self) -> tuple[Note, ...]:
        return tuple(
            Note(f"{_name_lines(lines, self._counts[note])}: {note.text}") if lines else note
            for note, lines in self._lines.items()
        )


def _name_lines(lines: list[int], count: int) -> str:
    parts = [str(line) for line in lines]
    if count > len(lines):
        parts.append(f"{count - len(lines):,} more")
    if len(parts) == 1:
        return f"Line {parts[0]}"
    return f"Lines {', '.join(parts[:-1])} and {parts[-1]}"


def quoted(text: str) -> str:
    """A user's text, short enough for a one-line message."""
    text = " ".join(text[:200].split())
    return f"“{text}”" if len(text) <= 40 else f"“{text[:39]}…”"
