"""k-means: give each point to its nearest centroid, move each centroid to its points' mean."""
