"""Known data written in random layouts, under headings chosen to mislead, and read back.

Each reader's module has `trial(rng)`, which gives one of `OUTCOMES`. The tests run a few trials of each.
"""

OUTCOMES = ("right", "asked", "refused", "misread")
