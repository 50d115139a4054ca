"""The window's side of saving: what is unsaved, recent files and autosave."""
