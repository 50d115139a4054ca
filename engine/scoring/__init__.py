"""Scores of any supervised model."""
