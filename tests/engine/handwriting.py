"""Digits as a shaky hand draws them with a mouse, in a square from 0 to 1, downwards."""

import numpy as np


def arc(x, y, across, down, start, end):
    """Part of an ellipse. Angles are degrees, anticlockwise from the right."""
    angles = np.radians(np.linspace(start, end, 16))
    return list(zip(x + across * np.cos(angles), y - down * np.sin(angles), strict=True))


STYLES = [
    ("0", [arc(0.5, 0.5, 0.3, 0.5, 90, 455)]),
    ("0", [arc(0.5, 0.5, 0.42, 0.5, 70, 420)]),
    ("1", [[(0.5, 0), (0.5, 1)]]),
    ("1", [[(0.62, 0), (0.42, 1)]]),
    ("2", [[*arc(0.5, 0.27, 0.28, 0.27, 165, -35), (0.18, 1), (0.85, 1)]]),
    ("2", [[*arc(0.45, 0.25, 0.3, 0.25, 150, -20), (0.5, 0.7), (0.15, 0.95), (0.95, 0.92)]]),
    ("3", [arc(0.48, 0.24, 0.28, 0.24, 155, -95) + arc(0.48, 0.74, 0.32, 0.26, 95, -155)]),
    ("4", [[(0.25, 0), (0.15, 0.55), (0.85, 0.55)], [(0.7, 0), (0.68, 1)]]),
    ("4", [[(0.6, 0), (0.1, 0.62), (0.9, 0.62)], [(0.66, 0.1), (0.66, 1)]]),
    ("5", [[(0.8, 0), (0.28, 0), (0.24, 0.45), *arc(0.46, 0.7, 0.33, 0.3, 125, -145)]]),
    ("5", [[(0.3, 0), (0.25, 0.42), *arc(0.45, 0.7, 0.3, 0.3, 110, -150)], [(0.3, 0), (0.85, 0)]]),
    ("6", [arc(0.68, 0.68, 0.47, 0.68, 92, 180) + arc(0.5, 0.73, 0.28, 0.27, 180, 530)]),
    ("7", [[(0.15, 0), (0.85, 0), (0.4, 1)]]),
    ("7", [[(0.15, 0.15), (0.17, 0.03), (0.8, 0), (0.55, 1)]]),
    ("8", [arc(0.5, 0.23, 0.24, 0.23, -90, 270), arc(0.5, 0.73, 0.28, 0.27, 90, 450)]),
    ("9", [[*arc(0.48, 0.25, 0.27, 0.25, 10, 370), (0.7, 1)]]),
    ("9", [arc(0.5, 0.26, 0.27, 0.26, 0, 360) + arc(0.4, 0.3, 0.38, 0.7, 0, -100)]),
]


def scrawled(strokes, size, rng):
    """The strokes at some size, anywhere in the square, slanted, stretched and wobbling."""
    bend = np.array([[rng.uniform(0.85, 1.15), 0], [rng.uniform(-0.2, 0.1), 1]])
    paths = []
    for stroke in map(np.array, strokes):
        along = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())
        steps = np.linspace(0, along[-1], int(25 * along[-1]))
        path = np.column_stack([np.interp(steps, along, side) for side in stroke.T])
        paths.append((path + rng.normal(0, 0.006, path.shape).cumsum(axis=0)) @ bend)
    every = np.concatenate(paths)
    corner, scale = rng.uniform(0.01, 0.99 - size, 2), size / np.ptp(every, axis=0).max()
    return [corner + scale * (path - every.min(axis=0)) for path in paths]
