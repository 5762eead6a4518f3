"""What each page says, its charts, and the files that it is written to."""
