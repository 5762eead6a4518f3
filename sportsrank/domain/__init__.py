"""Leagues, seasons, teams and matches as they are stored, each with its own behaviour."""
