"""The same model as a PyMC script, with its data and starting values."""

import keyword
import re
from collections.abc import Sequence

from mcmc_core.expressions.functions import FUNCTIONS
from mcmc_core.typed_models.fitting.export_hints import ExportHints
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.model import Observation, Variable
from mcmc_lab.tools.models.script import python_list
from mcmc_lab.tools.models.translate import PRODUCT, Piece, Translator

_COMPARISONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "neq"}
_SCRIPT_NAMES = "np pm pt model coords start posterior print float chain draw"
_INDENT = " " * 4
_OPENING = '''\
"""A model written by MCMC Lab for PyMC 5, with its data."""

import numpy as np
import pymc as pm
import pytensor.tensor as pt

'''
_CLOSING = """

if __name__ == "__main__":
    # PyMC's default moves each start at random, which can leave the mode or the support.
    posterior = pm.sample(model=model, initvals=start, init="adapt_diag", random_seed=0)
    print(pm.stats.summary(posterior))
"""


def pymc_script(model: Model, hints: ExportHints) -> str:
    return PyMC(model, hints).script()


class PyMC(Translator):
    reserved = re.compile("|".join([*keyword.kwlist, *_SCRIPT_NAMES.split()]))
    first_index = 0

    def script(self) -> str:
        self.coords: dict[str, Sequence[str]] = {}
        body = [line for variable in self.model.variables.values() for line in self._variable(variable)]
        body += map(self._observation, self.model.observations)
        data = [
            f"{name} = np.array({python_list(values.tolist())}, dtype=np.{values.dtype})"
            for name, values in self.data.items()
        ]
        coords = [f'    "{name}": {python_list(labels, _INDENT)},' for name, labels in self.coords.items()]
        head = (
            ["coords = {", *coords, "}", "", "with pm.Model(coords=coords) as model:"]
            if coords
            else ["", "with pm.Model() as model:"]
        )
        starts = [
            f'    "{name}": {f"np.array({python_list(x, _INDENT)}, float)" if isinstance(x, list) else x},'
            for name, x in self.starts.items()
        ]
        lines = [*data, *head, *(_INDENT + line for line in body), "", "start = {", *starts, "}"]
        return _OPENING + "\n".join(lines) + _CLOSING

    def call(self, op: str, args: list[Piece]) -> str:
        inside = ", ".join(arg[0] for arg in args)
        if op in _COMPARISONS:
            return f'pt.{_COMPARISONS[op]}({inside}).astype("float64")'
        return f"pt.pow({inside})" if op == "^" else FUNCTIONS[op].pymc.format(*(arg[0] for arg in args))

    def _variable(self, variable: Variable) -> list[str]:
        name, family, dims = self.identifier(variable.name), variable.family, ""
        group = variable if variable.groups else None
        if variable.groups:
            dimension = self.identifier(
                "_".join(variable.index), None if len(variable.index) == 1 else "groups"
            )
            self.coords[dimension], dims = variable.groups.labels, f', dims="{dimension}"'
        args = [self.formula(arg, group) for arg in variable.args]
        if not family:
            is_spread = variable.groups and not self.model.needs[variable.args[0]].by_row
            body = f"pt.full(({variable.size},), {args[0]})" if is_spread else args[0]
            if variable in self.model.reported:
                return [f'{name} = pm.Deterministic("{name}", {body}{dims})']
            return [f"{name} = {body}"]
        if variable.name not in self.hints.non_centred:
            self.set_start(name, variable)
            return [f"{name} = {_distribution(family.pymc, name, args, dims)}"]
        raw = self.identifier(f"{variable.name}_raw", "raw")
        self.set_start(raw, variable, "non-centred")
        standard = _distribution((family.exp_of or family).pymc, raw, [*args[:-2], "0.0", "1.0"], dims)
        body = f"{args[-2]} + {self.formula(variable.args[-1], group, PRODUCT)} * {raw}"
        return [
            f"{raw} = {standard}  # non-centred",
            f'{name} = pm.Deterministic("{name}", {f"pt.exp({body})" if family.exp_of else body}{dims})',
        ]

    def _observation(self, line: Observation) -> str:
        family, name = line.family, self.identifier(f"{line.name}_observed", line)
        spelling, nodes = family.pymc, list(line.args)
        if family.linked and family.linked.pymc and (linked := self.linked_arguments(line)):
            spelling, nodes = family.linked.pymc, linked
        args = self.arguments(line, nodes)
        return _distribution(spelling, name, args, f", observed={self.observed(line)}")


def _distribution(spelling: str | None, name: str, args: Sequence[str], more: str) -> str:
    assert spelling
    kind, _, given = spelling.format(*args).removesuffix(")").partition("(")
    return f'pm.{kind}("{name}"{given and ", "}{given}{more})'
