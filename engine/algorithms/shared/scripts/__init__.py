"""What the exported scripts share: the data, the training loop and the scores."""
