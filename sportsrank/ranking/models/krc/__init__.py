"""Kernel Rank Centrality for leagues: a kernel-weighted random walk from losers to winners."""
