"""Bytes to lines of text."""

import io
from collections.abc import Iterator
from itertools import chain

from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.data.reading import limits
from chalkstep.engine.data.reading.notes import quoted

ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *(f"windows-{page}" for page in range(1250, 1259)),
    *("macroman", "cp874", "cp932", "gb18030", "cp949", "big5"),
)
CHUNK = 1 << 16  # characters


def detect_encoding(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(
        data, max_bytes=len(data), prefer_superset=False, include_encodings=ENCODINGS
    )["encoding"]
    if encoding is None:
        raise InputError("The file is not text or a workbook. Save the table as CSV or xlsx.")
    return encoding.lower()


def read_lines(data: bytes, encoding: str, progress: Progress) -> Iterator[str]:
    """The lines with their endings, decoded a little at a time."""
    return chain.from_iterable(map(io.StringIO, _chunks(data, encoding, progress)))


def _chunks(data: bytes, encoding: str, progress: Progress) -> Iterator[str]:
    buffer = io.BytesIO(data)
    try:
        stream = io.TextIOWrapper(buffer, encoding)
        while chunk := stream.read(CHUNK):
            rest = stream.readline(limits.MAX_LINE)
            if len(rest) == limits.MAX_LINE:
                raise InputError(
                    f"The file has a line of more than {limits.MAX_LINE:,} characters. "
                    "A table has one row on each line."
                )
            progress(buffer.tell() / len(data))
            # Files that were joined together have byte-order and end-of-file marks inside.
            yield (chunk + rest).replace("\ufeff", "").replace("\x1a", "").replace("\0", "")
    except LookupError:
        raise InputError(f"There is no text encoding called {quoted(encoding)}.") from None
    except UnicodeError:
        raise InputError(f"The file is not {encoding} text. Choose another encoding.") from None
