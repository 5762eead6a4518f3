"""Tournaments played against a known truth, to compare policies."""
