"""Compiled inner loops.

Importing this package imports Numba, and importing a kernel compiles it or loads it from the
cache. Both are slow, so algorithms import their kernel inside the functions that call it.
Numba's cache misses edits to other files, so compiled code that is shared must be in `helpers`.
"""

import os

from platformdirs import user_cache_path

os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("chalkstep") / "kernels"))
