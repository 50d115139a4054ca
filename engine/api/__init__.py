"""Running a model without the window: what `import chalkstep` and the command line share.

`setting_up` makes a model from a user's choices, and `training` moves it and reports on it. `run`
is their face in Python, as `cli` is in a terminal.
"""
