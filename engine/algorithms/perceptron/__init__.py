"""The perceptron: guess one sample at a time, and move the line at each mistake."""
