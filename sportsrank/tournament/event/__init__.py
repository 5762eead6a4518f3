"""A live event: what is recorded of it, where it stands, and what its organiser is told."""
