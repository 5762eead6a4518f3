"""Alembic revisions that make and upgrade the schema."""
