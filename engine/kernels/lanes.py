"""Arithmetic on sixteen numbers at once, for the gradient kernel.

A `Lanes` value holds one quantity for sixteen rows. It adds and multiplies like a number, and
LLVM turns each operation into whatever vector instructions the processor has. Numba's own
vectoriser does badly on loops as short as a mini-batch, and may reorder sums; this never does.

After editing this file, update LANES_CHECKSUM in gradient.py, so that its cache is renewed.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir  # type: ignore[import-untyped]
from numba import extending, types
from numba.core import cgutils

WIDTH = 16
Lanes = Any  # exists only inside compiled code

Function = TypeVar("Function", bound=Callable[..., Any])

# The kernel allocates nothing, so it can do without reference counting, which costs more than a
# small layer does.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def inlined(function: Function) -> Function:
    """Mark a helper that only compiled code calls."""
    return extending.register_jitable(forceinline=True, **OPTIONS)(function)


_intrinsic: Any = extending.intrinsic
_DOUBLES = ir.VectorType(ir.DoubleType(), WIDTH)
_INTEGERS = ir.VectorType(ir.IntType(64), WIDTH)
_MANTISSA_BITS = _INTEGERS([52] * WIDTH)


class _LanesType(types.Type):
    """Numba's name for a vector of WIDTH doubles."""


_lanes = _LanesType("Lanes")
extending.register_model(_LanesType)(
    lambda manager, kind: extending.models.PrimitiveModel(manager, kind, _DOUBLES)
)


def _pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(lanes))(lanes))


def _repeat(context: Any, builder: Any, source: Any, _target: Any, number: Any) -> Any:
    """A plain number stands for itself in every lane."""
    number = context.cast(builder, number, source, types.float64)
    vector = builder.insert_element(_DOUBLES(ir.Undefined), number, ir.IntType(32)(0))
    return _pick(builder, vector, [0] * WIDTH)


extending.lower_cast(types.Number, _LanesType)(_repeat)


def _lanewise(operands: int, emit: Callable[..., Any]) -> Any:
    """The signature and code of an operation whose instructions are `emit(builder, *vectors)`."""
    return _lanes(*[_lanes] * operands), lambda _c, builder, _s, args: emit(builder, *args)


def _call(builder: Any, name: str, *args: Any) -> Any:
    kind = ir.FunctionType(_DOUBLES, [_DOUBLES] * len(args))
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f64")
    return builder.call(function, args)


