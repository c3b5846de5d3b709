"""The hosts that need no server: single HTML files, notebook cells and the static site."""
