"""All that a user has made: data sets, and every model tried on each.

An `Experiment` is a value that says what there is and what is shown. Each `Model` in it holds the
latest snapshot of one algorithm's work. The `Stage` runs the model that is shown, and the
`History` takes changes back.
"""
