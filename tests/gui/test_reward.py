from chalkstep.engine.algorithms.shared.grid_world.editor import canvas_board
from chalkstep.engine.scene.marks import Button


def cell(app, number):
    return app.pixel(canvas_board(app.frame.settings, app.canvas.view).centres[number])


def press(app, text):
    app.click(app.canvas, app.pixel(app.marks(Button, text=text)[0].at))


def test_the_world_is_painted_while_it_learns_and_survives_a_switch(launch):
    app = launch("q-learning")
    app.keys("Shift+Right", "Shift+Right")
    press(app, "Pit")
    app.drag(app.canvas, cell(app, 9), cell(app, 11))
    press(app, "+")
    assert app.frame.settings.grid == ("....", "...+", ".#.-", "S---")
    assert app.frame.track.at == 2
    app.choose_algorithm("value-iteration")
    assert app.frame.settings.grid == ("....", "...+", ".#.-", "S---")
    press(app, "Inspect")
    app.keys("End")
    assert "Converged" in app.banner


def test_walling_the_start_in_is_explained_until_a_wall_is_erased(launch):
    app = launch("q-learning")
    app.click(app.canvas, cell(app, 4))
    app.click(app.canvas, cell(app, 9))
    assert "No goal or pit can be reached" in app.banner
    press(app, "Erase")
    app.click(app.canvas, cell(app, 4))
    assert app.banner is None


def test_painting_a_reward_discounts_it_so_that_the_world_keeps_an_answer(launch):
    app = launch("value-iteration")
    press(app, "Reward")
    app.click(app.canvas, cell(app, 9))
    assert (app.frame.settings.grid[2], app.frame.settings.discount) == ("S$..", 0.9)
    app.keys("End")
    assert "Converged" in app.banner


def test_a_move_has_four_phases_and_a_cell_can_be_inspected(launch):
    app = launch("q-learning")
    app.keys(*["Right"] * 5)
    chips = [text.split()[0] for text, _, _ in app.train.step.chips.chips()]
    assert chips == ["observe", "choose", "reward", "update"]
    assert "Move 2" in app.working
    press(app, "Inspect")
    app.click(app.canvas, cell(app, 2))
    assert "U(C3)" in app.working
