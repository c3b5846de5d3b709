"""Stan code that takes one row at a time: sums over discrete unknowns, their draws, and what no ~ can say."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mcmc_core.base import Indices
from mcmc_core.expressions.distributions import SUPPORTS, Family
from mcmc_core.expressions.distributions.supports import WHOLE
from mcmc_core.expressions.tree import Node, fold
from mcmc_core.typed_models.language.model import Line, Sum, Term, Variable, key_of, nodes_of
from mcmc_core.typed_models.language.ranges import combined
from mcmc_core.typed_models.language.syntax import Name, mistake
from mcmc_lab.tools.models.translate import ATOM, PRODUCT, Piece, Translator, held, parts_of

Code = list[str]
_NEVER = "negative_infinity()"
_LONGEST_FORMULA = 100_000  # characters, once every definition is written out


def loop(head: str, body: Sequence[str]) -> Code:
    return [f"{head} {{".lstrip(), *(f"  {line}" for line in body), "}"]


@dataclass(frozen=True, eq=False)
class Rows:
    """Prints for the row `i`. `tried` holds the code for the value that each enclosing sum is trying."""

    stan: Translator
    generated: frozenset[str]  # the unknowns that are drawn afterwards, and are not Stan's parameters
    tried: Mapping[str, str] = field(default_factory=dict)

    @property
    def i(self) -> str:
        return self.stan.identifier("i", "row")

    def formula(self, root: Node, line: Line) -> Piece:
        stan, model = self.stan, self.stan.model

        def rule(node: Node, args: list[Piece]) -> Piece:
            needs = model.needs[node]
            if node.op == "defined" and (
                needs.by_row or not needs.parameters or needs.parameters & self.generated
            ):
                return args[0]
            if isinstance(node, Name):
                return self._leaf(node), ATOM
            if node.op == "/" and needs.parameters & self.generated:  # or whole numbers would divide as such
                return f"1.0 * {held(args[0], ATOM)} / {held(args[1], ATOM)}", PRODUCT
            if sum(len(arg[0]) for arg in args) > _LONGEST_FORMULA:
                raise mistake(
                    line.line, "this line is too long for Stan, once its definitions are written out."
                )
            return stan.operation(node, args, in_one_row=True)

        return fold(root, rule)

    def _leaf(self, node: Name) -> str:
        if node.text in self.tried and node.op == "variable":
            return self.tried[node.text]
        printed = self.stan.leaf(node, None)
        if key_of(node) not in self.stan.model.binding.by_row:
            return printed
        return f"{printed[:-1]}[{self.i}]]" if node.op == "variable" else f"{printed}[{self.i}]"

    def whole(self, node: Node, line: Line) -> str:
        """The same as an int, which Stan cannot make from a real."""
        model = self.stan.model
        needs = model.needs[node]
        if not needs.parameters and not needs.by_row:
            return str(int(self.stan.at_start(node, np.zeros(1, np.intp))[0]))
        if not needs.parameters:
            return f"{self.stan.counts(node, np.arange(model.size_of(node)), 'whole')}[{self.i}]"
        if node.op == "defined":
            return self.whole(node.args[0], line)
        if isinstance(node, Name) and model.variables[node.text].is_discrete:
            return self._leaf(node)
        if node.op in ("+", "-", "*"):
            return "({} {op} {})".format(*(self.whole(arg, line) for arg in node.args), op=node.op)
        raise mistake(
            line.line, "Stan needs a whole number here, made of discrete unknowns and data by +, - and *."
        )

    def _call(self, family: Family, line: Line, nodes: Sequence[Node]) -> tuple[str, str]:
        """A plain family's name in Stan, and its arguments."""
        args = [
            self.whole(node, line)
            if support in WHOLE
            else self.stan.kept_inside(self.formula(node, line)[0], support, node, line.rows)
            for support, node in zip(family.arguments.values(), nodes, strict=False)
        ]
        assert family.stan
        if (first := family.vector_from) is not None:
            total = f" / ({' + '.join(args[first:])})" * (family.ordered_from is None)
            args[first:] = [f"[{', '.join(args[first:])}]'{total}"]
        name, _, given = family.stan.format(*args).removesuffix(")").partition("(")
        return name, given

    def log_density(self, line: Line) -> str:
        if isinstance(line, Term):
            formula = self.formula(line.formula, line)[0]
            return f"({formula} > 0 ? 0 : {_NEVER})" if line.is_constraint else formula
        assert line.family
        family, wrappers = parts_of(line.family, line.args)
        if family.is_flat:
            return "0"
        name, given = self._call(family, line, line.args)
        x = self.whole(line.left, line) if family.is_discrete else self.formula(line.left, line)[0]

        def log_chance(low: str | None, high: str | None) -> str:
            """Of a value from `low` to `high`, both included."""
            if family.is_half:
                low = f"fmax({low}, 0)" if low else "0"
            above = f"{name}_lccdf({low}{' - 1' * family.is_discrete} | {given})"
            if low and high:
                return f"log_diff_exp({above}, {name}_lccdf({high} | {given}))"
            return above if low else f"{name}_lcdf({high} | {given})" if high else "0"

        density = f"{name}_{'lpmf' if family.is_discrete else 'lpdf'}({x} | {given})"
        limits: list[str | None] = [None, None]
        if "truncated" in wrappers:
            limits = [self._limit(node, line, family) for node in wrappers["truncated"]]
        for side, bounded in ("right", (x, limits[1])), ("left", (limits[0], x)):
            for condition in wrappers.get(f"{side}_censored", ()):
                density = f"({self.formula(condition, line)[0]} > 0 ? {log_chance(*bounded)} : {density})"
        if any(limits):
            density += f" - {log_chance(*limits)}"
        inside = " && ".join(self._inside(line, x))
        return f"({inside} ? {density} : {_NEVER})" if inside else density

    def _limit(self, node: Node, line: Line, family: Family) -> str | None:
        """None if it cuts nothing off."""
        if not self.stan.model.needs[node].parameters:
            values, (_, low, high, _) = self.stan.at_start(node, line.rows), SUPPORTS[family.support]
            if np.all((values <= low) | (values >= high)):
                return None
        return self.whole(node, line) if family.is_discrete else self.formula(node, line)[0]

    def _inside(self, line: Line, x: str, *, always: bool = False) -> Iterator[str]:
        """Stan would stop at a value past a limit, where a sum must go on."""
        assert not isinstance(line, Term) and line.family
        needs = self.stan.model.needs_of
        for relation, ends in zip((">=", "<="), line.family.ends(line.args), strict=True):
            for end in ends:
                if not isinstance(end, Node):
                    continue
                if always or needs(end).parameters or (needs(end).by_row and needs(line.left).parameters):
                    yield f"{x} {relation} {self.formula(end, line)[0]}"

    def each_row(self, line: Line, statements: Sequence[str]) -> Code:
        model, rows = self.stan.model, line.rows
        if not model.needs_of(*nodes_of(line)).by_row:
            return list(statements)
        if np.array_equal(rows, np.arange(len(rows))):
            return loop(f"for ({self.i} in 1:{self.stan.size(len(rows))})", statements)
        return loop(f"for ({self.i} in {self._numbers(f'rows_of_line_{line.line}', rows + 1)})", statements)

    def _numbers(self, text: str, values: Any) -> str:
        whole = np.asarray(values, dtype=np.int64)
        return self.stan.datum(text, whole, whole.tobytes())

    def _names(self, each: Sum, word: str) -> str:
        return self.stan.identifier(f"{each.unknowns[0].name}_{word}", each)

    def _group(self, each: Sum) -> str:
        return (
            "1"
            if each.codes is None
            else f"{self._numbers(f'{each.unknowns[0].name}_group', each.codes + 1)}[{self.i}]"
        )

    def _outer_group(self, inner: Sum, outer: Sum, group: str) -> str:
        if inner.codes is None or outer.codes is None:
            return "1"
        firsts: Indices = np.unique(inner.codes, return_index=True)[1]
        return f"{self._numbers(f'{inner.unknowns[0].name}_within', outer.codes[firsts] + 1)}[{group}]"

    def _values(self, each: Sum, case: str) -> dict[str, str]:
        pairs = zip(each.unknowns, combined(each.values), strict=True)
        return {v.name: f"{self._numbers(f'{v.name}_values', values)}[{case}]" for v, values in pairs}

    def _each_case(self, each: Sum) -> tuple[str, "Rows"]:
        case = self._names(each, "case")
        return f"for ({case} in 1:{each.combinations})", replace(
            self, tried={**self.tried, **self._values(each, case)}
        )

    def _each_group(self, each: Sum, statements: Sequence[str]) -> Code:
        return loop(f"for ({self._names(each, 'unit')} in 1:{self.stan.size(each.size)})", statements)

    def _weights(self, each: Sum) -> Code:
        """Fills a matrix with the log density of each case, in each group."""
        weights, case = self._names(each, "log_weight"), self._names(each, "case")
        (head, inside), body = self._each_case(each), []
        for line in each.lines:
            body += self.each_row(
                line, [f"{weights}[{case}, {self._group(each)}] += {inside.log_density(line)};"]
            )
        for inner in each.inner:
            body += inside.summed(
                inner, f"{weights}[{case}, {self._outer_group(inner, each, self._names(inner, 'unit'))}]"
            )
        shape = f"{each.combinations}, {self.stan.size(each.size)}"
        return [f"matrix[{shape}] {weights} = rep_matrix(0, {shape});", *loop(head, body)]

    def _column(self, each: Sum) -> str:
        return f"{self._names(each, 'log_weight')}[:, {self._names(each, 'unit')}]"

    def summed(self, each: Sum, total: str = "target") -> Code:
        return [
            *self._weights(each),
            *self._each_group(each, [f"{total} += log_sum_exp({self._column(each)});"]),
        ]

    def drawn(self, each: Sum, wanted: str = "") -> Code:
        """From the exact conditional, in the groups where `wanted` holds: first these, then those inside."""
        chosen, unit = self._names(each, "chosen"), self._names(each, "unit")
        draw = f"categorical_rng(softmax({self._column(each)}))"
        code = [
            *self._weights(each),
            f"array[{self.stan.size(each.size)}] int {chosen};",
            *self._each_group(each, [f"{chosen}[{unit}] = {f'{wanted} ? {draw} : 0' if wanted else draw};"]),
        ]
        case = f"{chosen}[{self._group(each)}]"
        for unknown, value in zip(each.unknowns, self._values(each, case).values(), strict=True):
            keep = f"{self._leaf(unknown.left)} = {value};"
            code += self.each_row(unknown, [f"if ({case}) {keep}" if wanted else keep])
        head, inside = self._each_case(each)
        for inner in each.inner:
            outer = self._outer_group(inner, each, self._names(inner, "unit"))
            code += loop(head, inside.drawn(inner, f"{chosen}[{outer}] == {self._names(each, 'case')}"))
        return code

    def generated_forwards(self, variable: Variable) -> Code:
        """A prediction, or a name that is defined from what was drawn."""
        x = self._leaf(variable.left)
        if not variable.family:
            return self.each_row(variable, [f"{x} = {self.formula(variable.args[0], variable)[0]};"])
        family, wrappers = parts_of(variable.family, variable.args)
        name, given = self._call(family, variable, variable.args)
        draw = f"{x} = {name}_rng({given});"
        inside = [f"{x} >= 0"] * family.is_half + [*self._inside(variable, x, always=True)] * (
            "truncated" in wrappers
        )
        again = [f"while (!({' && '.join(inside)})) {draw}"] if inside else []
        return self.each_row(variable, [draw, *again])
