"""The three mistakes, each beside the right kernel."""

import inspect
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from mcmc_core.samplers import Gibbs, Metropolis
from mcmc_core.samplers.kernel import Kernel
from mcmc_core.teaching import broken


@dataclass(frozen=True, kw_only=True)
class Case:
    """`switch` is the key of its control. `right_line` is a phrase in the right kernel's line."""

    label: str
    switch: str
    switch_label: str
    right: type[Kernel]
    wrong: type[Kernel]
    right_line: str
    code: Sequence[str]
    changed: int
    wrong_code: str
    question: str
    why: str

    def pseudo_code(self, *, is_broken: bool) -> list[str]:
        return [
            self.wrong_code if is_broken and i == self.changed else line for i, line in enumerate(self.code)
        ]

    def diff(self) -> str:
        """The broken step's real source: − marks its mistake, and + the right kernel's own line."""
        right = next(line for line in _source(self.right) if self.right_line in line).strip()
        lines = []
        for line in _source(self.wrong):
            indent = line.removesuffix(line.lstrip())
            lines += [f"- {line}", f"+ {indent}{right}"] if "# WRONG" in line else [f"  {line}"]
        return "\n".join(lines)


def _source(kernel: type[Kernel]) -> list[str]:
    return textwrap.dedent(inspect.getsource(kernel.step)).splitlines()


_METROPOLIS = (
    "propose y",
    "α = min(1, π̃(y) q(x|y) / π̃(x) q(y|x))",
    "u < α: move to y",
    "else record x again",
)

CASES = {
    "no-hastings": Case(
        label="No Hastings correction",
        switch="no_hastings",
        switch_label="Leave out the Hastings term",
        right=Metropolis,
        wrong=broken.NoHastings,
        right_line="log_alpha =",
        code=_METROPOLIS,
        changed=1,
        wrong_code="WRONG: α = min(1, π̃(y) / π̃(x))",
        question="Without the Hastings term, which values gain visits?",
        why="The Hastings term undoes the proposal's favouritism. Without it, each value's share is in "
        "proportion to its weight times its chance of being proposed.",
    ),
    "dropped-rejections": Case(
        label="Rejections dropped",
        switch="drop_rejections",
        switch_label="Drop rejected steps",
        right=Metropolis,
        wrong=broken.DroppedRejections,
        right_line="a rejection repeats x",
        code=_METROPOLIS,
        changed=3,
        wrong_code="WRONG: else propose again",
        question="If only accepted moves are recorded, what becomes of the heaviest state's share?",
        why="A heavy state earns its share by refusing to leave. Drop the repeats, and each stay counts "
        "once, however long it was.",
    ),
    "stale-gibbs": Case(
        label="Gibbs on stale values",
        switch="stale_values",
        switch_label="Use the last sweep's x",
        right=Gibbs,
        wrong=broken.StaleGibbs,
        right_line="given the newest values",
        code=("draw x given y", "draw y given the new x", "record (x, y)"),
        changed=1,
        wrong_code="WRONG: draw y given the old x",
        question="If y is drawn given the old x, not the new one, what goes wrong?",
        why="The new x depends on the old y, and the new y on the old x: two separate chains, which "
        "take turns "
        "to be x. Each has the right histogram, but they are independent of each other.",
    ),
}
