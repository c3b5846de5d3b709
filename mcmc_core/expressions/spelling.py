"""Tell a slip of the hand from another name."""

from collections.abc import Iterable


def intended(name: str, known: Iterable[str]) -> str | None:
    """The known function or distribution that `name` is a typing slip for.

    The test is strict, because a near name is usually another function: dtnorm and ddexp add a letter,
    dmnorm and qbeta change one of the first two, and logitnormal is two letters from lognormal.
    """
    name = name.lower()

    def is_slip_for(other: str) -> bool:
        if not (2 <= len(name) <= len(other) and edits(name, other) <= 1):
            return False
        return len(name) < len(other) or name[:2] == other[:2] or sorted(name) == sorted(other)

    close = (other for other in known if is_slip_for(other.lower()))
    return min(close, key=lambda other: other.lower() != name, default=None)


def edits(a: str, b: str) -> int:
    """The fewest letters to add, drop, change or swap: the optimal string alignment distance."""
    table = [[i + j for j in range(len(b) + 1)] for i in range(len(a) + 1)]
    for i in range(len(a)):
        for j in range(len(b)):
            swapped = [table[i - 1][j - 1] + 1] if i and j and (a[i - 1], a[i]) == (b[j], b[j - 1]) else []
            changed = table[i][j] + (a[i] != b[j])
            table[i + 1][j + 1] = min(table[i][j + 1] + 1, table[i + 1][j] + 1, changed, *swapped)
    return table[-1][-1]


# Functions of R, BUGS, Stan and PyMC that are one letter from one of ours, or that ours can stand in for.
OTHER_FUNCTIONS = {
    **dict.fromkeys(("plogis", "ilogit", "sigmoid", "logistic"), "The logistic curve is inv_logit(x)."),
    **dict.fromkeys(("pnorm", "invprobit"), "The standard normal CDF is Phi(x)."),
    **dict.fromkeys(("lgamma", "loggam", "gammaln"), "Write log(gamma(x))."),
    **dict.fromkeys(("square", "sqr"), "Write x^2."),
    "qlogis": "Write logit(p).",
    "log1m": "Write log1p(-x).",
    "exp2": "Write 2^x.",
    "sinc": "Write sin(x)/x.",
    "cot": "Write 1/tan(x).",
    "coth": "Write 1/tanh(x).",
    "acot": "Write atan(1/x).",
    "mad": "Type its value as a number.",
    "step": "Write (x >= 0), which is 1 where it holds and 0 elsewhere.",
}
