"""Moving through a run: positions, checkpoints, the curve and live edits."""
