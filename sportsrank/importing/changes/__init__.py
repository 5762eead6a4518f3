"""What a file would change in a stored league, and storing that."""
