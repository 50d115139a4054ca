"""Asking a model about rows that it was not trained on."""
