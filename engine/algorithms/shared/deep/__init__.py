"""What the algorithms that run on torch share. Importing this package does not import torch."""
