"""What the window's tabs and the commands work out, for any algorithm."""
