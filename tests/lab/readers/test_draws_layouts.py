"""Files that hold several chains, or more than draws, without saying so."""

import json

import arviz as az
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from mcmc_core.base import InputError
from mcmc_lab.cli import main
from mcmc_lab.readers.draws import Layout, read_draws
from mcmc_lab.readers.roles import Overrides
from mcmc_lab.readers.table import ChoiceNeeded
from mcmc_lab.tools.draws.export import draws_csv
from tests.core.diagnostics.series import ar1
from tests.spreadsheets import workbook

RNG = np.random.default_rng(0)
DRAWS = RNG.normal(size=(3, 60, 2)) + np.array([0, 0, 4])[:, None, None]
FRAME = pd.DataFrame(
    [(c + 1, d + 1, *DRAWS[c, d]) for c, d in np.ndindex(3, 60)], columns=["chain", "draw", "mu", "tau"]
)
IN_TURNS = FRAME.sort_values(["draw", "chain"])
RUNS = FRAME.rename(columns={"chain": "run"})
LONG = FRAME.melt(["chain", "draw"])


def read(*contents, **layout):
    texts = [c.to_csv(index=False) if isinstance(c, pd.DataFrame) else c for c in contents]
    files = [(f"f{k}", t.encode() if isinstance(t, str) else t) for k, t in enumerate(texts)]
    return read_draws(files, layout=Layout(**layout))


def wide(pattern):
    names = enumerate(["mu", "tau"])
    return pd.DataFrame({pattern.format(n, c + 1): DRAWS[c, :, j] for j, n in names for c in range(3)})


def coda(chain):
    return "".join(f"{1001 + k}  {value}\n" for column in chain.T for k, value in enumerate(column))


def questions(*contents, **layout):
    try:
        read(*contents, **layout)
    except ChoiceNeeded as question:
        assert question.roles.columns
        return {question.setting: question.options}
    return {}


@pytest.mark.parametrize(
    "contents",
    [
        *([wide(p)] for p in ["{}_chain{}", "chain:{1}.{0}", "X{1}.{0}", "{} (Chain {})", "{}Chain{}"]),
        [RUNS],
        [RUNS.drop(columns="draw")],
        [RUNS.sort_values("mu")],
        [RUNS.rename(columns={"draw": "t"})],
        [RUNS.sort_values(["draw", "run"]).drop(columns="draw")],
        [RUNS.assign(run=RUNS.run.map({1: "a", 2: "b", 3: "c"}))],
        [LONG],
        [LONG.drop(columns="draw")],
        [LONG.rename(columns={"variable": "name"})],  # as tidyr's pivot_longer calls it
        [LONG.rename(columns={"variable": "Parameter"}).sort_values(["chain", "draw"])],
        ["mu 1 60\ntau 61 120\n", *map(coda, DRAWS)],
        [FRAME.assign(numerical_error=0.0, is_accept=1.0, step_size=FRAME.chain / 7)],
    ],
)
def test_the_chains_are_found(contents):
    draws = read(*contents)
    assert draws.trace.names == ("mu", "tau")
    assert_array_equal(draws.trace.draws, DRAWS)


@pytest.mark.parametrize("header", [["V1", "V2", "V3"], [0, 1, 2], ["run1", "run2", "run3"], False])
def test_unnamed_columns_that_would_disagree_as_chains_are_asked_about(header):
    text = pd.DataFrame(DRAWS[:, :, 0].T).to_csv(header=header, index=False)
    assert questions(text) == {"columns_are": ("chains", "parameters")}
    assert questions(text, columns_are="parameters") == questions(text, text) == {}
    assert_array_equal(read(text, columns_are="chains").trace.draws, DRAWS[:, :, :1])


@pytest.mark.parametrize("names", [["beta.1", "beta.2"], ["x1", "x2"], ["sidechain1", "sidechain2"]])
def test_numbered_parameters_stay_parameters(names):
    draws = read(pd.DataFrame(DRAWS[1:, :, 0].T, columns=names))
    assert list(draws.trace.names) == names


@pytest.mark.parametrize(
    "header", ["mu,tau,mu.1,tau.1,mu.2,tau.2", "mu_run1,tau_run1,mu_run2,tau_run2,mu_run3,tau_run3"]
)
def test_repeated_names_that_would_disagree_as_chains_are_asked_about(header):
    table = pd.DataFrame(np.hstack(DRAWS), columns=header.split(","))
    with pytest.raises(ChoiceNeeded, match='3 chains of "mu", "tau", or 6 parameters'):
        read(table)
    assert questions(table, columns_are="parameters") == {}
    chains = read(table, columns_are="chains").trace
    assert chains.names == ("mu", "tau")
    assert_array_equal(chains.draws, DRAWS)


