"""Draws as tables, sentences and files."""
