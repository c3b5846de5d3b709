"""Model text and a table -> a posterior, and its checks."""
