import errno
import os
from pathlib import Path

import pytest

from mcmc_core.base import InputError
from mcmc_lab.cli import main
from mcmc_lab.tools.saving import CSV, HTML, PNG, SVG, check_outputs, save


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
        check_outputs((link, CSV), inputs=[table])


@pytest.mark.parametrize("kind", [HTML, SVG, PNG])
def test_a_file_of_another_kind_is_not_replaced(table, kind):
    with pytest.raises(InputError, match=f"is not {kind.name}"):
        check_outputs((table, kind))


def test_our_own_output_is_replaced_whatever_its_name(tmp_path):
    command = ["sample", "exp(-x^2)", "--draws", "40", "--warmup", "10", "--out", str(tmp_path / "draws.txt")]
    assert main(command) == main(command) == 0


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    check_outputs((pipe, CSV))
    save(pipe, "draws")
    assert os.read(reader, 10) == b"draws"
    os.close(reader)


def test_a_missing_folder_is_found_before_any_other_work(tmp_path, capsys):
    assert main(["sample", "not a formula", "--out", str(tmp_path / "absent" / "draws.csv")]) == 2
    assert "no folder" in capsys.readouterr().err
