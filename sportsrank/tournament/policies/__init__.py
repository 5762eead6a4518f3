"""The policies, which choose who plays next. ``base`` defines what they have in common."""
