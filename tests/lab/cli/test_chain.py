import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mcmc_lab.cli import main

OZ = ",rain,nice,snow\nrain,1/2,1/4,1/4\nnice,1/2,0,1/2\nsnow,1/4,1/4,1/2\n"
RUIN = "1,0,0,0,0\n3/5,0,2/5,0,0\n0,3/5,0,2/5,0\n0,0,3/5,0,2/5\n0,0,0,0,1\n"


@pytest.fixture
def chain(tmp_path, capsys):
    def run(text, *flags):
        file = tmp_path / "matrix.csv"
        file.write_text(text, encoding="utf-8")
        return main(["chain", str(file), *flags]), *capsys.readouterr()

    return run


def test_json_of_an_irreducible_chain(chain):
    status, out, err = chain(OZ, "--json")
    result = json.loads(out)
    assert (status, err) == (0, "")
    assert result["states"] == ["rain", "nice", "snow"]
    assert result["classes"] == [{"states": result["states"], "recurrent": True, "period": 1}]
    assert result["irreducible"] is result["reversible"] is True
    assert_allclose([*result["stationary"], result["limiting"]], [[0.4, 0.2, 0.4]] * 2)
    assert (result["eigenvalues"], result["mixing_time"]) == ([[1, 0], [0.25, 0], [-0.25, 0]], 1)
    assert_allclose(result["distance"][:3], [[0, 0.8], [1, 0.2], [2, 0.05]])


def test_json_of_an_absorbing_chain(chain):
    result = json.loads(chain(RUIN, "--json")[1])
    assert result["limiting"] is result["reversible"] is None
    assert result["stationary"] == [[1, 0, 0, 0, 0], [0, 0, 0, 0, 1]]
    assert result["absorption"][2] == pytest.approx([9 / 13, 4 / 13])
    assert result["mean_steps"][2] == pytest.approx(50 / 13)
    assert result["mean_return"] == [1, None, None, None, 1]
    assert result["mean_first_passage"][2] == [None, None, 0, None, None]


def test_passage_times_and_a_power(chain):
    lines = [line.split() for line in chain(OZ, "--power", "6")[1].splitlines()]
    assert ["rain", "0", "4", "3.33333"] in lines
    assert ["rain", "0.400146", "0.199951", "0.399902"] in lines  # 1639, 819 and 1638 in 4096
    assert json.loads(chain(OZ, "--power", "2", "--json")[1])["power"][1] == [0.375, 0.25, 0.375]


def test_the_table_gives_ends_and_waits(chain):
    out = chain(RUIN)[1]
    assert "of 3 classes, 2 are closed" in out
    assert ["2", "2", "0", "0.692308", "0.307692", "3.84615", "may", "never"] in map(
        str.split, out.splitlines()
    )
    passage = out.partition("first-passage")[2].splitlines()
    assert passage[4].split()[:2] == ["2", "3.84615"] and "inf" not in out and "never mixes" in out
    assert "ends in 0  ends in 4" in out


def test_many_closed_classes_do_not_widen_the_table(chain):
    matrix = np.eye(20)
    matrix[0, :3] = 0, 0.25, 0.75
    out = chain("\n".join(",".join(map(str, row)) for row in matrix))[1]
    assert ["0", "1", "0", "2", "0.75", "1", "may", "never"] in map(str.split, out.splitlines())


def test_a_periodic_chain_is_said_to_cycle(chain):
    assert "cycles with period 2" in chain("0,1\n1,0")[1]


def test_a_bad_row_exits_with_its_sum(chain):
    status, out, err = chain(OZ.replace("nice,1/2", "nice,1/4"))
    assert (status, out) == (2, "")
    assert "Row 3 (nice) sums to 0.75" in err
