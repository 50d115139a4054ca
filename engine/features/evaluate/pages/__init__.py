"""The pictures of the Evaluate tab, each with its arithmetic and its marks for the canvas."""
