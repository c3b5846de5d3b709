"""The same model as a Stan program, with its data and starting values as the JSON that Stan reads."""

import json
import math
import re
from collections.abc import Mapping
from functools import cached_property

from mcmc_core.expressions.distributions import SUPPORTS, Support
from mcmc_core.expressions.functions import COMPARISONS, FUNCTIONS
from mcmc_core.expressions.tree import Node, fold
from mcmc_core.typed_models.fitting.export_hints import ExportHints
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.model import Line, Needs, Observation, Term, Variable
from mcmc_core.typed_models.language.syntax import Name, mistake
from mcmc_lab.tools.models.stan_rows import Rows, loop
from mcmc_lab.tools.models.translate import ATOM, PRODUCT, Form, Piece, Translator, held

_KEYWORDS = """
for in while repeat until if then else true false target functions model data parameters quantities
transformed generated profile return break continue increment_log_prob reject fatal_error print int real
complex vector simplex unit_vector sum_to_zero_vector sum_to_zero_matrix ordered positive_ordered row_vector
matrix complex_vector complex_row_vector complex_matrix cholesky_factor_corr cholesky_factor_cov corr_matrix
cov_matrix row_stochastic_matrix column_stochastic_matrix array tuple void lower upper offset multiplier
jacobian var struct typedef export auto extern static get_lp is_positive rep_vector pow
rep_matrix softmax log_sum_exp log_diff_exp positive_infinity negative_infinity
"""
_MACROS = "NULL NAN INFINITY EOF ETIME errno M_E M_PI"  # Stan accepts them, and its C++ compiler fails
_ENDINGS = r".*_(lu?p[dm]f|lc?cdf|rng|model)"  # Stan names a program for its file: model.stan is model_model
_FUNCTION_NAMES = [name for function in FUNCTIONS.values() for name in re.findall(r"(\w+)\(", function.stan)]
_MARK = "written_by_mcmc_lab"  # JSON has no comments, and Stan ignores a number that it has no use for
_OPENING = """\
// Written by MCMC Lab. Groups are numbered from 1, in the order of its summary.
// Give Stan the .data.json file as its data, and the .init.json file as its starting values.
"""
_BLOCKS = ("transformed data", "parameters", "transformed parameters", "model", "generated quantities")
# Stan compares only single numbers, and this works on vectors too.
_IS_POSITIVE = """\
functions {
  real is_positive(real x) {
    return x > 0;
  }
  vector is_positive(vector x) {
    vector[rows(x)] result;
    for (i in 1:rows(x)) result[i] = x[i] > 0;
    return result;
  }
}
"""


def stan_files(model: Model, hints: ExportHints) -> dict[str, str]:
    """The text of each file, by its suffix: `.stan`, `.data.json` and `.init.json`."""
    return Stan(model, hints).files()


