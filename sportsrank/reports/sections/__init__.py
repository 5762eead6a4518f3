"""The parts that weekly, season and team pages share."""
