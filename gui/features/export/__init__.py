"""Painting exports, and the dialog that asks for them."""
