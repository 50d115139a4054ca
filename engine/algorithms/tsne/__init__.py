"""t-SNE: move points about a flat map until their neighbours there are those in the data."""
