"""A simulated league, taken through everything that a real one would be."""
