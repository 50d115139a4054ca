"""A data set as a grid of cells, for the import preview and the Data tab."""
