"""What comes next: match forecasts, season odds, and the backtests that check and tune them."""