@pytest.mark.parametrize("pattern", ["mu_{}", "Kette{}", "seed {}"])
def test_columns_that_differ_only_by_a_number_are_asked_about(pattern):
    table = pd.DataFrame(DRAWS[:, :, 0].T, columns=map(pattern.format, [1, 2, 3]))
    assert "columns_are" in questions(table)
    assert_array_equal(read(table, columns_are="chains").trace.draws, DRAWS[:, :, :1])


def test_chain_columns_among_others_are_asked_about():
    table = wide("{}_chain{}").assign(other=DRAWS[0, :, 0])
    assert questions(table) == {"columns_are": ("7=unused", "parameters")}
    chosen = read(table, parameter=("mu_chain1", "mu_chain2", "mu_chain3"))
    assert_array_equal(chosen.trace.draws, DRAWS[:, :, :1])


@pytest.mark.parametrize(("table", "setting"), [(FRAME, "stacked"), (IN_TURNS, "interleaved")])
def test_draw_numbers_that_all_repeat_are_asked_about(table, setting):
    with pytest.raises(ChoiceNeeded, match=r"CODA.*3 chains") as asked:
        read(table.drop(columns="chain"))
    assert (asked.value.setting, asked.value.options) == (setting, ("3",))
    assert_array_equal(read(table.drop(columns="chain"), **{setting: 3}).trace.draws, DRAWS)


def test_groups_of_unequal_size_are_asked_about():
    assert questions(RUNS.drop(columns="draw")[:-9]) == {"chain_column": ("run", "1=index", "1=parameter")}
    assert read(RUNS.drop(columns="draw"), chain_column="none", columns_are="parameters").trace.names == (
        "run",
        "mu",
        "tau",
    )


@pytest.mark.parametrize("walkers", [2, 5, 32])
def test_a_flattened_ensemble_is_asked_about(walkers):
    flat = pd.DataFrame({"mu": ar1(0.9, (walkers, 400)).T.ravel()})
    assert questions(flat) == {"interleaved": (str(walkers), "1")}
    assert questions(flat, interleaved=1) == {}


@pytest.mark.parametrize("rho", [-0.9, -0.5, 0, 0.5, 0.99])
def test_one_chain_is_not_taken_for_an_ensemble(rho):
    for chain in ar1(rho, (10, 500)):
        assert questions(pd.DataFrame({"mu": chain})) == {}


def test_weights_are_asked_about_and_repeat_their_rows():
    text = "weight,mu\n2,0.5\n0,0.9\n3,0.1\n"
    assert questions(text) == {"weights": ("weight", "none")}
    assert read(text, weights="weight").trace.draws.ravel().tolist() == [0.5, 0.5, 0.1, 0.1, 0.1]
    assert questions(text, weights="none") == {}
    for weight, cause in ("inf", "must be finite"), ("1e12", "make over"):
        with pytest.raises(InputError, match=cause):
            read(f"{text}{weight},0.3\n", weights="weight")


def test_only_arvizs_posterior_group_holds_parameters():
    group = {"mu": DRAWS[:, :, 0]}
    data = az.from_dict(group, log_likelihood=group, prior=group, warmup_posterior=group, save_warmup=True)
    draws = read(data.to_dataframe())
    assert_array_equal(draws.trace.draws, DRAWS[:, :, :1])
    assert {column.role for column in draws.roles.columns if "log_likelihood" in column.name} == {"unused"}


@pytest.mark.parametrize("others", [["chain", "draw", "mu"], ["chain", "mu"]])
def test_a_parameter_may_be_called_step(others):
    steps = RNG.poisson(8, len(FRAME))
    assert_array_equal(read(FRAME[others].assign(step=steps)).trace.draws[..., -1].ravel(), steps)


def test_a_fixed_column_is_a_stuck_parameter_unless_the_sampler_moves_all_at_once():
    assert read(FRAME.assign(sigma=1.5)).trace.names == ("mu", "tau", "sigma")


def test_rows_that_cannot_be_used_are_reported():
    rows = [["mu", "tau"], *DRAWS[0].tolist()]
    assert read(workbook({"a": [*rows, ["the", "end"]]})).roles.left_out == (62,)
    with pytest.raises(InputError, match="Row 62, column 1 is a formula with no saved value"):
        read(workbook({"a": [*rows, ["=A2", "=B2"]]}))


