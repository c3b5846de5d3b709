import json
import math

import pytest

from mcmc_core import estimate
from mcmc_lab.cli import main


def test_the_json_holds_what_python_gives(capsys):
    assert (
        main(["estimate", "1/(1 + x)", "--bounds", "0", "1", "--control", "x", "--seed", "3", "--json"]) == 0
    )
    result = json.loads(capsys.readouterr().out)
    assert result["exact"] == pytest.approx(math.log(2))
    methods = estimate("1/(1 + x)", bounds=[(0, 1)], control="x", seed=3).methods
    assert result["methods"] == {
        name: {
            "estimate": each.estimate,
            "se": each.se,
            "variance_ratio": each.variance_ratio,
            "warnings": [],
        }
        for name, each in methods.items()
    }


def test_an_unseen_event_is_printed_with_no_error_bar(capsys):
    assert main(["estimate", "x > 4.5", "--under", "dnorm(x, 0, 1)", "--proposal", "dnorm(x, 4.5, 1)"]) == 0
    out, err = capsys.readouterr()
    assert "exact: 3.39767" in out
    assert ["direct", "0", "none", "none"] in [line.split() for line in out.splitlines()]
    assert err.count("never seen") == 1


def test_bounds_may_be_constants_and_are_shown_with_their_variables(capsys):
    assert (
        main(["estimate", "v*cos(u)", "--bounds", "0", "2", "--bounds", "-pi/2", "pi/2", "--draws", "100"])
        == 0
    )
    assert capsys.readouterr().out.startswith("v: from 0 to 2\nu: from -1.5707963 to 1.5707963\nexact: 4\n")
