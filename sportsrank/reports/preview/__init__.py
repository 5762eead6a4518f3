"""The preview of a season that has no result yet."""
