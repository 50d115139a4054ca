"""Linear regression: by hand, by grid search, by least squares, or by gradient descent."""
