"""Value iteration: knowing the world's rules, improve every cell's value by looking ahead."""
