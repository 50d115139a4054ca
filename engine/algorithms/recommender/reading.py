"""Finding the ratings in a table: a grid of users by items, or a row for each rating."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.pipeline import EXAMPLE
from chalkstep.engine.data.preparation import Preparation
from chalkstep.engine.data.reading.names import is_id_name, words_of
from chalkstep.engine.data.table import Column, Table

MOST_CELLS = 10_000_000
RATING_WORDS = {"rating", "ratings", "stars", "score"}
USER_WORDS = {"user", "userid", "customer", "viewer", "reader", "critic", "person", "student"}
ITEM_WORDS = {"item", "itemid", "movie", "movieid", "film", "book", "product", "song", "title"}
DEALING = {
    "split",
    "split_seed",
    "folds",
    "fold",
    "train_share",
}  # all the preparation that applies
HOW = (
    "Give each user a row and each item a column of numbers, or use three columns: user, item "
    "and rating."
)


@dataclass(frozen=True)
class Listed:
    """The columns of a table with a row for each rating."""

    user: int
    item: int
    rating: int


@dataclass(frozen=True)
class Gridded:
    """The columns of a table with a row for each user."""

    names: int | None
    items: tuple[int, ...]


def form_of(dataset: Dataset) -> Listed | Gridded:
    columns = dataset.table.columns
    if listed := _listed(dataset.table):
        return listed
    names = next((i for i, column in enumerate(columns) if _names_users(column, i)), None)
    used = sorted({*dataset.features, *dataset.targets} - {names})
    return Gridded(names, tuple(i for i in used if columns[i].form == "number"))


def _says(column: Column, words: set[str]) -> bool:
    return not words.isdisjoint(words_of(column.name))


def _names_users(column: Column, index: int) -> bool:
    named = is_id_name(column.name) or column.name.casefold() in USER_WORDS
    return column.kind != "number" or (named and not index)


def _listed(table: Table) -> Listed | None:
    columns = table.columns
    if len(columns) < 3:
        return None
    rated = [i for i, c in enumerate(columns) if c.form == "number" and _says(c, RATING_WORDS)]
    others = [i for i in range(len(columns)) if i not in rated]
    if len(rated) == 1:
        user = next((i for i in others if _says(columns[i], USER_WORDS)), others[0])
        others.remove(user)
        item = next((i for i in others if _says(columns[i], ITEM_WORDS)), others[0])
        return Listed(user, item, rated[0])
    if len(columns) > 4 or columns[2].form != "number":
        return None
    kinds = [len(np.unique(column.values)) for column in columns[:3]]
    labels = all(column.kind != "number" for column in columns[:2]) and kinds[0] < len(table)
    # Without headings, two columns of ids have far more values than a scale of ratings.
    ids = all(np.all(column.values % 1 == 0) for column in columns[:2])
    numbered = table.names[0] == "column 1" and ids and min(kinds[:2]) > 2 * kinds[2]
    return Listed(0, 1, 2) if labels or numbered else None


def holds_ratings(dataset: Dataset) -> bool:
    """Whether it is plainly ratings: users and items by name, or one short scale with gaps."""
    columns, form = dataset.table.columns, form_of(dataset)
    if isinstance(form, Listed):
        return _says(columns[form.user], USER_WORDS) and _says(columns[form.item], ITEM_WORDS)
    if len(form.items) < 3 or form.names is None or not any(c.has_gaps for c in columns):
        return False
    values = np.array([columns[i].values[:200] for i in form.items[:200]])
    known = values[~np.isnan(values)]
    return bool(0 < len(known) < values.size and np.ptp(known) <= 10 and np.all(2 * known % 1 == 0))


@lru_cache(maxsize=4)
def as_ratings(dataset: Dataset) -> Dataset:
    """A row for each rating, whose two features are the numbers of its user and its item."""
    if dataset.made_from:
        return dataset
    form = form_of(dataset)
    table = (
        _from_list(dataset.table, form) if isinstance(form, Listed) else _from_grid(dataset, form)
    )
    users, items, ratings = table.columns
    if np.isnan(ratings.values).all():
        raise InputError(f"There are no ratings yet. {HOW}", EXAMPLE)
    if len(users.levels) * len(items.levels) > MOST_CELLS:
        size = f"{counted(len(users.levels), 'user')} by {counted(len(items.levels), 'item')}"
        raise InputError(f"A grid can have {MOST_CELLS:,} cells, and this is {size}.")
    dealing = {key: value for key, value in dataset.preparation if key in DEALING}
    orders = (users.name, users.levels), (items.name, items.levels)
    fills = (users.name, "level"), (items.name, "level")  # so that a stranger's number is −1
    return Dataset(
        dataset.name,
        table,
        (0, 1),
        (2,),
        credit=dataset.credit,
        preparation=Preparation(**dealing).model_copy(update={"orders": orders, "fills": fills}),
        notes=tuple(note for note in dataset.notes if note.role is None),
        made_from=dataset,
    )


@lru_cache(maxsize=4)
def without_zeros(ratings: Dataset) -> Dataset:
    """Of what `as_ratings` made: the same, with each 0 taken for a gap."""
    given = ratings.table.columns[2].values
    if given.all():
        return ratings
    if not np.nan_to_num(given).any():
        raise InputError("Every rating is 0.", Fix("Read 0 as a rating", {"zero": "rating"}))
    return replace(ratings, table=ratings.table.take(np.flatnonzero(given != 0)))


def zeros_look_like_gaps(ratings: Dataset) -> bool:
    """Whether there are zeros, and no other gap to fill."""
    users, items = names_in(ratings)
    given = ratings.table.columns[2].values
    return len(given) == len(users) * len(items) and given.min() == 0 < given.max()


def _from_grid(dataset: Dataset, form: Gridded) -> Table:
    table = dataset.table
    if len(form.items) < 2:
        raise InputError(f"A recommender needs two items or more. {HOW}", EXAMPLE)
    grid = np.column_stack([table.columns[index].values for index in form.items])
    users, items = np.nonzero(~np.isnan(grid))
    # A rating's id lasts while others come and go, so it stays on its side of a split.
    ids = table.ids[users] * 10 ** len(str(len(form.items))) + items + 1
    headings = tuple(table.names[index] for index in form.items)
    columns = (
        Column("user", "category", users.astype(np.float64), _user_names(table, form.names)),
        Column("item", "category", items.astype(np.float64), headings),
        Column("rating", "number", grid[users, items]),
    )
    return Table(columns, ids)


def _user_names(table: Table, index: int | None) -> tuple[str, ...]:
    """All different: a name that is missing or repeats gains its row's number."""
    ids = table.ids.tolist()
    names = (
        [""] * len(ids) if index is None else list(map(table.columns[index].cell, range(len(ids))))
    )
    if len(set(names) - {""}) == len(names):
        return tuple(names)
    return tuple(
        f"{name} ({row})" if name else f"user {row}" for name, row in zip(names, ids, strict=True)
    )


