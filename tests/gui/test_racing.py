"""What is spared at speed never changes what is shown: retraced marks, and pictures in turns."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from chalkstep.engine.algorithms import algorithm_named
from chalkstep.engine.algorithms.translator.blocks import sentence_flow
from chalkstep.engine.algorithms.translator.training import translated
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.generated import generate
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.marks import Boxes, Button, Curve, Image, Labels, Lines, Points, Tiles
from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.pace import PACES
from chalkstep.gui.base import theme
from chalkstep.gui.plot.mapping import Mapping
from chalkstep.gui.plot.painter import MarkPainter
from chalkstep.gui.runtime import turns

MAPPING = Mapping(Rect(0, 1, 0, 1), QRectF(0, 0, 120, 120))
VIEWS = {"canvas": View(300, 300), "diagram": View(400, 300)}


def marks_of(seed):
    rng = np.random.default_rng(seed)
    codes = rng.integers(0, 256, (2, 5, 5), dtype=np.uint8)
    return [
        Image(codes[0], Rect(0, 1, 0, 1), "signed"),
        Points(rng.random((3000, 2)), rng.integers(0, 2, 3000)),
        Points(rng.random((9, 2)), rng.integers(0, 3, 9), ringed=rng.random(9) < 0.5),
        Lines(rng.random((9, 2, 2)), width=3, strength=rng.uniform(-1, 1, 9)),
        Lines(rng.random((2, 2, 2)), arrow=True, opacity=0.5),
        Curve(rng.random((4, 2)), dashed=True, fill=0.2),
        Tiles(rng.random((2, 2)), codes, 12),
        Boxes(rng.random((2, 2, 2)), radius=0),
        Labels(np.full((1, 2), 0.5), [f"seed {seed}"], backed=True),
        Button((0.5, 0.2), str(seed), ""),
    ]


def painted(mark_painter, marks, mapping=MAPPING, scale=1):
    image = QImage(120, 120, QImage.Format.Format_RGB32)
    image.fill(theme.colour("paper"))
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        mark_painter.paint(painter, marks, mapping)
    return image


def test_retraced_marks_look_as_fresh_ones_do(application):
    used = MarkPainter()

    def check(make, *how):
        for _ in range(3):  # painted, recorded, and retraced
            assert painted(used, make(), *how) == painted(MarkPainter(), make(), *how)

    check(lambda: marks_of(0))
    for index, other in enumerate(marks_of(1)):
        check(lambda: [*marks_of(0)[:index], other, *marks_of(0)[index + 1 :]])  # noqa: B023
    check(lambda: marks_of(0)[1:])
    check(lambda: marks_of(0)[1:], MAPPING, 2)
    check(lambda: marks_of(0)[1:], replace(MAPPING, window=Rect(0, 2, 0, 2)))
    check(lambda: marks_of(0))
    with theme.borrowed(theme.DARK):
        check(lambda: marks_of(0))


def test_a_mark_that_stays_the_same_is_not_placed_again(application, monkeypatch):
    used = MarkPainter()
    first, _ = (painted(used, marks_of(0)) for _ in range(2))
    monkeypatch.delattr(Mapping, "pixels")
    assert painted(used, marks_of(0)) == first


@pytest.fixture
def race(monkeypatch):
    """Trains a little and makes a frame, so many seconds after the last."""
    session, maker, clock = Session("network", generate("moons")), turns.Turns(), [0.0]
    monkeypatch.setattr(turns, "perf_counter", lambda: clock[0])

    def frame(seconds=0.016, views=VIEWS, racing=True, pressed=True):
        clock[0] += seconds
        session.timeline.forward(3)
        return maker.frame(session, views, racing=racing, pressed=pressed)

    frame.session = session
    return frame


def test_the_canvas_never_waits_and_the_rest_take_turns(race):
    frames = [race() for _ in range(60)]
    assert len({frame.scenes["canvas"] for frame in frames}) == 60
    assert len({frame.scenes["diagram"] for frame in frames}) == 20
    assert 8 <= len({id(frame.explanation) for frame in frames}) <= 10
    assert race.session.moment().views == VIEWS  # or a drag in the side picture would be ignored


@pytest.mark.parametrize(
    "how", [{"racing": False}, {"seconds": 0.2}, {"views": VIEWS | {"diagram": View(200, 200)}}]
)
def test_nothing_waits_at_rest_or_in_a_slow_frame_or_in_a_new_view(race, how):
    before, after = race(), race(**how)
    assert after.scenes["diagram"] is not before.scenes["diagram"]
    assert after.explanation is not before.explanation


def test_the_side_picture_waits_only_when_time_is_short(race):
    assert len({race(pressed=False).scenes["diagram"] for _ in range(5)}) == 5


@pytest.mark.parametrize("name", ["autoencoder", "translator"])
def test_a_costly_figure_waits_with_the_side_picture(name, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr(turns, "perf_counter", lambda: 0.0)
    session, maker = Session(name, load_data(algorithm_named(name).example)), turns.Turns()
    views = {"canvas": View()}
    first = maker.frame(session, views, racing=False, pressed=False).scenes["canvas"]
    session.timeline.forward(5)
    brief = maker.frame(session, views, racing=True, pressed=True).scenes["canvas"]
    whole = session.frame(views).scenes["canvas"]
    assert list(brief.facts) == [first.facts[0], *whole.facts[1:]]


def test_the_translation_on_show_owes_nothing_to_the_one_before():
    pytest.importorskip("torch")
    session, seen = Session("translator", load_data("phrase-book")), []
    for _ in range(12):
        session.timeline.forward(2)
        stop = session.timeline.stop
        _, sentence, words = sentence_flow(stop.job, stop.state)
        assert [words] == translated(stop.job, stop.state.weights, np.array([sentence]))
        seen.append(tuple(words))
    assert 1 < len(set(seen)) < len(seen)


def test_stamped_boxes_look_as_drawn_ones_do(application):
    corners = np.array(
        [[(x, y), (x + 15, y + 9)] for x in range(3, 99, 19) for y in range(3, 99, 12)]
    )
    mapping, look = replace(MAPPING, window=Rect(0, 120, 120, 0)), ("accent", 1.5, 0.2)
    together, apart = [Boxes(corners, *look)], [Boxes(one[None], *look) for one in corners]
    images = [painted(MarkPainter(), marks, mapping) for marks in (together, apart)]
    stamped, drawn = (np.frombuffer(image.constBits(), np.uint8).astype(int) for image in images)
    assert np.abs(stamped - drawn).max() <= 2 < np.ptp(drawn)


def test_everything_is_of_one_moment_once_play_stops(app):
    window = app.window
    window.bar.speed.setValue(len(PACES) - 1)
    app.keys(Qt.Key.Key_Space, settle=False)
    app.until(lambda: app.frame.track.at > 30)
    app.keys(Qt.Key.Key_Space)
    shown = app.working, window.train.model.view.scene
    window.train.redraw()
    app.settle()
    again = window.train.model.view.scene
    assert app.working == shown[0]
    assert again is not shown[1]
    strengths = [
        [m.strength.tolist() for m in scene.marks if getattr(m, "strength", None) is not None]
        for scene in (shown[1], again)
    ]
    assert strengths[0] == strengths[1] != []
