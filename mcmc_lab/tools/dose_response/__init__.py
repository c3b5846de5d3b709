"""A dose-response fit as tables, pictures, a report and a script. Nothing here computes a statistic."""
