"""The pictures and arithmetic that show each step of preparation."""
