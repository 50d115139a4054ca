"""Saved experiments, as docs/file-format.md describes them.

A session is captured (`snapshot`) and written (`writing`) as a recipe (`recipe`, `tables`) with a
cache of model states (`cache`, `values`) in a zip (`archive`). `opening` makes it a session again,
and takes up the cache only if it passes `vetting`.
"""

SUFFIX = ".chalk"
