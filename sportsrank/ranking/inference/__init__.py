"""Inference: what Ratings say about ranks and about change, and how surely."""