def test_the_limit_on_parameters_is_exact():
    values = RNG.normal(size=(20, 5001)).round(2) + np.arange(5001) + 0.001
    assert len(read(pd.DataFrame(values[:, 1:]).add_prefix("p")).trace.names) == 5000
    with pytest.raises(InputError, match="over 5,000 parameters"):
        read(pd.DataFrame(values).add_prefix("p"))


def test_the_command_asks_and_names_the_flag_and_each_goes_on(tmp_path, capsys):
    path = tmp_path / "lettered.csv"
    pd.DataFrame(DRAWS[:, :, 0].T, columns=list("ABC")).to_csv(path, index=False)
    FRAME.to_csv(tmp_path / "plain.csv", index=False)
    assert main(["diagnose", str(path), "--json"]) == 2
    out, err = capsys.readouterr()
    assert not out and "--columns-are chains" in err and 'Role parameter: columns 1-3 ("A", "B", "C")' in err
    assert main(["diagnose", str(path), "--json", "--columns-are", "chains"]) == 0
    rhat = json.loads(capsys.readouterr().out)["parameters"]["x"]["rhat"]
    assert rhat == pytest.approx(az.rhat(DRAWS[:, :, 0]))
    assert main(["diagnose", str(tmp_path), "--each", "--json"]) == 0
    asked, plain = json.loads(capsys.readouterr().out)["submissions"]
    assert "--columns-are chains" in asked["error"] and plain["chains"] == 3


@pytest.mark.parametrize("units", ["-,-,-,-", "---,---,---,---", "-,-,mg,1/s", ",,(mg),[s]", "–,–,–,–"])
def test_a_row_of_units_is_neither_a_draw_nor_the_header(units):
    draws = read(FRAME.to_csv(index=False).replace("\n", f"\n{units}\n", 1))
    assert draws.trace.names == ("mu", "tau")
    assert_array_equal(draws.trace.draws, DRAWS)
    assert draws.roles.header_rows == (1, 2)


def test_only_a_dash_under_the_header_is_a_unit():
    assert read("mu\n-\n0.5\n0.7\n").trace.draws.ravel().tolist() == [0.5, 0.7]
    for text in ("mu\nNA\n0.5\n0.7\n", "mu\n0.5\n-\n0.7\n", "mu,tau\n-,0.1\n0.5,0.2\n0.7,0.3\n"):
        assert np.isnan(read(text).trace.draws).sum() == 1


def test_chains_may_be_named_by_their_starts():
    assert_array_equal(read(FRAME.assign(chain=FRAME.chain - 0.5)).trace.draws, DRAWS)


def test_numbers_inside_text_are_pointed_at():
    with pytest.raises(InputError, match=r'Row 2, column 3 holds "np.float64\('):
        read(FRAME[["chain", "draw"]].assign(mu=[f"np.float64({mu})" for mu in FRAME.mu]))


def test_columns_numbered_from_one_have_a_header_and_other_numbers_are_said_to_be_a_draw():
    columns = pd.DataFrame(DRAWS[:, :, 0].T, columns=[1, 2, 3])
    assert_array_equal(read(columns, columns_are="chains").trace.draws, DRAWS[:, :, :1])
    assert read(columns.set_axis([0.1, 1, 10], axis=1), columns_are="chains").roles.header_rows == ()


def test_a_target_says_how_many_unnamed_columns_are_parameters():
    files = [("f", pd.DataFrame(DRAWS[0] + [0, 9]).to_csv(index=False).encode())]
    with pytest.raises(ChoiceNeeded):
        read_draws(files)
    assert read_draws(files, variables=["a", "b"]).trace.draws.shape == (1, 60, 2)


@pytest.mark.parametrize("chains", [1, 4])
def test_alike_parameters_beside_a_column_of_chains_get_no_question(chains):
    draws = RNG.normal(size=(chains, 200, 4))
    for names in ("A", "B", "C", "D"), ("x1", "x2", "x3", "x4"):
        assert_array_equal(read(draws_csv(draws, names)).trace.draws, draws)


def test_alike_columns_that_the_user_or_stan_calls_parameters_get_no_question():
    table = pd.DataFrame(RNG.normal(size=(100, 3)), columns=["z.1", "z.2", "z.3"])
    assert questions(table) and not questions(table.assign(lp__=0.5))
    trace = read(table.to_csv(header=False), parameter=("x2", "x3")).trace
    assert trace.names == ("x2", "x3")
    assert_array_equal(trace.draws[0], table.values[:, 1:])


def test_parameters_that_move_together_or_differ_get_no_question():
    draws = RNG.normal(size=(300, 3))
    stays = np.maximum.accumulate(np.arange(300) * (RNG.random(300) < 0.4))  # as Metropolis rejects
    for values in draws + draws[:, :1], draws[stays], draws * [1, 5, 25]:
        assert read(pd.DataFrame(values, columns=["V1", "V2", "V3"])).trace.draws.shape == (1, 300, 3)


