"""Markers and rings in a pile keep clear of their neighbours'."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.marks import Points, Scene
from chalkstep.gui.plot.mapping import Mapping
from chalkstep.gui.plot.markers import PointPainter


@pytest.mark.parametrize("room", [6, 10, 16])
def test_a_ringed_point_stays_within_its_room(qapp, room):
    mark = Points(np.zeros((1, 2)), 0, ringed=np.array([True]), room=room)
    bounds, image = Rect(-1, 1, -1, 1), QImage(40, 40, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        mapping = Mapping.of(Scene([mark], bounds), bounds, QRectF(image.rect()))
        PointPainter().paint(painter, mark, mapping)
    inked = [x for x in range(40) if image.pixelColor(x, 20).alpha()]
    assert room - 2 <= len(range(inked[0], inked[-1] + 1)) <= room
