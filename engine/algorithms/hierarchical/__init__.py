"""Hierarchical clustering: merge the two closest clusters until only one is left."""
