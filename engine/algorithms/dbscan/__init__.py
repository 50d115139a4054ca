"""DBSCAN: clusters spread through dense places, and what they do not reach is noise."""
