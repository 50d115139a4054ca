"""What to draw, described without Qt."""
