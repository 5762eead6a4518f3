"""What several models read from the matches: weights, running estimates and elapsed time."""
