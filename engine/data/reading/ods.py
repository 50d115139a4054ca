"""What the workbook library does not tell of an OpenDocument file: its size and merged cells."""

from typing import IO
from xml.parsers import expat

from chalkstep.engine.base.errors import Progress
from chalkstep.engine.data.reading import limits

Span = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column), from 0


class Survey:
    """Walks over the cells. A few bytes can repeat one a billion times, so each is checked."""

    def __init__(self) -> None:
        self.merged: dict[str, list[Span]] = {}  # by sheet
        self._spans: list[Span] = []
        self._row = self._repeats = self._column = self._widest = 0
        self._earlier = self._cells = self._characters = self._copies = 0

    def read(self, content: IO[bytes], progress: Progress) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        parser.CharacterDataHandler = lambda text: self._count(len(text))
        while chunk := content.read(1 << 16):
            parser.Parse(chunk)
            progress(0)

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        def number(name: str) -> int:
            return max(1, int(attributes.get(f"table:number-{name}", 1)))

        if tag == "table:table":
            self._spans = self.merged.setdefault(attributes.get("table:name", ""), [])
            self._earlier += self._cells  # the library holds every sheet at once
            self._row = self._repeats = self._widest = self._cells = 0
        elif tag == "table:table-row":
            self._row += self._repeats
            self._repeats, self._column = number("rows-repeated"), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            place = self._row, self._column
            self._column += number("columns-repeated")
            self._copies = self._repeats * number("columns-repeated")
            if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                self._widest = max(self._widest, self._column)
                self._cells = (self._row + self._repeats) * self._widest
                limits.check_sheet(self._row + self._repeats, self._widest, self._earlier)
                self._count(sum(map(len, attributes.values())))
            down, across = number("rows-spanned") - 1, number("columns-spanned") - 1
            if down or across:
                self._spans.append((place, (place[0] + down, place[1] + across)))
        elif tag == "text:s":  # a run of spaces
            self._count(int(attributes.get("text:c", 1)))

    def _count(self, characters: int) -> None:
        self._characters += max(characters, 0) * self._copies
        limits.check_size(self._characters, "Written out in full, the table is")
