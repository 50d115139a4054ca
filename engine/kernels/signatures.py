"""Numba's types for the kernels' arguments. Those that begin with IN are only read."""

from numba import types

WHOLE, REAL, FLAG = types.int64, types.float64, types.boolean
BOOLS, INTS, VECTOR = FLAG[::1], WHOLE[::1], REAL[::1]
INT_TABLE, TABLE = WHOLE[:, ::1], REAL[:, ::1]
BYTES, CELLS = types.uint8[::1], REAL[:, :, ::1]

IN_BOOLS, IN_INTS, IN_VECTOR, IN_INT_TABLE, IN_TABLE = (
    kind.copy(readonly=True) for kind in (BOOLS, INTS, VECTOR, INT_TABLE, TABLE)
)
