import csv
import io

import numpy as np
import pandas as pd
import pytest

from mcmc_core.base import InputError
from mcmc_lab.readers.draws import Layout, read_draws
from mcmc_lab.readers.table import ChoiceNeeded
from mcmc_lab.tools.draws.export import draws_csv

DRAWS = np.random.default_rng(0).normal(size=(2, 12, 2))
CLEAN = draws_csv(DRAWS, ["mu", "tau"])
FRAME = pd.DataFrame(
    [(c + 1, d + 1, *DRAWS[c, d]) for c, d in np.ndindex(2, 12)], columns=["chain", "draw", "mu", "tau"]
)
ONE = FRAME[FRAME.chain == 1][["mu", "tau"]]


def read(*texts, warmup=0, **options):
    files = [(f"f{k}.csv", t.encode() if isinstance(t, str) else t) for k, t in enumerate(texts, 1)]
    return read_draws(files, warmup=warmup, layout=Layout(**options))


def saved(values, **options):
    text = io.StringIO()
    np.savetxt(text, values, **options)
    return text.getvalue()


def workbook(frame):
    data = io.BytesIO()
    frame.to_excel(data, index=False)
    return data.getvalue()


def stan(chain, *, warmup=0, thin=1, adapted=True, method="sample"):
    def rows(values, divergent):
        return [f"-7.3,0.9,0.8,2,3,{int(k < divergent)},7.7,{a},{b}" for k, (a, b) in enumerate(values)]

    lines = [
        "# stan_version_major = 2",
        f"# method = {method} (Default)",
        f"#     num_warmup = {warmup or 1000}",
        f"#     save_warmup = {'true' if warmup else 'false (Default)'}",
        f"#     thin = {thin}",
        "lp__,accept_stat__,stepsize__,treedepth__,n_leapfrog__,divergent__,energy__,mu,tau",
        *rows(np.full((warmup, 2), 99.0)[::thin], divergent=5),
        *(["# Adaptation terminated", "# Step size = 0.8", "# 0.5, 0.6"] if adapted else []),
        *rows(chain, divergent=1),
        "# ",
        "#  Elapsed Time: 0.005 seconds (Warm-up)",
    ]
    return "\n".join(lines)


@pytest.mark.parametrize(
    "texts",
    [
        [CLEAN],
        ["\ufeff" + CLEAN.replace("\n", "\r\n")],
        ["Run of 3 May\n\n" + CLEAN + "\nMade with our sampler\n"],
        [FRAME.to_csv(sep=";", decimal=",", index=False)],
        [FRAME.to_csv()],
        [FRAME.astype(float).to_csv(index=False)],
        [FRAME.sort_values("mu").to_csv(index=False)],
        [FRAME.sort_values("draw").drop(columns="draw").sort_index().to_csv(index=False)],
        [FRAME.assign(chain=FRAME.chain.map({1: "A", 2: "B"}), note="ok").to_csv(index=False)],
        [
            FRAME[["mu", "tau", "chain", "draw"]]
            .set_axis(["mu", "tau", ".chain", ".iteration"], axis=1)
            .to_csv()
        ],
        [pd.concat([FRAME.assign(warmup=True, mu=99), FRAME.assign(warmup=False)]).to_csv(index=False)],
        [workbook(FRAME)],
        [
            pd.DataFrame(chain, pd.Index(range(0, 6000, 500), name="state"), ["mu", "tau"]).to_csv(sep="\t")
            for chain in DRAWS
        ],
        [ONE.to_csv(index=False), FRAME[FRAME.chain == 2][["tau", "mu"]].to_csv(index=False)],
        [ONE.to_csv(sep=" ", index_label=False), saved(DRAWS[1], header="mu tau")],
        [stan(chain) for chain in DRAWS],
        [stan(chain, warmup=7) for chain in DRAWS],
        [stan(chain, warmup=7, thin=2, adapted=False) for chain in DRAWS],
    ],
)
def test_ordinary_forms_give_the_same_draws(texts):
    trace = read(*texts).trace
    assert trace.names == ("mu", "tau")
    np.testing.assert_allclose(trace.draws, DRAWS, rtol=1e-15)


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        (saved(DRAWS[0]), ("x1", "x2"), DRAWS[:1]),
        (saved(DRAWS[0, :, 0]), ("x",), DRAWS[:1, :, :1]),
        (ONE.to_csv(header=False), ("x1", "x2"), DRAWS[:1]),
        (pd.DataFrame(DRAWS[0]).to_csv(), ("0", "1"), DRAWS[:1]),
        (pd.DataFrame(DRAWS[0]).to_csv(index=False), ("0", "1"), DRAWS[:1]),
        (ONE.mu.to_csv(index=False, sep=";", decimal=","), ("mu",), DRAWS[:1, :, :1]),
        (ONE.set_axis(["step", "tau"], axis=1).to_csv(index=False), ("step", "tau"), DRAWS[:1]),
        (ONE.set_axis(["mu", "chains"], axis=1).to_csv(index=False), ("mu", "chains"), DRAWS[:1]),
        ("samples\n3\n0\n3\n1\n", ("samples",), [[[3], [0], [3], [1]]]),
        (ONE.set_axis(["Chain 1", "Chain 2"], axis=1).to_csv(index=False), ("x",), DRAWS[0].T[:, :, None]),
    ],
)
def test_plain_columns(text, names, expected):
    trace = read(text).trace
    assert trace.names == names
    np.testing.assert_array_equal(trace.draws, expected)


