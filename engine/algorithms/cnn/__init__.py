"""A convolutional network that learns to read small grey images."""
