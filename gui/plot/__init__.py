"""Widgets that paint any scene."""
