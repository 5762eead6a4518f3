"""The database: opening it, its one transaction, its schema, and writing many rows at once."""
