"""Charts in one style: described once, and drawn as SVG for pages or by matplotlib."""
