"""Reports on a live tournament and on simulated ones."""
