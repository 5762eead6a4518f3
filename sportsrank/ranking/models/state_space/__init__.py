"""``state-space``: strengths that drift at random, followed by a Kalman filter and smoother."""
