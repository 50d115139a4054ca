"""The window that `run.show()` opens."""

import chalkstep


def test_a_run_from_python_has_no_file_to_be_saved_into(app, tmp_path):
    path = tmp_path / "run.chalk"
    chalkstep.run("k-means", [[0, 0], [0, 1], [5, 5], [6, 5]], k=2, steps=1).save(path)
    app.window.files.start(path, untitled=True)
    app.until(lambda: app.window.controller.dataset.name == "Your data")
    assert app.window.controller.algorithm.name == "k-means"
    assert app.window.files.experiment_file.path is None
