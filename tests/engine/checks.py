"""Checks on what the engine shows: arithmetic, text and scenes."""

import math
import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass

import numpy as np

from chalkstep.engine.base.arithmetic import FUNCTIONS, Call, Negation, Number, Operation, Power
from chalkstep.engine.scene.marks import Boxes, Curve, Image, Labels, Lines, Points, Tiles

NOISE = 1e-9  # the relative error allowed in each number of an expression
SINGLE_NOISE = 1e-5  # the same where torch worked the value out, in single precision
NOT_A_NUMBER = re.compile(r"\b(nan|inf|undefined|np\.\w+)\b|∞")
SHAPES = {Points: (2,), Curve: (2,), Labels: (2,), Tiles: (2,), Lines: (2, 2), Boxes: (2, 2)}


def leaves(value):
    """The arrays and plain values within dataclasses and containers."""
    if is_dataclass(value):
        value = [getattr(value, field.name) for field in fields(value)]
    elif isinstance(value, Mapping):
        value = list(value.items())
    if isinstance(value, list | tuple):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def fingerprint(value):
    """Equal only for values that are the same bit for bit."""
    return [
        (leaf.shape, hash(leaf.tobytes())) if isinstance(leaf, np.ndarray) else repr(leaf)
        for leaf in leaves(value)
    ]


def slack(expression):
    """How far the value could move if each number in it were out by NOISE."""
    match expression:
        case Number(number):
            return NOISE * abs(number)
        case Negation(inner):
            return slack(inner)
        case Operation("+" | "−", left, right):
            return slack(left) + slack(right)
        case Operation("×", left, right):
            return slack(left) * abs(right.value()) + (abs(left.value()) + slack(left)) * slack(
                right
            )
        case Operation("/", left, right):
            return (slack(left) + abs(expression.value()) * slack(right)) / abs(right.value())
        case Power(base, exponent):
            return abs((abs(base.value()) + slack(base)) ** exponent - abs(expression.value()))
        case Call(name, arguments):
            nudged = FUNCTIONS[name](*(a.value() + slack(a) for a in arguments))
            return abs(nudged - expression.value()) + NOISE * abs(expression.value())


def check_worked(line, where=""):
    assert math.isfinite(line.value), f"{line} {where}"
    got = line.expression.value()
    coarser = SINGLE_NOISE / NOISE if isinstance(line.value, np.float32) else 1
    allowed = coarser * slack(line.expression) + 1e-300
    assert abs(got - float(line.value)) <= allowed, f"{line}: {got!r} is not {line.value!r} {where}"


def check_text(text):
    assert text and not NOT_A_NUMBER.search(text), text


def check_scene(scene):
    assert scene.bounds.width and scene.bounds.height
    assert scene.aspect is None or scene.aspect > 0
    for part in (*scene.marks, scene.bounds, scene.aspect, scene.caption, scene.facts):
        for leaf in leaves(part):
            if isinstance(leaf, np.ndarray | float):
                assert np.isfinite(leaf).all(), part
            elif isinstance(leaf, str) and leaf:
                check_text(leaf)
    ids = [mark.id for mark in scene.marks if mark.id]
    assert len(ids) == len(set(ids)), ids
    for mark in scene.marks:
        assert mark.pick or not mark.drag
        if isinstance(mark, Image | Tiles):
            deep = isinstance(mark, Tiles) or mark.codes.shape[2:] == (3,)
            assert mark.codes.dtype == np.uint8 and mark.codes.ndim == 2 + deep
        if type(mark) in SHAPES:
            assert mark.xy.shape[1:] == SHAPES[type(mark)], mark
            own = (value for name, value in vars(mark).items() if name != "colours")
            each = [value for value in own if isinstance(value, np.ndarray)]
            each += [mark.texts] if isinstance(mark, Labels) else []
            assert all(len(values) == len(mark.xy) for values in each), mark
