"""What the lessons on a few states share: typed grids, the diagram, matrices and walks."""
