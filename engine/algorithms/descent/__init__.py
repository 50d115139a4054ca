"""What every algorithm trained by gradient descent shares.

An algorithm states its `Problem` (a network, its examples and their units) and its first
parameters. `steps` trains it, `units` converts weights to and from the user's units, and `explain`
has the update's arithmetic and the banner for divergence.
"""
