from PySide6.QtTest import QTest


def test_k_nn_answers_for_the_cursor(launch):
    app = launch("k-nn")
    for place, answer in (((-2.0, 1.5), "A"), ((2.0, -1.5), "B")):
        QTest.mouseMove(app.canvas, app.pixel(place))
        app.until(lambda answer=answer: f"the cursor vote, and “{answer}” wins" in app.working)
        assert ("answer", answer) in app.canvas.scene.facts


def test_an_inspected_point_shows_its_path_through_the_tree(launch):
    app = launch("decision-tree")
    app.keys("End", "I")
    app.click(app.canvas, app.pixel(app.points[app.points[:, 1].argmax()]))
    assert "reaches a leaf that says “A”. That is right." in app.working
    assert "so no." in app.working
