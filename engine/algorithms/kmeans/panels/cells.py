"""The exact region of the canvas that is nearest to each centroid: its Voronoi cell."""

import numpy as np

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.data.plane import Plane
from chalkstep.engine.scene.geometry import Rect

Corner = tuple[float, float]


def voronoi_cells(centroids: Floats, plane: Plane, window: Rect) -> list[Floats]:
    """Each centroid's polygon within the window. It has no corners if it is out of view."""
    # Measuring from the middle of the window keeps the digits of values near 1e12.
    middle = np.array(window.centre)
    relative = centroids - plane.lift(middle[None])
    x, y = window.width / 2, window.height / 2
    cells = []
    for index, own in enumerate(relative):
        towards = relative - own
        normals, limits = towards @ plane.basis.T, (towards * (relative + own) / 2).sum(axis=1)
        corners = [(-x, -y), (x, -y), (x, y), (-x, y)]
        for (across, up), limit in zip(normals.tolist(), limits.tolist(), strict=True):
            corners = _clip(corners, across, up, limit)
        if not towards[:index].any(axis=1).all():  # an earlier centroid in the same place wins
            corners = []
        cells.append(np.array(corners).reshape(-1, 2) + middle)
    return cells


def _clip(corners: list[Corner], across: float, up: float, limit: float) -> list[Corner]:
    """The part of a convex polygon where across × x + up × y ≤ limit."""
    kept = []
    for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
        over0, over1 = across * x0 + up * y0 - limit, across * x1 + up * y1 - limit
        if over0 <= 0:
            kept.append((x0, y0))
        if (over0 <= 0) != (over1 <= 0):
            share = over0 / (over0 - over1)
            kept.append((x0 + share * (x1 - x0), y0 + share * (y1 - y0)))
    return kept
