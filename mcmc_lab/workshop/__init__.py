"""A class, ready to teach: timed paths through the lessons, a glossary and a handout."""
