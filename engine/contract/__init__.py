"""What an algorithm provides, and the helpers with which it does."""
