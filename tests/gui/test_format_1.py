"""Files of format 1 show in the window what they showed when they were saved."""

import numpy as np
import pytest

from chalkstep.engine.session.cover import TUNED
from tests.engine.format_1 import NAMES, copy_of, recorded
from tests.gui.test_saving import drop, titled


def having(key):
    return [name for name in NAMES if key in recorded(name).get("window", {})]


@pytest.fixture(params=[True, False], ids=["cached", "replayed"])
def reopen(request, launch, tmp_path):
    """Gives a window with the file open, and what the file's own release showed."""

    def opened(name):
        app, path = launch("k-means"), copy_of(name, tmp_path, request.param)
        drop(app, path)
        titled(app, path.name)
        app.activate()
        return app, recorded(name)["window"]

    return opened


@pytest.mark.parametrize("name", having("tune"))
def test_the_results_of_searches_are_shown_and_up_to_date(name, reopen):
    app, then = reopen(name)
    tune = app.open_tab("Tune")
    for method, means in then["tune"].items():
        app.click(tune.side.methods[method])
        app.until(lambda method=method: tune.page and tune.page.board.design.method == method)
        board = tune.page.board
        assert board.complete and not board.stale
        assert [board.means.get(trial) for trial in range(board.done)] == pytest.approx(means)
        assert "out of date" not in tune.bar.status.text()


@pytest.mark.parametrize("name", having("compare"))
def test_the_runs_of_a_comparison_are_there(name, reopen):
    app, then = reopen(name)
    tab = app.open_tab("Compare")
    app.until(lambda: tab.shown)
    for entry, run in zip(tab.shown.sheet.entries, then["compare"], strict=True):
        track, fork = entry.frame.track, entry.fork and entry.fork.step
        assert (entry.name, track.at, fork) == (run["name"], run["at"], run["fork"])
        assert track.values == pytest.approx(run["curve"])


def test_an_uncovered_test_score_stays_so_until_the_model_really_changes(reopen):
    app, then = reopen("window-uncovered")
    side, track = app.open_tab("Evaluate").side, app.frame.track
    assert (track.at, track.best, track.furthest) == (then["best"], then["best"], then["furthest"])
    assert side.patience.box.text() == str(then["patience"])
    assert not side.uncover.isVisible() and not side.warning.text()
    app.canvas.setFocus()
    app.keys("End")
    assert app.frame.track.at == then["furthest"] and side.warning.text() == TUNED


@pytest.mark.parametrize("name", having("canvas"))
def test_wide_data_is_shown_on_the_same_axes(name, reopen):
    app, then = reopen(name)
    assert [axis.title for axis in app.canvas.scene.axes] == then["canvas"]["axes"]
    assert np.allclose(app.points[:8], then["canvas"]["points"])