def test_lettered_chains_in_two_modes_or_of_unequal_length_are_asked_about():
    table = pd.DataFrame(RNG.normal(size=(200, 4)), columns=list("ABCD"))
    assert "columns_are" in questions(table + np.array([0, 0, 9, 9]))
    assert "columns_are" in questions(table.assign(D=table.D[:150]))


@pytest.mark.parametrize("saving", [{"header": False, "index": False}, {}])
def test_a_chain_to_a_row(saving):
    four = np.vstack([DRAWS[:1, :, 1], DRAWS[:, :, 0]])  # the last has strayed
    assert_array_equal(read(pd.DataFrame(four).to_csv(**saving)).trace.draws[..., 0], four)
    assert "rows_are" in questions(pd.DataFrame(four[1:]).to_csv(**saving))


def test_a_parameter_to_a_row():
    rows = pd.DataFrame(DRAWS[0].T * [[1], [9]], index=["mu", "tau"])
    trace = read(rows.to_csv()).trace
    assert trace.names == ("mu", "tau")
    assert_array_equal(trace.draws, DRAWS[:1] * [1, 9])
    assert questions(rows.to_csv(index=False)) == {"rows_are": ("chains", "parameters")}


def test_rows_labelled_by_pairs_of_chain_and_draw():
    frame = FRAME[["mu", "tau"]].set_axis([str(pair) for pair in np.ndindex(3, 60)])
    assert_array_equal(read(frame.sort_values("mu").to_csv()).trace.draws, DRAWS)


def test_index_columns_give_each_parameter_only_the_indices_that_it_has():
    a, b = RNG.normal(size=(3, 60, 2)), RNG.normal(size=(3, 60, 3))
    data = az.from_dict(
        {"mu": DRAWS[:, :, 0], "a": a, "b": b}, coords={"site": ["x", "y"]}, dims={"a": ["site"]}
    )
    trace = read(data.posterior.to_dataframe().to_csv()).trace
    assert trace.names == ("mu", "a[x]", "a[y]", "b[0]", "b[1]", "b[2]")
    assert_array_equal(trace.draws, np.dstack([DRAWS[:, :, 0], a, b]))


def test_an_index_beside_a_list_of_parameters():
    parts = [LONG[LONG.variable == "mu"].assign(i=np.nan)]
    parts += [LONG[LONG.variable == "tau"].assign(i=i, value=lambda t, i=i: t.value * i) for i in (1, 2)]
    trace = read(pd.concat(parts).astype({"i": "Int64"})).trace
    assert trace.names == ("mu", "tau[1]", "tau[2]")
    assert_array_equal(trace.draws[..., 2], 2 * DRAWS[..., 1])


def test_a_column_that_may_name_chains_or_parts_is_asked_about():
    schools = FRAME.rename(columns={"chain": "school"})
    assert read(schools[schools.school < 3]).trace.draws.shape == (2, 60, 2)  # these two agree
    assert questions(schools) == {"chain_column": ("school", "1=index", "1=parameter")}
    assert read(schools, overrides=Overrides(role={1: "index"})).trace.draws.shape == (1, 60, 6)


def test_log_weights_are_asked_about_and_move_the_mean():
    theta = RNG.normal(size=4000)
    table = pd.DataFrame({"theta": theta, ".log_weight": -0.8 * theta})
    assert questions(table) == {"weights": (".log_weight", "none")}
    mean = np.average(theta, weights=np.exp(-0.8 * theta))
    assert read(table, weights=".log_weight").trace.draws.mean() == pytest.approx(mean, abs=0.02)


def test_a_code_among_draws_is_asked_about():
    coded = FRAME.assign(mu=FRAME.mu.mask(FRAME.index == 7, -999))
    assert questions(coded) == {"codes": ("missing", "numbers")}
    assert np.isnan(read(coded, overrides=Overrides(codes="missing")).trace.draws[0, 7, 0])


def test_empty_rows_between_equal_blocks_part_the_chains():
    blocks = "\n\n".join("\n".join(map(str, chain)) for chain in DRAWS[:, :, 0])
    assert_array_equal(read(blocks).trace.draws, DRAWS[:, :, :1])


def test_numbered_runs_are_asked_about_however_far_apart():
    with pytest.raises(ChoiceNeeded, match="2 chains"):
        read(pd.DataFrame({"Kette 1": DRAWS[0, :, 0], "Kette 2": DRAWS[2, :, 0]}))
