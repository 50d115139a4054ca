"""Models trained by gradient descent: a typed layer over the gradient kernel.

`dense` describes a network and its parameters, `passes` runs rows through it, and `descent`
trains it. Importing them does not import Numba; the first pass does.
"""
