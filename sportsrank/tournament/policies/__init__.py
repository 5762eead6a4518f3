"""The ways of choosing who plays next. `base` says what they share."""
