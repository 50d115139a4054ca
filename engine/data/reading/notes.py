"""The account of what the reader skipped or assumed."""

from collections import Counter

SHOWN_LINES = 5


class Notes:
    """Sentences in the order they were first made. Lines with the same remark share one."""

    def __init__(self) -> None:
        self._lines: dict[str, list[int]] = {}
        self._counts: Counter[str] = Counter()

    def add(self, sentence: str) -> None:
        self._lines.setdefault(sentence, [])

    def at(self, line: int, remark: str) -> None:
        self._counts[remark] += 1
        if self._counts[remark] <= SHOWN_LINES:
            self._lines.setdefault(remark, []).append(line)

    def sentences(self) -> tuple[str, ...]:
        return tuple(
            f"{_name_lines(lines, self._counts[text])}: {text}" if lines else text
            for text, lines in self._lines.items()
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