def test_names_stay_text_and_come_back():
    names = ["=1+1", 'a,"b"', "<img src=x>", "chain", "draw"]
    draws = np.random.default_rng(1).normal(size=(2, 5, 5)) * 1e-300
    text = draws_csv(draws, names)
    assert next(csv.reader(io.StringIO(text)))[2] == "'=1+1"
    assert read(text).trace.names == tuple(names)
    np.testing.assert_array_equal(read(text).trace.draws, draws)


def test_stan_divergences_are_counted_after_warm_up_only():
    draws = read(*(stan(chain, warmup=7) for chain in DRAWS))
    assert draws.trace.divergences == 2
    assert "Saved warm-up was left out." in draws.notes


@pytest.mark.parametrize(
    ("setting", "depth", "hits"), [("", 10, 3), ("", 9, 0), ("", 11, 0), ("# max_depth = 6\n", 6, 3)]
)
def test_draws_at_stans_maximum_tree_depth_are_counted(setting, depth, hits):
    text = setting + stan(DRAWS[0]).replace("0.8,2,", f"0.8,{depth},", 3)
    assert read(text).trace.max_tree_depth_hits == hits


@pytest.mark.parametrize("name", ["('sample_stats', 'diverging')", "numerical_error"])
def test_other_samplers_divergences_are_counted(name):
    extra = {name: FRAME.draw == 3, "('sample_stats', 'energy')": 7.7}
    trace = read(FRAME.assign(**extra).to_csv(index=False)).trace
    assert (trace.names, trace.divergences) == (("mu", "tau"), 2)


def test_missing_draws_keep_their_place():
    values = read("a,b\nNA,1.5\n2.5,\n3.5,inf\n4.5,nan\n").trace.draws[0]
    np.testing.assert_array_equal(values, [[np.nan, 1.5], [2.5, np.nan], [3.5, np.inf], [4.5, np.nan]])


@pytest.mark.parametrize(
    "text",
    [
        pd.DataFrame({"a": [0.5, None, 0.7, 0.1]}).to_csv(index=False),
        workbook(pd.DataFrame({"a": [0.5, None, 0.7, 0.1]})),
        "chain1\n0.5\n\n0.7\n# a remark\n0.1\n",
    ],
)
def test_an_empty_cell_in_a_lone_column_is_a_missing_draw(text):
    np.testing.assert_array_equal(read(text).trace.draws.ravel(), [0.5, np.nan, 0.7, 0.1])


@pytest.mark.parametrize("text", ["\n\na\n\n0.5\n0.7\n0.1\n\n\n", "a\r\r\n0.5\r\r\n0.7\r\r\n0.1\r\r\n"])
def test_blank_margins_and_double_spacing_are_harmless(text):
    assert read(text).trace.draws.ravel().tolist() == [0.5, 0.7, 0.1]


def test_a_shuffled_file_keeps_its_warm_up_marks():
    text = FRAME.assign(tune=FRAME.draw <= 5).sort_values("mu").to_csv(index=False)
    np.testing.assert_array_equal(read(text).trace.draws, DRAWS[:, 5:])


