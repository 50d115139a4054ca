"""The grid world that value iteration and Q-learning share."""
