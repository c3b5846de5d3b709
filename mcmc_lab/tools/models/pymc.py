"""The same model as a PyMC script, with its data and starting values."""

import keyword
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mcmc_core.expressions.distributions import Family
from mcmc_core.expressions.functions import FUNCTIONS
from mcmc_core.typed_models.fitting.export_hints import ExportHints
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.model import Observation, Term, Variable
from mcmc_lab.tools.models.script import python_list
from mcmc_lab.tools.models.translate import ATOM, PRODUCT, Piece, Translator, parts_of

_COMPARISONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "neq"}
_SCRIPT_NAMES = "np pm pt model coords start posterior print float int chain draw"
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
    infinity = "np.inf"

    def script(self) -> str:
        self.coords: dict[str, Sequence[str]] = {}
        self.results = [*self.model.reported, *self.model.drawn]
        body = [line for variable in self.model.variables.values() for line in self._variable(variable)]
        body += [*map(self._observation, self.model.observations), *map(self._term, self.model.terms)]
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
        starts = [f'    "{name}": {_start(x)},' for name, x in self.starts.items()]
        lines = [*data, *head, *(_INDENT + line for line in body), "", "start = {", *starts, "}"]
        return _OPENING + "\n".join(lines) + _CLOSING

    def call(self, op: str, args: list[Piece]) -> str:
        inside = ", ".join(arg[0] for arg in args)
        if op in _COMPARISONS:
            return f'pt.{_COMPARISONS[op]}({inside}).astype("float64")'
        return f"pt.pow({inside})" if op == "^" else FUNCTIONS[op].pymc.format(*(arg[0] for arg in args))

    def _variable(self, variable: Variable) -> list[str]:
        name, family, dims = self.name(variable), variable.family, ""
        group = variable if variable.groups else None
        if variable.groups:
            is_column = len(variable.index) == 1 and variable.gaps is None
            dimension = self.identifier(
                "_".join(variable.index) or f"{name}_row", None if is_column else "groups"
            )
            self.coords[dimension], dims = variable.groups.labels, f', dims="{dimension}"'
        args = [self.formula(arg, group) for arg in variable.args]
        if not family:
            is_spread = variable.groups and not self.model.needs[variable.args[0]].by_row
            body = f"pt.full(({variable.size},), {args[0]})" if is_spread else args[0]
            if variable in self.results:
                return [_deterministic(name, body, dims)]
            return [f"{name} = {body}"]
        supports = zip(args, family.arguments.values(), variable.args, strict=True)
        args = [self.kept_inside(text, support, node, variable.rows) for text, support, node in supports]
        if variable.is_constrained:
            return self._constrained(variable, _distribution(family, "", args), dims)
        if family.vector_from is not None:  # PyMC counts categories from 0
            raw = self.identifier(f"{variable.name}_from_0", "raw")
            self.set_start(raw, variable)
            self.starts[raw] = (np.array(self.starts[raw]) - 1).tolist()
            return [
                f"{raw} = {_distribution(family, raw, args, dims)}",
                _deterministic(name, f"{raw} + 1", dims),
            ]
        if variable.name not in self.hints.non_centred:
            self.set_start(name, variable)
            return [f"{name} = {_distribution(family, name, args, dims)}"]
        raw = self.identifier(f"{variable.name}_raw", "raw")
        self.set_start(raw, variable, "non-centred")
        standard = _distribution(family.exp_of or family, raw, [*args[:-2], "0.0", "1.0"], dims)
        body = f"{args[-2]} + {self.formula(variable.args[-1], group, PRODUCT)} * {raw}"
        return [
            f"{raw} = {standard}  # non-centred",
            _deterministic(name, f"pt.exp({body})" if family.exp_of else body, dims),
        ]

    def _constrained(self, variable: Variable, prior: str, dims: str) -> list[str]:
        """Sampled as its distance from its limit, or its share of the way between two: there is no wall."""
        name, raw = self.name(variable), self.identifier(f"{variable.name}_raw", "raw")
        group, limits = variable if variable.groups else None, self.limits(variable)
        low, high = (
            self.tightest(op, [self.formula(node, group, ATOM) for node in nodes]) if nodes else ""
            for op, nodes in zip(("max", "min"), limits, strict=True)
        )
        x, (lows, highs) = (
            self.hints.start[variable.name].ravel(),
            ([self.at_start(node, variable.rows) for node in nodes] for nodes in limits),
        )
        above, below = x - np.max(lows or -np.inf, axis=0), np.min(highs or np.inf, axis=0) - x
        density = f"pm.logp({prior}, {name})"
        if low and high:
            start, made = above / (above + below), f'pm.Uniform("{raw}", 0, 1{dims})'
            body, density = f"{low} + ({high} - {low}) * {raw}", f"{density} + pt.log({high} - {low})"
        else:
            start, made = np.minimum(above, below), f'pm.HalfFlat("{raw}"{dims})'
            body = f"{low} + {raw}" if low else f"{high} - {raw}"
        self.starts[raw] = start.tolist() if group else start.item()
        potential = self.identifier(f"{variable.name}_prior", "raw")
        return [
            f"{raw} = {made}",
            _deterministic(name, body, dims),
            f'pm.Potential("{potential}", {density})',
        ]

    def _observation(self, line: Observation) -> str:
        family, name = line.family, self.identifier(f"{line.name}_observed", line)
        nodes, observed = list(line.args), self.observed(line)
        if family.linked and family.linked.pymc and (linked := self.linked_arguments(line)):
            family, nodes = replace(family, pymc=family.linked.pymc), linked
        more = f", observed={observed}{' - 1' * (family.vector_from is not None)}"
        return _distribution(family, name, self.arguments(line, nodes), more, observed)

    def _term(self, term: Term) -> str:
        formula = f"pt.as_tensor({self.in_rows(term.formula, term.rows)})"
        density = f"pt.switch({formula}, 0, -np.inf)" if term.is_constraint else formula
        return f'pm.Potential("{self.identifier(f"line_{term.line}", term)}", {density})'


