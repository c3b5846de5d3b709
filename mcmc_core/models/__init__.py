"""Statistical models whose posteriors the lessons sample."""
