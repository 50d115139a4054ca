"""The window. Nothing here computes machine learning."""
