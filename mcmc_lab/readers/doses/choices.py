"""What a user can say about a dose table when the table itself leaves it open."""

from dataclasses import dataclass

NONE = "none"
RESPONSE_FORMS = ("counts", "percent", "proportion", "outcomes")
MISSING = ("skip", "fill")


@dataclass(frozen=True, kw_only=True)
class Choices:
    """Columns go by name or number, and `n` and `group` may be `NONE`. None means: read it from the table."""

    dose: str | None = None
    n: str | None = None
    responses: str | None = None
    group: str | None = None
    responses_are: str | None = None  # one of RESPONSE_FORMS
    counted: str | None = None  # the outcome that counts as a response
    decimal: str | None = None
    missing: str | None = None  # "skip" leaves such rows out; "fill" repeats the dose or group above
