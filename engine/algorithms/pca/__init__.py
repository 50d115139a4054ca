"""PCA: find the directions of most variance, and describe each point by them."""
