"""Charts as matplotlib figures in one style, and as SVG for pages."""
