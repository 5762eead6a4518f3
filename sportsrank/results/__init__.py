"""Results as arrays, and what follows from them without any model."""
