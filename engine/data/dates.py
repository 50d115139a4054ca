"""Dates and times are numbers: days since 1 January 1970, or hours."""

import datetime as dt

DATE, TIME = "date", "time"  # as a column's unit
EPOCH = dt.datetime(1970, 1, 1)
DAY = dt.timedelta(days=1)
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
SERIAL_1970 = 25_569  # spreadsheets count days from the end of 1899
SERIALS = (20_000, 60_000)  # the counts that are taken for dates: 1954 to 2064


def days_of(moment: dt.datetime) -> float:
    return (moment - EPOCH) / DAY


def date_text(days: float) -> str:
    try:
        moment = EPOCH + dt.timedelta(milliseconds=round(days * 86_400_000))
    except OverflowError:  # a point can be dragged beyond the calendar
        return f"{days:.15g}"
    text = moment.isoformat(" ", "milliseconds").removesuffix(".000")
    return text.removesuffix(" 00:00:00")


def time_text(hours: float) -> str:
    seconds, thousandths = divmod(round(abs(hours) * 3_600_000), 1000)
    text = f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{thousandths:03}"
    return ("-" if hours < 0 else "") + text.removesuffix(".000").removesuffix(":00")
