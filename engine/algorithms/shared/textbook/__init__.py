"""Pieces that scripts print beside a textbook. Like it, they import nothing of Chalkstep."""
