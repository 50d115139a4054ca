"""What kernels share. Editing any file here has every kernel compiled again."""
