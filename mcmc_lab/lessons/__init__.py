"""One module a lesson: its controls, its run, its scene and its exercises."""
