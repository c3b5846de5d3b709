"""What a user can say about a file of draws where the file leaves it open."""

from dataclasses import dataclass, field

from mcmc_lab.readers.roles import UNUSED, Overrides

NONE = "none"
COLUMN_READINGS = ("chains", "parameters")
ROW_READINGS = ("chains", "parameters", "draws")
ROLES = {
    "parameter": "Parameter",
    "chain": "Chain",
    "draw": "Draw number",
    "names": "Parameter's name",
    "index": "Index",
    "weight": "Weight",
    "log-weight": "Log weight",
    "warmup": "Warm-up flag",
    "divergent": "Divergent",
    "treedepth": "Tree depth",
    UNUSED: "Not used",
}


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Each field is the `setting` of a `ChoiceNeeded`. Left as it is, the file decides."""

    chain_column: str | None = None  # the column that names each row's chain, or NONE
    stacked: int | str | None = None  # this many chains, one below another
    interleaved: int | str | None = None  # this many chains, taking turns row by row
    columns_are: str | None = None  # one of COLUMN_READINGS
    rows_are: str | None = None  # one of ROW_READINGS
    weights: str | None = None  # the column that weights the draws, or NONE
    parameter: tuple[str, ...] = ()  # the only columns to read as parameters
    sheet: str | None = None
    decimal: str | None = None
    overrides: Overrides = field(default_factory=Overrides)

    @property
    def chain_count(self) -> int | None:
        return int(self.stacked or self.interleaved or 0) or None
