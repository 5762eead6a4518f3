"""The season's site."""
