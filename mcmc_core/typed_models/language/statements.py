"""What can be told from a model's statements before any name is looked up, and the shorthand among them."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from mcmc_core.expressions.tree import Node, number, walk
from mcmc_core.typed_models.language.functions import STATISTICS, distribution_of, is_called
from mcmc_core.typed_models.language.parser import parse
from mcmc_core.typed_models.language.syntax import Name, Statement, mistake

BIVARIATE = "bivariate_normal(mean1, mean2, sd1, sd2, correlation)"


def subject(statement: Statement) -> Name | None:
    """The name on the left of ~ or =, inside a link such as logit() if there is one."""
    left = statement.left
    inner = left.args[0] if left.op == "call" and len(left.args) == 1 else left
    return (
        inner if isinstance(inner, Name) and inner.op == "name" and statement.relation in ("~", "=") else None
    )


def names_in(*trees: Node) -> list[str]:
    return [node.text for node in walk(*trees) if isinstance(node, Name) and node.op == "name"]


def in_statistics(*trees: Node) -> set[Node]:
    """The parts of statistics such as mean(x), which read only the values that a column has."""
    calls: list[Node] = [
        n for n in walk(*trees) if isinstance(n, Name) and len(n.args) == 1 and n.text in STATISTICS
    ]
    return set(walk(*calls))


def names_used(*trees: Node) -> list[str]:
    """The names whose values, known or not, these formulas need."""
    summarised = in_statistics(*trees)
    return names_in(*(node for node in walk(*trees) if not node.args and node not in summarised))


def written_out(statements: list[Statement]) -> list[Statement]:
    """With a bivariate normal as two normal lines, the second given the first."""
    return [each for statement in statements for each in _written_out(statement)]


def _written_out(statement: Statement) -> Iterator[Statement]:
    line, left, call = statement.line, statement.left, statement.right
    if left.op != "pair" and not is_called(call, "bivariate_normal"):
        yield statement
        return
    if not (
        left.op == "pair"
        and len(left.args) == 2
        and is_called(call, "bivariate_normal")
        and len(call.args) == 5
    ):
        raise mistake(line, f"two names share a distribution only as (a, b) ~ {BIVARIATE}.")
    (first, second), (mean1, mean2, sd1, sd2, correlation) = left.args, call.args
    slope = Node("/", (Node("*", (correlation, sd2)), sd1))
    mean = Node("+", (mean2, Node("*", (slope, Node("-", (first, mean1))))))
    share = Name("call", (Node("-", (number(1), Node("^", (correlation, number(2))))),), text="sqrt")
    yield Statement(line, first, "~", Name("call", (mean1, sd1), text="normal"))
    yield Statement(line, second, "~", Name("call", (mean, Node("*", (sd2, share))), text="normal"))


def implied_constraints(statements: list[Statement]) -> Iterator[Statement]:
    """Cutpoints increase, whether or not the model says so."""
    for statement in (s for s in statements if s.relation == "~"):
        family, args = distribution_of(statement.right, statement.line)
        for low, high in pairwise(args[family.ordered_from :] if family.ordered_from else ()):
            yield Statement(statement.line, low, "<", high)


def modelled_columns(statements: list[Statement]) -> set[str]:
    """The names whose gaps are unknowns, if they are columns: one line gives each a distribution."""
    lines = [s for s in written_out(statements) if s.relation == "~"]
    on_left = Counter(name for s in lines for name in set(names_used(s.left)))
    used = set(names_used(*(s.right for s in statements), *(s.left for s in statements if s.relation != "~")))
    nodes = walk(*(side for s in statements for side in (s.left, s.right)))
    indices = {part for node in nodes if isinstance(node, Name) for part in node.index}
    names = {name.text for s in lines if (name := subject(s)) and (name is s.left or name.text not in used)}
    return {name for name in names - indices if on_left[name] == 1}


def column_candidates(text: str) -> tuple[list[str], list[str]]:
    """The names that must be columns for the model to make sense, and all its other names."""
    statements = written_out(parse(text))
    lefts = [(name.text, s.relation, name is s.left) for s in statements if (name := subject(s))]
    used = names_in(*(statement.right for statement in statements))
    declared = [name for name, relation, is_bare in lefts if relation == "=" or (is_bare and name in used)]
    sides = [side for s in statements for side in ((s.right,) if s.relation == "+=" else (s.left, s.right))]
    nodes = [node for node in walk(*sides) if isinstance(node, Name) and node.op == "name"]
    every = [name for node in nodes for name in (node.text, *node.index)]
    return [name for name in dict.fromkeys(every) if name not in declared], declared
