"""Compiled inner loops.

Importing this package imports Numba, and importing a kernel compiles it or loads it from the
cache. Both are slow, so algorithms import their kernel inside the functions that call it.
Compiled code that is shared must be in this package: editing it has every kernel compiled again.
"""
