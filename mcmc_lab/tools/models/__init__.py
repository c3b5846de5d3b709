"""A typed model and its fit as people take them away: words, pictures, a report, and code."""
