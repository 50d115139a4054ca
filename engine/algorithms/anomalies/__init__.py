"""Anomalies: score every point for being unusual, and judge them from the highest score down."""
