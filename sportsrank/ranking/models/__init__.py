"""Models, each of which turns a History into Ratings."""
