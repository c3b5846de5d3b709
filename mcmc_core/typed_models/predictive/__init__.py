"""What follows a fit: predictions, checks of a statistic, and the scores by which models are compared."""
