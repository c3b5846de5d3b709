"""A class, ready to teach: timed paths through the lessons, a course plan, homework sheets and handouts."""
