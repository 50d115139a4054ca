"""Convolution by hand: a kernel slides over a grid of numbers, and the result is pooled."""
