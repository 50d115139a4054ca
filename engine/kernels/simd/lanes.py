"""Arithmetic on many numbers at once.

A `Lanes` value holds one quantity for sixteen rows, or in single precision for thirty-two. It adds
and multiplies like a number, and LLVM turns each operation into whatever vector instructions the
processor has. Numba's own vectoriser does badly on short loops, and may reorder sums; this never
does. A plain number stands for itself in every lane.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import extending, types
from numba.core import cgutils

WIDTH = 16
MANTISSA_BITS = 52
Lanes = Any  # exists only inside compiled code

intrinsic: Any = extending.intrinsic
INDEX = ir.IntType(32)


class _LanesType(types.Type):
    """Numba's name for a vector of numbers."""

    def __init__(self, number: Any, element: Any, width: int) -> None:
        self.number, self.vector = number, ir.VectorType(element, width)
        super().__init__(f"Lanes({width} x {number})")

    def unify(self, _context: Any, other: Any) -> Any:
        """A variable may begin as a plain number."""
        return self if isinstance(other, types.Number) else None


DOUBLES = _LanesType(types.float64, ir.DoubleType(), WIDTH)
SINGLES = _LanesType(types.float32, ir.FloatType(), 2 * WIDTH)
extending.register_model(_LanesType)(
    lambda manager, kind: extending.models.PrimitiveModel(manager, kind, kind.vector)
)


def pick(builder: Any, lanes: Sequence[int], vector: Any, more: Any = None) -> Any:
    """Code that takes some lanes of a vector, or of two vectors laid end to end."""
    indices = ir.VectorType(INDEX, len(lanes))(list(lanes))
    return builder.shuffle_vector(vector, vector if more is None else more, indices)


def call_llvm(builder: Any, name: str, result: Any, *args: Any) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), args)


def _repeat(context: Any, builder: Any, source: Any, target: Any, number: Any) -> Any:
    number = context.cast(builder, number, source, target.number)
    vector = builder.insert_element(target.vector(ir.Undefined), number, INDEX(0))
    return pick(builder, [0] * target.vector.count, vector)


extending.lower_cast(types.Number, _LanesType)(_repeat)


def _kind_among(*operands: Any) -> Any:
    return next((kind for kind in operands if isinstance(kind, _LanesType)), None)


def _lanewise(emit: Callable[..., Any], *operands: Any) -> Any:
    """The signature and code of an operation whose instructions are `emit(builder, *operands)`."""
    kind = _kind_among(*operands) or types.float64
    return kind(*[kind] * len(operands)), lambda _c, builder, _s, args: emit(builder, *args)


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *args: Any) -> Any:
        kind = args[0].type
        many = isinstance(kind, ir.VectorType)
        suffix = f"v{kind.count}{kind.element.intrinsic_name}" if many else kind.intrinsic_name
        return call_llvm(builder, f"{name}.{suffix}", kind, *args)

    return emit


def _define(symbol: Any, instruction: str) -> None:
    def result(a: Any, b: Any) -> Any:
        return _kind_among(a, b)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs, kind = zip(args, signature.args, strict=True), signature.return_type
        return getattr(builder, instruction)(*(context.cast(builder, *p, kind) for p in pairs))

    extending.type_callable(symbol)(lambda _context: result)
    for kinds in ((_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType)):
        extending.lower_builtin(symbol, *kinds)(emit)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


def _folded(combine: Callable[..., Any]) -> Any:
    """The signature and code that combine all the lanes into one number, half with half."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        vector = args[0]
        while (count := vector.type.count) > 1:
            halves = range(count // 2), range(count // 2, count)
            vector = combine(builder, *(pick(builder, half, vector) for half in halves))
        return builder.extract_element(vector, INDEX(0))

    return types.float64(DOUBLES), emit


def _choose(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


def _not_above(_typing: Any, lanes: Any, limit: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        flags = builder.fcmp_unordered("<=", *args)
        return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), ir.IntType(64))

    return types.int64(SINGLES, SINGLES), emit


def _lane_numbers(_typing: Any) -> Any:
    return DOUBLES(), lambda *_: DOUBLES.vector(list(range(WIDTH)))


def _integers(bits: int, like: Any) -> Any:
    many = isinstance(like.type, ir.VectorType)
    return ir.VectorType(ir.IntType(bits), like.type.count) if many else ir.IntType(bits)


def _shifted(shift: Any, builder: Any, value: Any) -> Any:
    integers = _integers(64, value)
    return shift(builder.bitcast(value, integers), integers(MANTISSA_BITS))


def _into_exponent(builder: Any, value: Any) -> Any:
    return builder.bitcast(_shifted(builder.shl, builder, value), value.type)


def _from_exponent(builder: Any, value: Any) -> Any:
    bits = _shifted(builder.lshr, builder, value)
    return builder.sitofp(builder.trunc(bits, _integers(32, bits)), value.type)


total = intrinsic(lambda _, lanes: _folded(ir.IRBuilder.fadd))  # always added in the same order
first_lane = intrinsic(lambda _, lanes: _folded(lambda _builder, low, _high: low))
lane_numbers = intrinsic(_lane_numbers)
not_above = intrinsic(_not_above)  # in single precision; a bit for each lane
if_less = intrinsic(lambda _, a, b, then, otherwise: _lanewise(_choose, a, b, then, otherwise))
multiply_add = intrinsic(lambda _, a, b, c: _lanewise(_llvm("fmuladd"), a, b, c))
with_sign = intrinsic(lambda _, size, sign: _lanewise(_llvm("copysign"), size, sign))
into_exponent = intrinsic(lambda _, x: _lanewise(_into_exponent, x))  # moves the lowest bits there
exponent = intrinsic(lambda _, x: _lanewise(_from_exponent, x))  # ⌊log₂ x⌋ + 1023
