"""Logistic regression: a weighted sum, squeezed into a chance."""