def _define(symbol: Any, instruction: str) -> None:
    def result(a: Any, b: Any) -> Any:
        return _lanes if _lanes in (a, b) else None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs = zip(args, signature.args, strict=True)
        return getattr(builder, instruction)(*(context.cast(builder, *p, _lanes) for p in pairs))

    extending.type_callable(symbol)(lambda _context: result)
    for kinds in ((_lanes, _lanes), (_lanes, types.Number), (types.Number, _lanes)):
        extending.lower_builtin(symbol, *kinds)(emit)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Where `cells[unit, field]` begins, in a contiguous [unit, field, lane] array."""
    kind = signature.args[0]
    cells = context.make_array(kind)(context, builder, args[0])
    fields = builder.extract_value(cells.shape, 1)
    index = builder.add(builder.mul(args[1], fields), args[2])
    return builder.gep(builder.bitcast(cells.data, _DOUBLES.as_pointer()), [index])


def _load(_typing: Any, cells: Any, unit: Any, field: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=8)

    return _lanes(cells, types.int64, types.int64), emit


def _store(_typing: Any, cells: Any, unit: Any, field: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[3], _address(context, builder, signature, args), align=8)

    return types.none(cells, types.int64, types.int64, _lanes), emit


def _total(_typing: Any, value: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        vector = args[0]
        while (count := vector.type.count) > 1:
            low, high = list(range(count // 2)), list(range(count // 2, count))
            vector = builder.fadd(_pick(builder, vector, low), _pick(builder, vector, high))
        return builder.extract_element(vector, ir.IntType(32)(0))

    return types.float64(_lanes), emit


def _choose(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


def _into_exponent(builder: Any, value: Any) -> Any:
    bits = builder.shl(builder.bitcast(value, _INTEGERS), _MANTISSA_BITS)
    return builder.bitcast(bits, _DOUBLES)


def _from_exponent(builder: Any, value: Any) -> Any:
    bits = builder.lshr(builder.bitcast(value, _INTEGERS), _MANTISSA_BITS)
    return builder.sitofp(builder.trunc(bits, ir.VectorType(ir.IntType(32), WIDTH)), _DOUBLES)


load = _intrinsic(_load)
store = _intrinsic(_store)
total = _intrinsic(_total)  # the sum of the lanes, always in the same order
spread = _intrinsic(lambda _, number: _lanewise(1, lambda _, vector: vector))
lane_numbers = _intrinsic(lambda _: _lanewise(0, lambda _: _DOUBLES(list(range(WIDTH)))))
if_less = _intrinsic(lambda _, a, b, then, otherwise: _lanewise(4, _choose))
multiply_add = _intrinsic(lambda _, a, b, c: _lanewise(3, lambda to, *v: _call(to, "fmuladd", *v)))
with_sign = _intrinsic(lambda _, size, sign: _lanewise(2, lambda to, *v: _call(to, "copysign", *v)))
_power_of_two = _intrinsic(lambda _, rounded: _lanewise(1, _into_exponent))  # 2ᵏ from k + ROUNDER
_exponent = _intrinsic(lambda _, x: _lanewise(1, _from_exponent))  # ⌊log₂ x⌋ + 1023

LN2 = math.log(2)
LN2_HIGH = 0.6931471803691238  # few enough bits that a whole multiple of it is exact
LN2_LOW = 1.9082149292705877e-10
ROUNDER = 1.5 * 2.0**52 + 1023  # adding it leaves a whole number, plus 1023, in the lowest bits
LOWEST_EXPONENT = -700.0  # below this eˣ is taken as zero, short of the slow subnormal numbers
EXP_TERMS = tuple(1 / math.factorial(n) for n in range(13, 1, -1))
LOG_TERMS = tuple(2 / n for n in range(21, 1, -2))


@inlined
def exp_parts(x: Lanes) -> tuple[Lanes, Lanes]:
    """For x ≤ 0, the pair (2ᵏ, m) with eˣ = 2ᵏ + m, from which eˣ − 1 loses no digits either."""
    held = if_less(x, LOWEST_EXPONENT, LOWEST_EXPONENT, x)
    rounded = multiply_add(held, 1 / LN2, ROUNDER)
    k = rounded - ROUNDER
    r = multiply_add(k, -LN2_LOW, multiply_add(k, -LN2_HIGH, held))
    # Taylor's series for eʳ − 1, as two halves that the processor works on side by side.
    square = r * r
    odd, even = spread(EXP_TERMS[0]), spread(EXP_TERMS[1])
    for n in range(2, len(EXP_TERMS), 2):
        odd = multiply_add(odd, square, EXP_TERMS[n])
        even = multiply_add(even, square, EXP_TERMS[n + 1])
    power = if_less(x, LOWEST_EXPONENT, 0.0, _power_of_two(rounded))
    return power, power * multiply_add(multiply_add(odd, r, even), square, r)


@inlined
def log1p(x: Lanes) -> Lanes:
    """ln(1 + x) for x ≥ 0: with 1 + x = 2ᵏ(1 + s)/(1 − s), it is k ln 2 + 2 artanh s."""
    k = _exponent((x + 1.0) * math.sqrt(2)) - 1023.0
    power = _power_of_two(k + ROUNDER)
    s = (x - (power - 1.0)) / (x + (power + 1.0))
    square = s * s
    series = spread(LOG_TERMS[0])
    for n in range(1, len(LOG_TERMS)):
        series = multiply_add(series, square, LOG_TERMS[n])
    return multiply_add(k, LN2, s * multiply_add(series, square, 2.0))
