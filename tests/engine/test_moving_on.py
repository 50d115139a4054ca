"""Which settings follow a model to other data."""

import pytest

from chalkstep.engine.algorithms import algorithm_named
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.session.snapshot import Snapshot

NETWORK = algorithm_named("network")
BOOK = next(iter(NETWORK.settings.presets.values()))


@pytest.mark.parametrize(
    ("changes", "data", "kept"),
    [
        (BOOK, "iris", False),
        ({"hidden": [], "init": "W1 = 1 2"}, "iris", False),
        (BOOK, "and", True),
        ({"hidden": [3]}, "iris", True),
    ],
)
def test_an_exercises_book_and_start_stay_behind_with_it(changes, data, kept):
    settings = NETWORK.settings.checked(changes)
    moved = Snapshot.unstarted(NETWORK, load_data("xor"), settings).moved_to(load_data(data))
    assert moved.settings == (settings if kept else NETWORK.settings())
