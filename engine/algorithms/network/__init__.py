"""A neural network, trained by backpropagation."""
