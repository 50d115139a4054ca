"""Moving lanes to and from contiguous arrays. Nothing here checks its indices.

In an array of three dimensions, [i, j] is a cell that holds exactly one set of lanes. In a table,
it is the first of WIDTH numbers, which may run on into the next rows.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils

from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.kernels.signatures import IN_INT_TABLE, WHOLE
from chalkstep.engine.kernels.simd.compiling import inlined
from chalkstep.engine.kernels.simd.lanes import (
    DOUBLES,
    INDEX,
    SINGLES,
    WIDTH,
    call_llvm,
    intrinsic,
    pick,
)

LINE_BYTES = 64


def aligned(shape: tuple[int, ...], dtype: Any = np.float64) -> Any:
    """Zeros that begin on a line of the processor's cache, where lanes load and store fastest."""
    size = math.prod(shape)
    memory = np.zeros(size + LINE_BYTES, dtype)
    skip = -memory.ctypes.data % LINE_BYTES // memory.itemsize
    return memory[skip : skip + size].reshape(shape)


def _lanes_in(array: Any) -> Any:
    return DOUBLES if array.dtype == types.float64 else SINGLES


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Where `array[i, j]` begins."""
    kind = signature.args[0]
    array, vector = context.make_array(kind)(context, builder, args[0]), _lanes_in(kind).vector
    index = builder.add(builder.mul(args[1], builder.extract_value(array.shape, 1)), args[2])
    step = vector if kind.ndim == 3 else vector.element
    start = builder.gep(builder.bitcast(array.data, step.as_pointer()), [index])
    return builder.bitcast(start, vector.as_pointer())


def _load(_typing: Any, array: Any, i: Any, j: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return _lanes_in(array)(array, WHOLE, WHOLE), emit


def _store(_typing: Any, array: Any, i: Any, j: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[3], _address(context, builder, signature, args), align=4)

    return types.none(array, WHOLE, WHOLE, _lanes_in(array)), emit


def _two_columns(_typing: Any, table: Any, row: Any, column: Any) -> Any:
    """Lanes that run down a column from this place, and others down the next column."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        parts, pair = [], ir.VectorType(ir.DoubleType(), 2).as_pointer()
        for lane in range(WIDTH):
            place = args[0], builder.add(args[1], args[1].type(lane)), args[2]
            start = _address(context, builder, signature, place)
            parts.append(builder.load(builder.bitcast(start, pair), align=8))
        while len(parts) > 1:  # join them two by two
            both = range(2 * parts[0].type.count)
            parts = [pick(builder, both, *parts[i : i + 2]) for i in range(0, len(parts), 2)]
        columns = [pick(builder, range(first, 2 * WIDTH, 2), parts[0]) for first in (0, 1)]
        return context.make_tuple(builder, signature.return_type, columns)

    return types.UniTuple(DOUBLES, 2)(table, WHOLE, WHOLE), emit


def _prefetch(_typing: Any, table: Any, row: Any, column: Any) -> Any:
    """Hint that a place will soon be read. It does no harm if that lies outside the table."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        start = builder.bitcast(_address(context, builder, signature, args), cgutils.voidptr_t)
        to_read, to_keep, as_data = INDEX(0), INDEX(3), INDEX(1)
        call_llvm(builder, "prefetch.p0", ir.VoidType(), start, to_read, to_keep, as_data)

    return types.none(table, WHOLE, WHOLE), emit


def _known_table(_typing: Any, row: Any) -> Any:
    """A tuple of whole numbers as a table of one row, which lasts until the caller returns.

    The compiler can see its values, and so simplifies the inlined code that reads them.
    """

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        table, whole = context.make_array(IN_INT_TABLE)(context, builder), ir.IntType(64)
        data = builder.bitcast(cgutils.alloca_once_value(builder, args[0]), whole.as_pointer())
        shape, strides = [whole(1), whole(len(row))], [whole(8 * len(row)), whole(8)]
        context.populate_array(
            table, data=data, shape=shape, strides=strides, itemsize=whole(8), meminfo=None
        )
        return table._getvalue()

    return IN_INT_TABLE(types.UniTuple(WHOLE, len(row))), emit


load, store, two_columns = intrinsic(_load), intrinsic(_store), intrinsic(_two_columns)
prefetch, known_table = intrinsic(_prefetch), intrinsic(_known_table)


@inlined
def read(vector: Floats, at: int) -> float:
    """Unsigned, so that Numba does not test for a negative index."""
    return vector[np.uint64(at)]


@inlined
def add_to(vector: Floats, at: int, amount: float) -> None:
    vector[np.uint64(at)] += amount


@inlined
def gather(table: Floats, rows: Ints, cells: Floats, first: int, field: int) -> None:
    """Put some rows of a table, one to a lane, in a field of the cells from `first` on."""
    for column in range(table.shape[1]):
        if len(rows) == 1:  # filling the whole cell lets the processor read it back at once
            store(cells, first + column, field, table[np.uint64(rows[0]), column])
            continue
        for lane in range(len(rows)):
            cells[np.uint64(first + column), field, lane] = table[np.uint64(rows[lane]), column]


@inlined
def fetch(x: Floats, y: Floats, row: int) -> None:
    prefetch(x, row, 0)
    prefetch(x, row, x.shape[1] - 1)
    prefetch(y, row, 0)
