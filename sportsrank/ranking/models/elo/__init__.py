"""``elo``: after each match the winner takes points from the loser."""
