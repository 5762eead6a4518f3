"""Finding the best few entrants in the fewest matches, live or in simulation."""
