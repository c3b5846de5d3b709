import errno
import os
from pathlib import Path

import pytest

from mcmc_core.base import InputError
from mcmc_lab.cli import main
from mcmc_lab.tools.saving import DRAWS, check_outputs, save


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("dose,n,dead\n")
    return path


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(table, monkeypatch, failure):
    def fail(_):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((InputError, KeyboardInterrupt)):
        save(table, "new")
    assert table.read_text() == "dose,n,dead\n"
    assert list(table.parent.iterdir()) == [table]


def test_saving_keeps_permissions_and_symbolic_links(table):
    table.chmod(0o600)
    link = table.with_name("link.csv")
    link.symlink_to(table)
    save(link, b"\x89PNG")
    assert link.is_symlink() and table.read_bytes() == b"\x89PNG"
    assert table.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("make_link", [Path.hardlink_to, Path.symlink_to])
def test_the_input_is_recognised_through_a_link(table, make_link):
    link = table.with_name("link.csv")
    make_link(link, table)
    with pytest.raises(InputError, match="overwritten"):
        check_outputs((link, DRAWS), inputs=[table], force=True)


MODEL, FIT = ["model", "model.txt"], ["fit", "doses.csv"]
OUTPUTS = [  # a command, the file that it writes, and a user's own file of that name
    ([*MODEL, "--out", "a.csv"], "a.csv", b"height\n170\n"),
    (["sample", "exp(-x^2)", "--out", "a.csv"], "a.csv", b"chain,draw,x\n1,1,0.3\n"),
    ([*MODEL, "--script", "a.py"], "a.py", b"# My analysis\nfrom mcmc_core import fit_model\n"),
    ([*MODEL, "--pymc", "a.py"], "a.py", b"import pymc as pm\n"),
    ([*MODEL, "--arviz", "a.json"], "a.json", b'{"posterior": {"mu": [[1.0]]}}'),
    ([*MODEL, "--stan", "a.stan"], "a.stan", b"model {}"),
    ([*MODEL, "--stan", "a.stan"], "a.data.json", b'{\n  "N": 3\n}'),
    ([*FIT, "--report", "a.html"], "a.html", b"<!doctype html><title>My thesis</title>"),
    ([*FIT, "--script", "a.py"], "a.py", b'"""A model written by MCMC Lab for PyMC 5."""'),
    ([*FIT, "--figure", "a.svg"], "a.svg", b'<?xml version="1.0"?><svg></svg>'),
    ([*FIT, "--residuals", "a.png"], "a.png", b"\x89PNG\r\n\x1a\n"),
]


@pytest.mark.parametrize(("words", "name", "users_own"), OUTPUTS)
def test_only_force_replaces_a_file_that_we_did_not_write(
    words, name, users_own, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    Path("model.txt").write_text("height ~ normal(170, 10)")
    Path("doses.csv").write_text("dose,n,dead\n1,20,2\n2,20,9\n3,20,17\n")
    command, path = [*words, "--draws", "400"], Path(name)
    path.write_bytes(users_own)
    assert main(command) == 2
    assert path.read_bytes() == users_own and "--force" in capsys.readouterr().err
    assert main([*command, "--force"]) == 0
    assert path.read_bytes() != users_own
    assert main(command) == 0  # the file is ours now


def test_an_empty_file_is_replaced(table):
    table.write_text("")
    assert main(["sample", "exp(-x^2)", "--draws", "40", "--warmup", "10", "--out", str(table)]) == 0
    assert table.read_text().startswith("chain,draw,x")


def test_our_own_output_is_replaced_whatever_its_name(tmp_path):
    command = ["sample", "exp(-x^2)", "--draws", "40", "--warmup", "10", "--out", str(tmp_path / "draws.txt")]
    assert main(command) == main(command) == 0


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    check_outputs((pipe, DRAWS))
    save(pipe, "draws")
    assert os.read(reader, 10) == b"draws"
    os.close(reader)


def test_a_folder_is_no_name_for_a_stan_program(capsys):
    assert main([*MODEL, "--stan", "."]) == 2
    assert "it is a folder" in capsys.readouterr().err


def test_a_missing_folder_is_found_before_any_other_work(tmp_path, capsys):
    assert main(["sample", "not a formula", "--out", str(tmp_path / "absent" / "draws.csv")]) == 2
    assert "no folder" in capsys.readouterr().err
