"""What a user can say about a dose table when the table itself leaves it open."""

from dataclasses import dataclass, field

from mcmc_lab.readers.roles import UNUSED, Overrides

NONE = "none"
ALL = "all"
MEASUREMENTS = "measurements"
RESPONSE_FORMS = ("counts", "percent", "proportion", "outcomes", MEASUREMENTS)
MISSING = ("skip", "fill")
SIDE_BY_SIDE = ("replicates", "groups", "headings")
N_COUNTS = ("subjects", "non-responders")
THIRD_OUTCOME = ("responders", "non-responders", UNUSED)
DOSES_RUN = ("across", "down")
ZERO_DOSE = ("control", "log")
LETTER_CASE = ("ignore", "keep")
ROLES = {
    "dose": "Dose",
    "responses": "Responses",
    "n": "Subjects (n)",
    "non-responders": "Non-responders",
    "responders": "More responders",
    "sd": "SD",
    "sem": "SEM",
    "group": "Group",
    UNUSED: "Not used",
}


@dataclass(frozen=True, kw_only=True)
class Choices:
    """Columns go by name or number, and `n` and `group` may be `NONE`. None means: read it from the table."""

    dose: str | None = None
    n: str | None = None
    responses: str | tuple[str, ...] | None = None  # several, or `ALL`, for columns side by side
    group: str | tuple[str, ...] | None = None  # several for a curve for each combination
    responses_are: str | None = None  # one of RESPONSE_FORMS
    side_by_side: str | None = None  # what several columns of responses are; "headings" is a curve for each
    n_counts: str | None = None  # whom the column `n` counts
    third_outcome: str | None = None  # what to make of counts beside the dead and the living
    counted: str | None = None  # the outcome that counts as a response
    decimal: str | None = None
    missing: str | None = None  # "skip" leaves such rows out; "fill" repeats the dose or group above
    doses_run: str | None = None  # across the top row, or down a column
    zero_dose: str | None = None  # whether all the rows at dose 0 are controls, or 0 is a logarithm
    logged_base: str | None = None  # needed only to read controls among logarithms
    letter_case: str | None = None  # whether it tells groups apart
    overrides: Overrides = field(default_factory=Overrides)

    def columns(self, role: str) -> tuple[str, ...]:
        """The names given for "dose", "n", "responses" or "group"."""
        given = getattr(self, role)
        return (given,) if isinstance(given, str) else tuple(given or ())

    def says(self, role: str, word: str) -> bool:
        """Whether `NONE` or `ALL` was given in place of a column."""
        return word in (given.strip().casefold() for given in self.columns(role))
