"""A pasted table of distances, in a real window."""

from chalkstep.engine.scene.marks import Labels
from tests.gui.test_importing import load, preview

TRIANGLE = "\tP\tQ\tR\tS\nP\t0\nQ\t8\t0\nR\t3\t7\t0\nS\t6\t5\t9\t0\n"


def test_pasted_distances_go_to_hierarchical_clustering_and_can_be_read_otherwise(app):
    load(app, preview(app, TRIANGLE))
    assert app.frame.algorithm.name == "hierarchical"
    app.keys("Shift+Right")
    assert "d(P, R) = 3" in app.working
    assert set("PQRS") <= {text for mark in app.marks(Labels) for text in mark.texts}

    app.choose_algorithm("k-means")
    assert "needs coordinates" in app.banner
    app.window.controller.apply_fix(app.frame.notice.fixes[-1])
    app.settle()
    assert app.frame.track
    app.keys("Ctrl+Z")
    assert "needs coordinates" in app.banner
