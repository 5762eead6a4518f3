"""From any source to columns of text, each with its role."""
