"""What only lessons run: targets, small models, EM and broken samplers."""
