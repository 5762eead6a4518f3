"""Filling the templates, and writing the files."""
