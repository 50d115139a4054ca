"""k nearest neighbours: answer a query with the vote of the points closest to it."""
