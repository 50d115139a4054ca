"""The decision tree: split the points by the question that gains most, and then each part again."""
