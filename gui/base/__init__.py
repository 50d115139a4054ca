"""The look, small widgets and background tasks."""
