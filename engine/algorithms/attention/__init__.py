"""Attention by hand: scores, scale, mask, softmax and weighted values, for one token a step."""
