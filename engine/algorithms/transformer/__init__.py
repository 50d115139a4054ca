"""A tiny GPT, which learns to predict the next token of a text."""
