"""What a Ranker is asked: rankings, histories and tests."""
