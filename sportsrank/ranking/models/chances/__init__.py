"""From two sides' strengths to the chance of each result."""
