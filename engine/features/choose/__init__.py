"""Choosing among the models on one data set: the leaderboard, and cross-validating them all."""
