"""Reading a column as dates, or as times of day and durations."""

import datetime as dt
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.data.dates import DATE, MONTHS, SERIAL_1970, SERIALS, TIME, date_text, days_of
from chalkstep.engine.data.reading.gathering import Cells
from chalkstep.engine.data.reading.numbers import is_missing_number
from chalkstep.engine.data.reading.numeric import FEW_STRAYS, Numbers, Tick
from chalkstep.engine.data.reading.rows import JOIN

CENTURY_TURNS = 69  # as in POSIX, 68 is 2068 and 69 is 1969
DATES_PER_SLIP = 10
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_ALL_ISO = re.compile(r"(?:\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?(?:\0(?!$)|$))++", re.ASCII)
_SERIAL = re.compile(r"\d{5}(?:\.\d+)?")
_CLOCK = r"(\d{1,4}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?\s?([ap]m)?"
_TIME = re.compile(_CLOCK, re.IGNORECASE)
_DATES = [
    re.compile(rf"{pattern}(?:,?[ T](?P<time>{_CLOCK}))?", re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        r"(?P<year>(?:19|20)\d\d)-(?P<month>\d\d)",
        r"(?P<either>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)(?P=mark)(?P<year>\d{4})",
        r"(?P<either>\d\d?)/(?P<other>\d\d?)/(?P<year>\d\d)",
        r"(?P<either>\d\d)(?P<mark>[-.])(?P<other>\d\d)(?P=mark)(?P<year>\d\d)",
        r"(?P<day>\d\d?)\.?[- /](?P<month>[a-z]{3,9})\.?,?[- /](?P<year>\d{4}|\d\d)",
        r"(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?),? (?P<year>\d{4})",
        r"(?P<month>[a-z]{3,9})[- ](?P<year>\d{4})",
    )
]


class Dates(NamedTuple):
    """A column's best readings, by whether the day comes first. None: that does not matter."""

    unit: str
    readings: dict[bool | None, Numbers]


def parse_date(text: str, day_first: bool = True) -> float | None:
    """Days since 1970, or None. A time with a zone is given in UTC."""
    try:
        if _ISO.match(text) and text[-1] not in "mM":
            try:
                moment = dt.datetime.fromisoformat(text)
            except ValueError:
                return _written_date(text, day_first)
            return days_of(moment.replace(tzinfo=None) - (moment.utcoffset() or dt.timedelta()))
        return _written_date(text, day_first)
    except (ValueError, OverflowError):
        return None


def _written_date(text: str, day_first: bool) -> float | None:
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _DATES)), None)
    if match is None:
        return None
    parts = match.groupdict()
    day, month = parts.get("day", "1"), parts.get("month", "")
    if "either" in parts:
        day, month = (parts["either"], parts["other"])[:: 1 if day_first else -1]
    if not month.isdecimal():
        month = str([name.startswith(month.lower()) for name in MONTHS].index(True) + 1)
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < CENTURY_TURNS else 1900
    hours = dt.timedelta(hours=parse_time(parts["time"] or "") or 0)
    return days_of(dt.datetime(year, int(month), int(day)) + hours)


def parse_time(text: str) -> float | None:
    """Hours, or None."""
    if not (match := _TIME.fullmatch(text)):
        return None
    hours = int(match[1])
    if half := match[4]:
        hours = hours % 12 + (12 if half.lower() == "pm" else 0)
    return (3600 * hours + 60 * int(match[2]) + float(match[3] or 0)) / 3600


