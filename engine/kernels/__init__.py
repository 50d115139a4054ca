"""Compiled inner loops.

Importing this package imports Numba, and importing a kernel compiles it or loads it from the
cache. Both are slow, so algorithms import their kernel inside the functions that call it.
A kernel and its helpers share a file, because Numba's cache misses edits to other files.
"""

import os

from platformdirs import user_cache_path

os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("chalkstep") / "kernels"))
