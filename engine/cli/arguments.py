"""The arguments that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from typing import TypeVar, get_args

from chalkstep.engine.api import values
from chalkstep.engine.api.corrections import KEYS
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.cli.assignments import assignment
from chalkstep.engine.data.table import Form

T = TypeVar("T")


def argument(read: Callable[[str], T]) -> Callable[[str], T]:
    """As a `type` for argparse, which adds the option's name to a complaint."""

    def checked(text: str) -> T:
        try:
            return read(text)
        except InputError as error:
            raise ArgumentTypeError(str(error).removesuffix(".")) from None

    return checked


whole_number = argument(values.whole_number)


def add_table_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--kind",
        action="append",
        default=[],
        type=argument(values.column_kind),
        metavar="COLUMN=KIND",
        help=f"read a column as one of: {', '.join(get_args(Form))}; repeatable",
    )
    parser.add_argument(
        "--read",
        action="append",
        default=[],
        type=assignment,
        metavar="KEY=VALUE",
        help=f"correct how the file is read; repeatable. KEY is one of: {', '.join(KEYS)}",
    )