def read_dates(cells: Cells, day_first: bool | None, tick: Tick, insist: bool) -> Dates | None:
    """None unless the cells are dates but for a slip or two. If the caller insists, one will do."""
    texts = (text.strip() for piece in cells.pieces() for text in piece.split(JOIN))
    written = [text for _, text in zip(range(1000), texts, strict=False) if text]
    clocks = [text for text in written if _TIME.fullmatch(text)]
    if 2 * len(clocks) > sum(not is_missing_number(text) for text in written):
        # Beside 1:02:10, 59:30 may be minutes and seconds.
        alike = insist or len({text.count(":") for text in clocks}) == 1
        times = _read(cells, parse_time, tick, insist) if alike else None
        return Dates(TIME, {None: times}) if times else None
    parse = _insisted_date if insist else parse_date
    year_first = bool(written) and all(map(_ISO.match, written))
    orders = [True] if year_first else [True, False]
    found = {o: _read(cells, partial(parse, day_first=o), tick, insist) for o in orders}
    readings = {order: numbers for order, numbers in found.items() if numbers}
    if not readings:
        return None
    fewest = min(len(numbers.strays) for numbers in readings.values())
    best: dict[bool | None, Numbers] = {
        order: numbers for order, numbers in readings.items() if len(numbers.strays) == fewest
    }
    if year_first or (len(best) == 2 and _same(best[True].values, best[False].values)):
        return Dates(DATE, {None: best[True]})
    return Dates(DATE, {day_first: best[day_first]} if day_first in best else best)


def likely_day_first(readings: dict[bool | None, Numbers]) -> bool:
    """The day comes first, unless only the other order gives a regular series of months.

    An American table's 01/01/2023, 02/01/2023 … 01/01/2024 is not twelve days of each January.
    """
    by_day, by_month = (readings[order].values for order in (True, False))
    dates = by_month[~np.isnan(by_month)].astype("datetime64[D]")
    same_day = not np.ptp(dates - dates.astype("datetime64[M]"))
    return not (same_day and _regular(by_month) and not _regular(by_day))


def _regular(days: Floats) -> bool:
    """Whether dates come at one interval, though one or two in a row may be missing."""
    steps = np.diff(np.unique(np.floor(days[~np.isnan(days)])))
    return len(steps) > 2 and bool(steps.max() < 3.5 * steps.min())


def in_full(text: str) -> str:
    """Where the user says that they are dates, so are 2024, 20240105 and a spreadsheet's 45296."""
    if _SERIAL.fullmatch(text) and SERIALS[0] <= float(text) <= SERIALS[1]:
        return date_text(float(text) - SERIAL_1970)
    if text.isdecimal() and len(text) in (4, 8):
        return f"{text[:4]}-{text[4:6] or '01'}-{text[6:] or '01'}"
    return text


def _insisted_date(text: str, day_first: bool) -> float | None:
    return parse_date(in_full(text), day_first)


def _same(one: Floats, other: Floats) -> bool:
    return np.array_equal(one, other, equal_nan=True)


def _read(
    cells: Cells, parse: Callable[[str], float | None], tick: Tick, insist: bool
) -> Numbers | None:
    numbers, start = Numbers(np.empty(len(cells.lines))), 0
    strays: set[str] = set()
    for piece in cells.pieces():
        tick()
        texts = piece.split(JOIN)
        out = numbers.values[start : start + len(texts)]
        if parse is not parse_time and _ALL_ISO.fullmatch(piece):
            with suppress(ValueError):  # NumPy is much the fastest, unless a day does not exist
                out[:] = np.array(texts, "datetime64[s]").astype(np.int64) / 86_400
                start += len(texts)
                continue
        known: dict[str, float] = {}
        for text in dict.fromkeys(texts):
            value = parse(text.strip())
            known[text] = np.nan if value is None else value
            if value is None and is_missing_number(text):
                numbers.gaps.add(text.strip())
            elif value is None:
                strays.add(text)
                if len(strays) > FEW_STRAYS and not insist:
                    return None
        out[:] = [known[text] for text in texts]
        if strays:
            numbers.strays += [row for row, text in enumerate(texts, start) if text in strays]
        start += len(texts)
    present = int(np.count_nonzero(~np.isnan(numbers.values)))
    if insist:
        return numbers if present or not strays else None
    return numbers if present > DATES_PER_SLIP * len(numbers.strays) else None
