"""The ways in which a function is compiled."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import extending, njit

from chalkstep.engine.kernels.simd.caching import cache_for

Function = TypeVar("Function", bound=Callable[..., Any])

# Code that allocates nothing can do without reference counting, which costs more than a small
# layer of a network does.
LEAN: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

# Numba's cache misses edits to other files than a kernel's own.
_SHARED = sorted(Path(__file__).parents[1].rglob("*.py"))
_CHECKSUM = zlib.crc32(b"".join(map(Path.read_bytes, _SHARED)))


def compiled(*argument_types: Any, **options: Any) -> Callable[[Function], Function]:
    """Compile a kernel that releases the interpreter lock, or load it from the cache.

    Without types, that waits for the first call.
    """

    def compile_kernel(function: Function) -> Function:
        function.__qualname__ += f"_{_CHECKSUM:x}"  # the name of its file in the cache
        kernel: Any = njit(nogil=True, **options)(function)
        kernel._cache = cache_for(function)  # where `cache=True` puts Numba's own
        if argument_types:
            kernel.compile(argument_types)
            kernel.disable_compile()
        return cast("Function", kernel)

    return compile_kernel


def inlined(function: Function) -> Function:
    """Mark a helper that only compiled code calls, and that allocates nothing."""
    return extending.register_jitable(forceinline=True, **LEAN)(function)


def reordered(function: Function) -> Function:
    """The same, for a helper whose sums may be taken in any order, and so several at a time."""
    return extending.register_jitable(forceinline=True, fastmath={"reassoc"}, **LEAN)(function)
