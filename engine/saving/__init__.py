"""Saved experiments, as docs/file-format.md describes them.

Each model of an experiment is captured (`snapshot`) and written (`writing`) as a recipe (`recipe`,
`tables`) with a cache of model states (`cache`, `values`) in a zip (`archive`). `opening` makes it
an experiment again, and takes up a cache only if it passes `vetting`.
"""

SUFFIX = ".chalk"
