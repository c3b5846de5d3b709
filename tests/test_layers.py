"""Imports point down the list in docs/architecture.md, never up."""

import ast
import re
import subprocess
import sys
from collections import Counter

import pytest

from tests.installs import ROOT

LAYERS = [
    "app pages",
    "mcmc_lab.__main__",
    "mcmc_lab.cli mcmc_lab.dashboard",
    "mcmc_lab.standalone",
    "mcmc_lab.workshop",
    "mcmc_lab.lessons",
    "mcmc_lab.lesson_kit",
    "mcmc_lab.tools",
    "mcmc_lab.figures mcmc_lab.readers",
    "mcmc_lab.scene mcmc_lab.player",
    "mcmc_lab",
    "mcmc_core",
    "mcmc_core.draw_checking mcmc_core.teaching",
    "mcmc_core.dose_response mcmc_core.typed_models mcmc_core.integrals",
    "mcmc_core.formulas",
    "mcmc_core.inference mcmc_core.expressions",
    "mcmc_core.samplers",
    "mcmc_core.direct mcmc_core.markov mcmc_core.diagnostics mcmc_core.numerics",
    "mcmc_core.base",
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer.split()}
SOURCES = [
    ROOT / "app.py",
    *(p for top in ("pages", "mcmc_lab", "mcmc_core") for p in (ROOT / top).rglob("*.py")),
]


def part_of(module):
    words = module.removesuffix(".__init__").removesuffix(".__version__").split(".")
    return ".".join(words[:2]) if words[0].startswith("mcmc_") else words[0]


def imports():
    """Pairs of the part that imports and the part or package imported."""
    for path in SOURCES:
        importer = part_of(".".join(path.relative_to(ROOT).with_suffix("").parts))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((importer, part_of(alias.name)) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                for alias in node.names:
                    inner = part_of(f"{node.module}.{alias.name}")
                    yield importer, inner if inner in DEPTH else part_of(node.module)


@pytest.fixture(scope="module")
def pairs():
    return set(imports())


def test_imports_point_down(pairs):
    assert not [(user, used) for user, used in pairs if used in DEPTH and DEPTH[used] < DEPTH[user]]


def test_only_pages_the_dashboard_and_the_launcher_import_streamlit(pairs):
    users = {user for user, used in pairs if used == "streamlit"}
    assert users == {"app", "pages", "mcmc_lab.dashboard", "mcmc_lab.cli"}


def test_the_core_needs_numpy_alone_but_scipy_for_its_numerics_and_pandas_for_its_frames(pairs):
    allowed = {"numpy", *DEPTH, *sys.stdlib_module_names}
    others = {(user, used) for user, used in pairs if user.startswith("mcmc_core") and used not in allowed}
    assert others == {
        ("mcmc_core.numerics", "scipy"),
        ("mcmc_core.numerics", "threadpoolctl"),
        ("mcmc_core.base", "pandas"),
    }


def test_no_two_classes_in_the_core_share_a_name():
    texts = [path.read_text(encoding="utf-8") for path in (ROOT / "mcmc_core").rglob("*.py")]
    names = Counter(name for text in texts for name in re.findall(r"(?m)^ *class (\w+)[(:]", text))
    assert "Target" in names
    assert [name for name, count in names.items() if count > 1] == []


def test_no_code_branches_on_the_name_of_a_distribution():
    comparison = re.compile(r"family\.name (==|!=|in|not in) |family\.name\]|\.get\([\w.]*family\.name")
    assert [path.name for path in SOURCES if comparison.search(path.read_text(encoding="utf-8"))] == []


def test_nothing_calls_eval_or_exec():
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in SOURCES)
    names = {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}
    assert not names & {"eval", "exec"}


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (["fit", "input.csv"], "dose,n,responses\n1,20,2\n2,20,9\n3,20,17\n"),
        (["chain", "input.csv"], "0.5,0.5\n0.1,0.9\n"),
        (["diagnose", "input.csv"], "x\n" + "\n".join(str(i * 7 % 23) for i in range(50))),
        (["sample", "exp(-x^2)", "--draws", "400"], ""),
    ],
)
def test_commands_import_no_streamlit_plotly_or_pandas(words, text, tmp_path):
    (tmp_path / "input.csv").write_text(text)
    command = [sys.executable, "-X", "importtime", "-m", "mcmc_lab", *words]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"streamlit", "plotly", "pandas"}
