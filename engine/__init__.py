"""Everything Chalkstep computes. Nothing here imports Qt."""
