"""The parts of the Tune tab."""
