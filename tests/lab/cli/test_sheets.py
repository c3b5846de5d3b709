import json
import re

import pytest

from benchmarks.planted import WRONG, Variant, hand_in, marking_arguments
from mcmc_lab.cli import main
from mcmc_lab.workshop.homework import sheets


@pytest.mark.parametrize("sheet", sheets().values(), ids=sheets())
def test_the_sheets_command_passes_its_solution_and_finds_each_planted_mistake(
    sheet, tmp_path, monkeypatch, capsys
):
    printed = hand_in(Variant(sheet.name, "", {}), tmp_path, 0)
    mistakes = [variant for variant in WRONG if variant.sheet == sheet.name]
    for seed, variant in enumerate(mistakes, start=1):
        hand_in(variant, tmp_path, seed)
    monkeypatch.chdir(tmp_path)
    assert main([*marking_arguments(sheet.name), "--json"]) == 0
    right, *wrong = json.loads(capsys.readouterr().out)["submissions"]

    assert (right["verdict"], right["suspects"], right["warnings"]) == ("agrees", [], [])
    assert mistakes
    for variant, result in zip(mistakes, wrong, strict=True):
        expected = "never_repeats" if "near-right" in variant.label else "disagrees_with_exact"
        assert result["warnings"][0]["code"] == expected, variant.label
        blamed = {name.partition("[")[0] for name in result["suspects"]}
        if "Stale" in variant.label:  # the two updates look alike, so both are named
            assert variant.fault in blamed and result["likely_mistakes"][0]["code"] == "stale_values"
        elif variant.fault:
            assert blamed == {variant.fault}, variant.label

    answers = [float(figure) for figure in re.findall(r"\*\*([-\d.]+)\*\*", sheet.marking)]
    assert list(map(float, printed.split())) == pytest.approx(answers, rel=0.04, abs=0.025)
    columns = (tmp_path / "submissions" / "0.csv").read_text().partition("\n")[0].split(",")
    assert f"```\n{','.join(columns[:4])}" in sheet.text


@pytest.mark.parametrize("sheet", sheets().values(), ids=sheets())
def test_the_starter_runs_up_to_the_students_part(sheet, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in sheet.handed_out.items():
        (tmp_path / name).write_text(content)
    with pytest.raises(NotImplementedError):
        exec(sheet.handed_out[f"{sheet.name}_starter.py"], {})
    assert "SOLUTION" not in sheet.to_print and "Answers" not in sheet.to_print
