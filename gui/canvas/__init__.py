"""The canvas and the tools that edit its points."""
