"""The same model as a Stan program, with its data and starting values as the JSON that Stan reads."""

import json
import math
import re
from collections.abc import Mapping

from mcmc_core.expressions.distributions import SUPPORTS, Support
from mcmc_core.expressions.functions import COMPARISONS, FUNCTIONS
from mcmc_core.expressions.tree import Node
from mcmc_core.typed_models.fitting.export_hints import ExportHints
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.model import Needs, Observation, Variable
from mcmc_lab.tools.models.translate import ATOM, PRODUCT, Form, Piece, Translator, held

_KEYWORDS = """
for in while repeat until if then else true false target functions model data parameters quantities
transformed generated profile return break continue increment_log_prob reject fatal_error print int real
complex vector simplex unit_vector sum_to_zero_vector sum_to_zero_matrix ordered positive_ordered row_vector
matrix complex_vector complex_row_vector complex_matrix cholesky_factor_corr cholesky_factor_cov corr_matrix
cov_matrix row_stochastic_matrix column_stochastic_matrix array tuple void lower upper offset multiplier
jacobian var struct typedef export auto extern static get_lp is_positive rep_vector pow
"""
_MACROS = "NULL NAN INFINITY EOF ETIME errno M_E M_PI"  # Stan accepts them, and its C++ compiler fails
_ENDINGS = r".*_(lu?p[dm]f|model)"  # Stan names a program for its file: model.stan is model_model
_FUNCTION_NAMES = [name for function in FUNCTIONS.values() for name in re.findall(r"(\w+)\(", function.stan)]
_MARK = "written_by_mcmc_lab"  # JSON has no comments, and Stan ignores a number that it has no use for
_OPENING = """\
// Written by MCMC Lab. Groups are numbered from 1, in the order of its summary.
// Give Stan the .data.json file as its data, and the .init.json file as its starting values.
"""
_BLOCKS = ("transformed data", "parameters", "transformed parameters", "model")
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

    def files(self) -> dict[str, str]:
        self.sizes: dict[str, int] = {}
        self.blocks: dict[str, list[str]] = {block: [] for block in _BLOCKS}
        self.statements: list[str] = []
        model = self.model
        # A definition in each row stays in the model block, out of the output, unless it is needed earlier.
        earlier = [v for v in model.variables.values() if v.groups or v in model.reported]
        self.needed_early = self.definitions_for(*(arg for v in earlier for arg in v.args))
        self.needed = self.definitions_for(
            *(arg for line in model.observations for arg in self.linked_arguments(line) or line.args)
        )
        for variable in model.variables.values():
            (self._parameter if variable.family else self._definition)(variable)
        self.blocks["model"] += [*self.statements, *map(self._observation, model.observations)]

        declared = []
        for name, values in self.data.items():
            size = self._size(len(values))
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

    def _size(self, count: int, variable: Variable | None = None) -> str:
        """The name of a length: the number of a variable's groups, or any name that has this value."""
        if variable:
            name = self.identifier(f"n_{'_'.join(variable.index)}", variable.index)
        elif count == self.model.rows:
            name = self.identifier("N", "size")
        else:
            return next((name for name, size in self.sizes.items() if size == count), str(count))
        self.sizes[name] = count
        return name

    def _type(self, variable: Variable, constraint: str = "") -> str:
        if variable.groups:
            return f"vector{constraint}[{self._size(variable.size, variable)}]"
        by_row = not variable.family and self.model.needs[variable.args[0]].by_row
        return f"vector[{self._size(self.model.rows)}]" if by_row else f"real{constraint}"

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
        is_early = variable in self.model.reported or variable.name in self.needed_early or variable.groups
        if not is_early and variable.name not in self.needed:
            return
        body = self.formula(variable.args[0], variable if variable.groups else None)
        if variable.groups and not needs.by_row:
            body = f"rep_vector({body}, {self._size(variable.size, variable)})"
        block = (
            "transformed data" if not needs.parameters else "transformed parameters" if is_early else "model"
        )
        self.blocks[block].append(f"{self._type(variable)} {self.identifier(variable.name)} = {body};")

    def _parameter(self, variable: Variable) -> None:
        family, name, group = (
            variable.family,
            self.identifier(variable.name),
            variable if variable.groups else None,
        )
        assert family
        args = [self.formula(arg, group) for arg in variable.args]
        times = (
            ".*" if self.model.needs_of(*variable.args[-1 - (family.support == "between") :]).by_row else "*"
        )
        sampled, constraint, prior, body = name, _constraint(family.support), family, ""
        form: Form = "as written"
        if family.support == "between" and self.model.needs_of(*variable.args) == Needs():
            constraint = f"<lower={args[0]}, upper={args[1]}>"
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


def _constraint(support: Support) -> str:
    limits = {"lower": SUPPORTS[support].low, "upper": SUPPORTS[support].high}
    finite = ", ".join(f"{side}={limit}" for side, limit in limits.items() if math.isfinite(limit))
    return f"<{finite}>" if finite else ""


def _json(values: Mapping[str, object]) -> str:
    lines = [f'  "{name}": {json.dumps(given)}' for name, given in {_MARK: 1, **values}.items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"