def test_skipped_rows_are_reported():
    roles = read("Our run\na,b\n0.5,0.2\n0.7,0.4\n0.1,0.3\nthe,end\n").roles
    assert (roles.header_rows, roles.left_out) == ((2,), (1, 6))
    assert any("gaps" in note for note in read("draw,a\n1,0.5\n2,0.7\n9,0.1\n").notes)


def test_warm_up_is_set_aside_on_request():
    np.testing.assert_array_equal(read(CLEAN, warmup=5).trace.draws, DRAWS[:, 5:])
    with pytest.raises(InputError, match="leaves none"):
        read(CLEAN, warmup=12)


def test_a_lone_comma_is_asked_about():
    text = "0,52\n-1,07\n2,5\n0,11\n"
    with pytest.raises(ChoiceNeeded):
        read(text)
    assert read(text, decimal="comma").trace.draws.ravel().tolist() == [0.52, -1.07, 2.5, 0.11]
    assert read(text, decimal="point").trace.draws.shape == (1, 4, 2)


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ([FRAME[:-1].to_csv(index=False)], 'chain "1" has 12 draws, and chain "2" has 11'),
        ([stan(DRAWS[0]), stan(DRAWS[1, :5])], '"f1.csv" has 12 draws, and "f2.csv" has 5'),
        (["chain1,chain2\n0.1,0.2\n0.3,0.4\n0.5,\n"], "unequal length"),
        ([CLEAN, CLEAN.replace("tau", "sigma")], '"f2.csv" has a column "sigma"'),
        ([CLEAN + "2,13,0.4"], "Row 26 stops after 3"),
        ([CLEAN + "2,13,0.4,oops"], 'Row 26, column 4 holds "oops"'),
        (["a,b\n#DIV/0!,0.4\n0.1,0.2\n0.3,0.5\n"], 'Row 2, column 1 holds "#DIV/0!"'),
        (["a,b\n0.4,about 1\n0.1,0.2\n0.3,0.5\n"], 'Row 2, column 2 holds "about 1"'),
        ([CLEAN + "2,13,0,4,0,5"], "no name"),
        ([CLEAN + ",13,0.4,0.5"], "names no chain"),
        ([FRAME.drop(columns="chain").to_csv(index=False)], "Rows 2 and 14 are both draw"),
        ([FRAME.melt(["chain", "draw"]).assign(b=0.5).to_csv(index=False)], "lists parameters"),
        ([FRAME.melt(["chain", "draw"])[:-1].to_csv(index=False)], '"tau" has 11 in chain "2"'),
        ([CLEAN + "2,12,0.4,0.5"], "Rows 25 and 26 are both draw.*Delete one"),
        ([CLEAN.replace("tau", "mu")], 'Two columns are called "mu"'),
        ([FRAME[["chain", "draw"]].to_csv(index=False)], "No column holds"),
        (["chain,draw,x\n"], "no draws"),
        ([stan(DRAWS[0], method="variational")], "runs no chain"),
        ([stan(DRAWS[0], warmup=7) + "\n" + stan(DRAWS[1], warmup=7).split("tau\n")[1]], "second run"),
        (["\n".join(stan(chain, warmup=7, adapted=False) for chain in DRAWS)], "second run"),
        ([FRAME.assign(tune=FRAME.mu > 0).to_csv(index=False)], '"tune" seems to mark warm-up'),
        ([ONE.assign(tune=ONE.mu > 0).to_csv(index=False)], '"tune" seems to mark warm-up'),
        ([stan([], warmup=7, adapted=False)], "before warm-up"),
        ([CLEAN] * 33, "32 files"),
        ([bytes(17 * 2**20)] * 5, "80 MB"),
    ],
)
def test_refusals_name_the_cause(texts, cause):
    with pytest.raises(InputError, match=cause):
        read(*texts)


def test_counts_are_written_as_whole_numbers():
    draws = np.array([[[7.0, 1.0, 1e300], [8.0, 0.5, np.inf]]])
    assert draws_csv(draws, ["k", "p", "z"]).splitlines()[1:] == ["1,1,7,1.0,1e+300", "1,2,8,0.5,inf"]
