import os
import subprocess
import sys

from mcmc_lab.cli import chain, main


def test_ctrl_c_ends_quietly(monkeypatch, capsys):
    def interrupt(args):
        raise KeyboardInterrupt

    monkeypatch.setattr(chain, "run", interrupt)
    assert main(["chain", "matrix.csv"]) == 130
    assert capsys.readouterr() == ("", "")


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "matrix.csv").write_text("0,1\n1,0\n")
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "mcmc_lab", "chain", tmp_path / "matrix.csv"]
    whole = subprocess.run(command, capture_output=True, check=True)
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, whole.stderr)  # the columns' roles, and no complaint