def _start(x: float | list[float]) -> str:
    return f"np.array({python_list(x, _INDENT)}, {type(x[0]).__name__})" if isinstance(x, list) else str(x)


def _deterministic(name: str, body: str, dims: str) -> str:
    return f'{name} = pm.Deterministic("{name}", {body}{dims})'


def _distribution(family: Family, name: str, args: Sequence[str], more: str = "", observed: str = "") -> str:
    """With no `name`, it is not a variable of the model."""
    plain, wrappers = parts_of(family, args)
    if family.is_censored:
        inside = family
        while inside.is_censored and inside.base:
            inside = inside.base
        lower, upper = (
            f"pt.switch({wrappers[side][0]}, {observed}, {far})" if side in wrappers else "None"
            for side, far in (("left_censored", "-np.inf"), ("right_censored", "np.inf"))
        )
        kind, given = "Censored", f"{_distribution(inside, '', args)}, lower={lower}, upper={upper}"
    elif family.base:
        lower, upper = ("None" if limit.endswith("np.inf") else limit for limit in wrappers["truncated"])
        kind, given = "Truncated", f"{_distribution(plain, '', args)}, lower={lower}, upper={upper}"
    else:
        assert family.pymc
        if (first := family.vector_from) is not None:
            entries = ", ".join(f"pt.as_tensor({arg})" for arg in args[first:])
            vector = f"pt.stack(pt.broadcast_arrays({entries}), axis=-1)"
            args = [
                *args[:first],
                vector if family.ordered_from else f"{vector} / {vector}.sum(-1, keepdims=True)",
            ]
        kind, _, given = family.pymc.format(*args).removesuffix(")").partition("(")
    return f'pm.{kind}("{name}"{given and ", "}{given}{more})' if name else f"pm.{kind}.dist({given})"
