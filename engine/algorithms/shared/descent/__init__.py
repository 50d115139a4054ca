"""What every algorithm trained by gradient descent shares.

An algorithm states its `Problem` (a network, its examples and their units) and its first
parameters. `steps` trains it, `units` converts weights to and from the user's units, and `explain`
has the update's arithmetic and the banner for divergence. `features` makes curved inputs and
`classes` turns chances into decisions. `diagram` draws a single unit, and `family` has the steps
from one such unit to a network. `slice` and `facts` keep the canvas quick on wide and long tables.
"""
