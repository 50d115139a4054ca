"""Finding trouble in the data or in a fit, whatever the algorithm. `notices` asks."""
