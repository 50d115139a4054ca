"""A map saved on another computer, in a real window."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.algorithms import algorithm_named
from tests.engine.files import save
from tests.gui.test_saving import drop, save_as, titled
from tests.support import dataset, result, run


def test_the_saved_map_comes_back_after_rewinding_a_switch_and_saving_again(
    launch, tmp_path, monkeypatch
):
    points = np.random.default_rng(0).integers(0, 3, (40, 14))
    session, path = run("t-sne", dataset(points), 2000, perplexity=4), tmp_path / "map.chalk"
    save(session, path)
    saved, algorithm = result(session)["embedding"], algorithm_named("t-sne")
    advance = algorithm.advance
    monkeypatch.setattr(
        algorithm, "advance", lambda state, *a: advance(replace(state, xy=state.xy * 1.001), *a)
    )
    for again in (tmp_path / "again.chalk", tmp_path / "once more.chalk"):
        app = launch("k-means")
        drop(app, path)
        titled(app, path.name)
        app.activate()
        assert np.array_equal(app.points, saved)
        app.keys("Home", "Right", "Shift+Right")
        assert app.frame.track.at == 1
        app.choose_algorithm("pca")
        app.choose_algorithm("t-sne")
        app.keys("End")
        assert np.array_equal(app.points, saved)
        save_as(app, again)
        path = again
