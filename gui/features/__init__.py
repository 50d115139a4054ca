"""What `app` attaches to the window."""
