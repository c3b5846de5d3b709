"""The CODA files of JAGS and BUGS: an index gives the rows of each parameter in every chain's file."""

from mcmc_lab.readers.table import MAX_ROWS, Table


def parameter_of_each_row(table: Table) -> list[str] | None:
    """None unless this is an index: lines of name, first row and last row, which leave no row out."""
    if len(table.column_numbers) != 3:
        return None
    names: list[str] = []
    for name, first, last in table.rows:
        if not (name[:1].isalpha() and first == str(len(names) + 1) and last.isdecimal() and len(last) < 9):
            return None
        if not int(first) <= int(last) <= MAX_ROWS:
            return None
        names += [name] * (int(last) - len(names))
    return names
