"""Compiling a kernel that draws on the trees' kernels in other files."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from chalkstep.engine.kernels.simd import compiling
from chalkstep.engine.kernels.simd.compiling import Function

# Its machine code holds theirs, and Numba's cache would miss an edit to those files.
_SOURCES = sorted(Path(__file__).parent.glob("*_kernel.py"))
_CHECKSUM = zlib.crc32(b"".join(map(Path.read_bytes, _SOURCES)))


def compiled(*argument_types: Any, **options: Any) -> Callable[[Function], Function]:
    def compile_kernel(function: Function) -> Function:
        function.__qualname__ += f"_{_CHECKSUM:x}"
        return compiling.compiled(*argument_types, **options)(function)

    return compile_kernel
