"""Sport presets and the column names of known file layouts, as TOML."""
