"""What can be made from an experiment, as docs/exports.md describes it.

Everything here changes only the session that it is given, which is a copy. Pictures are described
here and painted in `gui.features.export`.
"""
