"""Results as tables, sentences and files to take away."""
