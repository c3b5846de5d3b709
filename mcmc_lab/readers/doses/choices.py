"""What a user can say about a dose table when the table itself leaves it open."""

from dataclasses import dataclass

NONE = "none"
ALL = "all"
MEASUREMENTS = "measurements"
RESPONSE_FORMS = ("counts", "percent", "proportion", "outcomes", MEASUREMENTS)
MISSING = ("skip", "fill")
SIDE_BY_SIDE = ("replicates", "groups")
N_COUNTS = ("subjects", "non-responders")
THIRD_OUTCOME = ("responders", "non-responders", "unused")


@dataclass(frozen=True, kw_only=True)
class Choices:
    """Columns go by name or number, and `n` and `group` may be `NONE`. None means: read it from the table."""

    dose: str | None = None
    n: str | None = None
    responses: str | tuple[str, ...] | None = None  # several, or `ALL`, for columns side by side
    group: str | tuple[str, ...] | None = None  # several for a curve for each combination
    responses_are: str | None = None  # one of RESPONSE_FORMS
    side_by_side: str | None = None  # what several columns of responses are
    n_counts: str | None = None  # whom the column `n` counts
    third_outcome: str | None = None  # what to make of counts beside the dead and the living
    counted: str | None = None  # the outcome that counts as a response
    decimal: str | None = None
    missing: str | None = None  # "skip" leaves such rows out; "fill" repeats the dose or group above

    def columns(self, role: str) -> tuple[str, ...]:
        """The names given for "dose", "n", "responses" or "group"."""
        given = getattr(self, role)
        return (given,) if isinstance(given, str) else tuple(given or ())
