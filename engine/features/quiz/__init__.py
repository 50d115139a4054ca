"""Predict, then reveal: questions about the next phase, on any algorithm and any data."""
