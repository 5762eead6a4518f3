"""A season's odds, from playing its remaining matches many times."""
