"""The account of what the reader skipped or assumed."""

SHOWN_LINES = 5


class Notes:
    """Sentences in the order they were first made. Lines with the same remark share one."""

    def __init__(self) -> None:
        self._lines: dict[str, list[int]] = {}

    def add(self, sentence: str) -> None:
        self._lines.setdefault(sentence, [])

    def at(self, line: int, remark: str) -> None:
        self._lines.setdefault(remark, []).append(line)

    def sentences(self) -> tuple[str, ...]:
        return tuple(
            f"{_name_lines(lines)}: {text}" if lines else text
            for text, lines in self._lines.items()
        )


def _name_lines(lines: list[int]) -> str:
    parts = [str(line) for line in lines[:SHOWN_LINES]]
    if len(lines) > SHOWN_LINES:
        parts.append(f"{len(lines) - SHOWN_LINES:,} more")
    if len(parts) == 1:
        return f"Line {parts[0]}"
    return f"Lines {', '.join(parts[:-1])} and {parts[-1]}"


def quoted(text: str) -> str:
    """A user's text, short enough for a one-line message."""
    text = " ".join(text[:200].split())
    return f"“{text}”" if len(text) <= 40 else f"“{text[:39]}…”"
