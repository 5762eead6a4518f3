"""Which teams and which days a question is about."""
