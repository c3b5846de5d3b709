"""What a user can say about a file of draws where the file leaves it open."""

from dataclasses import dataclass

NONE = "none"
COLUMN_READINGS = ("chains", "parameters")


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Each field is the `setting` of a `ChoiceNeeded`. Left as it is, the file's structure decides."""

    chain_column: str | None = None  # the column that names each row's chain, or NONE
    stacked: int | None = None  # this many chains, one below another
    interleaved: int | None = None  # this many chains, taking turns row by row
    columns_are: str | None = None  # one of COLUMN_READINGS
    weights: str | None = None  # the column that counts how often each row was drawn, or NONE
    parameter: tuple[str, ...] = ()  # the only columns to read as parameters

    @property
    def divides_rows(self) -> bool:
        return bool(self.chain_column or self.stacked or self.interleaved)
