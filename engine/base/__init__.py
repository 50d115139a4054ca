"""What every other part of the engine is built from."""
