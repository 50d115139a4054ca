"""Runs side by side.

A `comparison` holds up to four of them (`run`) on one clock (`lockstep`). It opens on one of the
`starts`, is turned into what the window shows by `sheet`, and is saved through `keeping`.
"""
