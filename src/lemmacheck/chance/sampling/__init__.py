"""Monte Carlo, for the averages that have no exact route."""
