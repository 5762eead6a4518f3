"""What a file changes in a stored league, and storing that."""
