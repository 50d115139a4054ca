"""The window's side of saving: what is unsaved, what is on screen, recent files and autosave."""
