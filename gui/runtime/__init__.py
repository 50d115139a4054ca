"""The open experiment, and the worker thread that runs it."""