class Stan(Translator):
    reserved = re.compile("|".join([*_KEYWORDS.split(), *_MACROS.split(), *_FUNCTION_NAMES, _MARK, _ENDINGS]))
    first_index = 1
    infinity = "positive_infinity()"

    def files(self) -> dict[str, str]:
        self.blocks: dict[str, list[str]] = {block: [] for block in _BLOCKS}
        self.statements: list[str] = []
        model = self.model
        self.rows = rows = Rows(self, _generated(model))
        sampled = [v for v in model.variables.values() if not self._is_generated(v)]
        # A definition in each row stays in the model block, out of the output, unless it is needed earlier.
        earlier = [v for v in sampled if (v.groups or v in self._results) and not self._is_by_row(v)]
        self.needed_early = self.definitions_for(*(arg for v in earlier for arg in v.args))
        whole = [line for line in model.observations if not self._is_by_row(line)]
        self.needed = self.definitions_for(
            *(arg for line in whole for arg in self.linked_arguments(line) or line.args)
        )
        for variable in sampled:
            (self._parameter if variable.family else self._definition)(variable)
        self.blocks["model"] += [*self.statements, *map(self._observation, whole)]
        lines: list[Line] = [*(v for v in sampled if v.family), *model.observations, *model.terms]
        for line in lines:
            if self._is_by_row(line) and not model.is_summed(line):
                self.blocks["model"] += rows.each_row(line, [f"target += {rows.log_density(line)};"])
        for each in model.sums:
            self.blocks["model"] += rows.summed(each)
        self._generate()

        declared = []
        for name, values in self.data.items():
            size = self.size(len(values))
            declared.append(
                f"vector[{size}] {name};" if values.dtype.kind == "f" else f"array[{size}] int {name};"
            )
        blocks = {"data": [*(f"int<lower=1> {name};" for name in self.sizes), *declared], **self.blocks}
        code = "".join(
            f"{block} {{\n{''.join(f'  {line}{chr(10)}' for line in lines)}}}\n"
            for block, lines in blocks.items()
            if lines
        )
        return {
            ".stan": _OPENING + _IS_POSITIVE * ("is_positive(" in code) + code,
            ".data.json": _json(self.sizes | {name: values.tolist() for name, values in self.data.items()}),
            ".init.json": _json(self.starts),
        }

    @cached_property
    def _results(self) -> list[Variable]:
        return [*self.model.reported, *self.model.drawn]

    def _is_generated(self, variable: Variable) -> bool:
        names = [variable.name] if variable.family else self.model.needs[variable.args[0]].parameters
        return not self.rows.generated.isdisjoint(names)

    def _is_by_row(self, line: Line) -> bool:
        """Whether it needs a loop, since Stan has no statement for all its rows at once."""
        if isinstance(line, Term) or self.model.is_summed(line):
            return True
        has_gaps = isinstance(line, Observation) and len(line.rows) < line.size
        return bool(has_gaps or (line.family and (line.family.base or line.family.vector_from is not None)))

    def _generate(self) -> None:
        model, block = self.model, self.blocks["generated quantities"]
        generated = [v for v in model.variables.values() if self._is_generated(v) and v in model.drawn]
        for v in generated:
            many = f"array[{self.size(v.size, v)}] " if v.groups else ""
            block.append(f"{many}{'int' if v.is_discrete else 'real'} {self.name(v)};")
        for each in model.sums:
            block += loop("", self.rows.drawn(each))
        for variable in generated:
            if not model.is_summed(variable):
                block += self.rows.generated_forwards(variable)

    def _type(self, variable: Variable, constraint: str = "") -> str:
        if variable.groups:
            return f"vector{constraint}[{self.size(variable.size, variable)}]"
        if not variable.family and self.model.needs[variable.args[0]].by_row:
            return f"vector[{self.size(self.model.size_of(*variable.args))}]"
        return f"real{constraint}"

    def _limits(self, variable: Variable) -> str:
        """A declaration can name data and earlier parameters, but nothing that is defined from them."""
        declared, sides = [], {"lower": "max", "upper": "min"}
        for (side, op), nodes in zip(sides.items(), self.limits(variable), strict=True):
            usable = [node for node in nodes if node.value is not None or not self.model.discrete_in(node)]
            if usable:
                declared.append(
                    f"{side}={self.tightest(op, [self._spelt_out(node, variable) for node in usable])}"
                )
        return f"<{', '.join(declared)}>" if declared else ""

    def _spelt_out(self, root: Node, variable: Variable) -> str:
        def rule(node: Node, args: list[Piece]) -> Piece:
            if node.op == "defined":
                return args[0]
            if not isinstance(node, Name):
                return self.operation(node, args)
            if (
                node.op in ("variable", "element")
                and self.name(self.model.variables[node.text]) not in self.starts
            ):
                raise mistake(
                    variable.line, f"Stan cannot take {node.text} as a limit. Use a plain parameter."
                )
            return self.leaf(node, variable if variable.groups else None), ATOM

        return fold(root, rule)[0]

    def sign(self, node: Node) -> str:
        left, right = (bool(self.model.needs[arg].by_row) for arg in node.args)
        return f".{node.op}" if right and (left or node.op == "/") else node.op

    def call(self, op: str, args: list[Piece]) -> str:
        a, b = args[::-1] if op in ("<", ">=") else (args[0], args[-1])
        difference = f"{a[0]} - {held(b, PRODUCT)}"
        if op in COMPARISONS:
            test = f"is_positive(abs({difference}))" if op in ("==", "!=") else f"is_positive({difference})"
            return test if op in ("<", ">", "!=") else f"(1 - {test})"
        return ("pow({}, {})" if op == "^" else FUNCTIONS[op].stan).format(*(arg[0] for arg in args))

    def _definition(self, variable: Variable) -> None:
        needs = self.model.needs[variable.args[0]]
        is_early = variable in self._results or variable.name in self.needed_early or variable.groups
        if not is_early and variable.name not in self.needed:
            return
        body = self.formula(variable.args[0], variable if variable.groups else None)
        if variable.groups and not needs.by_row:
            body = f"rep_vector({body}, {self.size(variable.size, variable)})"
        block = (
            "transformed data" if not needs.parameters else "transformed parameters" if is_early else "model"
        )
        self.blocks[block].append(f"{self._type(variable)} {self.identifier(variable.name)} = {body};")

    def _parameter(self, variable: Variable) -> None:
        family, name, group = (
            variable.family,
            self.name(variable),
            variable if variable.groups else None,
        )
        assert family
        if self._is_by_row(variable):
            self.blocks["parameters"].append(f"{self._type(variable, self._limits(variable))} {name};")
            return self.set_start(name, variable)
        args = [self.formula(arg, group) for arg in variable.args]
        times = (
            ".*" if self.model.needs_of(*variable.args[-1 - (family.support == "between") :]).by_row else "*"
        )
        sampled, constraint, prior, body = name, _constraint(family.support), family, ""
        form: Form = "as written"
        if variable.is_constrained or (
            family.support == "between" and self.model.needs_of(*variable.args) == Needs()
        ):
            constraint = self._limits(variable)
        elif family.support == "between":
            sampled, constraint = self.identifier(f"{variable.name}_share", "raw"), _constraint("unit")
            body = (
                f"{args[0]} + ({args[1]} - {self.formula(variable.args[0], group, PRODUCT)}) {times} "
                f"{sampled}"
            )
            args, form = ["0", "1"], "share"
        elif variable.name in self.hints.non_centred:
            sampled, constraint = self.identifier(f"{variable.name}_raw", "raw"), ""
            body = f"{args[-2]} + {self.formula(variable.args[-1], group, ATOM)} {times} {sampled}"
            prior, body = (family.exp_of, f"exp({body})") if family.exp_of else (prior, body)
            args, form = [*args[:-2], "0", "1"], "non-centred"
        self.set_start(sampled, variable, form)
        self.blocks["parameters"].append(f"{self._type(variable, constraint)} {sampled};")
        if body:
            self.blocks["transformed parameters"].append(f"{self._type(variable)} {name} = {body};")
        if not family.is_flat:
            self.statements.append(f"{sampled} ~ {prior.stan};".format(*args))

    def _observation(self, line: Observation) -> str:
        nodes, linked = self.linked_arguments(line), line.family.linked
        args = self.arguments(line, nodes or line.args)
        return f"{self.observed(line)} ~ {linked.stan if nodes and linked else line.family.stan};".format(
            *args
        )


def _generated(model: Model) -> frozenset[str]:
    """The discrete unknowns, and the predictions that depend on one."""
    names: set[str] = set()
    for v in model.unknowns:
        if v.is_discrete or (v.name in model.predictions and names & model.needs_of(*v.args).parameters):
            names.add(v.name)
    return frozenset(names)


def _constraint(support: Support) -> str:
    limits = {"lower": SUPPORTS[support].low, "upper": SUPPORTS[support].high}
    finite = ", ".join(f"{side}={limit}" for side, limit in limits.items() if math.isfinite(limit))
    return f"<{finite}>" if finite else ""


def _json(values: Mapping[str, object]) -> str:
    lines = [f'  "{name}": {json.dumps(given)}' for name, given in {_MARK: 1, **values}.items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"