def _from_list(table: Table, form: Listed) -> Table:
    users, items = (
        _labels(table.columns[form.user], "user"),
        _labels(table.columns[form.item], "item"),
    )
    cells = users.values * len(items.levels) + items.values
    ratings: Floats = np.where(np.isnan(cells), np.nan, table.columns[form.rating].values)
    rated = np.sort(cells[~np.isnan(ratings)])
    if len(twice := rated[1:][rated[1:] == rated[:-1]]):
        user, item = divmod(int(twice[0]), len(items.levels))
        raise InputError(
            f"User “{users.levels[user]}” has rated “{items.levels[item]}” more than once. "
            "Keep one of those rows."
        )
    return Table((users, items, Column("rating", "number", ratings)), table.ids)


def _labels(column: Column, name: str) -> Column:
    labels = column.as_category() if column.kind == "number" else column
    return replace(labels, name=name, kind="category")


def names_in(ratings: Dataset) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Of what `as_ratings` made: the users and the items."""
    return ratings.table.columns[0].levels, ratings.table.columns[1].levels


@lru_cache(maxsize=2)
def how_it_was_read(dataset: Dataset) -> tuple[str, ...]:
    form, names = form_of(dataset), dataset.table.names
    users, items = names_in(as_ratings(dataset))
    size = f"{counted(len(users), 'user')} and {counted(len(items), 'item')}"
    if isinstance(form, Listed):
        used: set[int | None] = {form.user, form.item, form.rating}
        told = (
            f"{size}, from “{names[form.user]}”, “{names[form.item]}” and “{names[form.rating]}”."
        )
    else:
        used, told = {form.names, *form.items}, f"{size}: each row is read as a user."
    rest = [f"“{name}”" for index, name in enumerate(names) if index not in used]
    more = f" and {len(rest) - 3:,} more" if rest[3:] else ""
    return told, *([f"Not read as ratings: {', '.join(rest[:3])}{more}."] if rest else [])


def with_rating(dataset: Dataset, user: int, item: int, rating: float) -> Dataset:
    """The user's own table with one rating changed, added, or with NaN taken away."""
    from chalkstep.engine.data.cell_editing import set_cells  # it loads the reader

    form, ratings = form_of(dataset), as_ratings(dataset)
    users, items = names_in(ratings)
    if user >= len(users) or item >= len(items):  # the picture is of an earlier table
        return dataset
    text = "" if np.isnan(rating) else repr(rating)
    if isinstance(form, Gridded):
        return set_cells(dataset, user, form.items[item], [[text]])
    who, what, given = (column.values for column in ratings.table.columns)
    rows: Ints = np.flatnonzero((who == user) & (what == item))
    if len(rows):
        return set_cells(dataset, int(rows[np.isnan(given[rows]).argmin()]), form.rating, [[text]])
    row = len(dataset.table)
    entries = (form.user, users[user]), (form.item, items[item]), (form.rating, text)
    for index, entry in entries if text else ():
        dataset = set_cells(dataset, row, index, [[entry]])
    return dataset
