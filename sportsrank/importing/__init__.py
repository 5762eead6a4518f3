"""From a file or DataFrame to matches, and what loading them would change."""
