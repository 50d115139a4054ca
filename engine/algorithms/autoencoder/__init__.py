"""An autoencoder: squeeze each row into a short code, and learn to rebuild the row from it."""
