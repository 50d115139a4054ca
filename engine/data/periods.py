"""Rows whose time is spread over several columns, such as a year and a month."""

import re

import numpy as np

from chalkstep.engine.base.arrays import Floats, Ints, every_row
from chalkstep.engine.data.dates import MONTHS
from chalkstep.engine.data.table import Column, Table

PERIODS = ("year", "quarter", "month", "week", "day", "hour")  # the longest first


def period_columns(table: Table) -> list[Column]:
    named = {column.name.casefold(): column for column in table.columns}
    return [named[period] for period in PERIODS if period in named]


def years_go_back(table: Table) -> bool:
    years = (column for column in period_columns(table) if column.name.casefold() == "year")
    return any(np.any(np.diff(_numbers(column)) < 0) for column in years)


def period_order(table: Table) -> Ints | None:
    """The rows from the oldest, if their periods tell them all apart.

    A step back within each year moves no row, as a financial year may begin in any month.
    """
    if not (columns := period_columns(table)):
        return None
    periods = np.array([_numbers(column) for column in columns])
    order = np.lexsort(periods[::-1])
    apart = np.diff(periods[:, order]).any(axis=0).all()
    if not apart or np.isnan(periods).any():
        return None
    steps_back = np.count_nonzero(np.diff(np.argsort(order)) < 0)
    years = len(np.unique(periods[0]))
    steps_within_years = len(order) - years
    has_parts = len(columns) > 1
    if years_go_back(table):
        return order
    if not steps_back or (has_parts and steps_back <= years):
        return every_row(len(order))
    if has_parts and steps_back == steps_within_years:  # each year lists its newest part first
        return order
    return None


def _numbers(column: Column) -> Floats:
    if column.kind == "number":
        return column.values
    numbers = np.array([*map(_number_in, column.levels), np.nan])
    return numbers[np.nan_to_num(column.values, nan=-1).astype(np.int64)]


def _number_in(label: str) -> float:
    """Of a label such as Q3 or Sep."""
    if len(numbers := re.findall(r"[0-9]+", label)) == 1:
        return float(numbers[0])
    start = label.casefold().rstrip(".")
    months = [number for number, name in enumerate(MONTHS, 1) if name.startswith(start)]
    return months[0] if len(months) == 1 else np.nan
