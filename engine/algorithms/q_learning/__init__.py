"""Q-learning: find the best actions by trial and error, without knowing the world's rules."""
