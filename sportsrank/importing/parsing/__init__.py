"""From columns of text to matches."""
