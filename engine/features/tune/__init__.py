"""The Tune tab without its widgets: what to try, what came of it, and the pictures."""
