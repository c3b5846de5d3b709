import re
from dataclasses import replace

import arviz as az
import numpy as np
import pytest
from scipy import stats

from mcmc_core.samplers import RandomWalk
from mcmc_core.samplers.catalogue import SAMPLERS, SamplerEntry
from mcmc_core.teaching.targets import correlated
from mcmc_lab.lesson_kit import links
from mcmc_lab.lessons.compare import LESSON, standings
from mcmc_lab.lessons.compare.dimension import DIMENSIONS, efficiencies
from mcmc_lab.lessons.compare.race import RUNS, enter
from mcmc_lab.lessons.compare.sections import all_draws_csv
from tests.lessons import beats_of, runs_of

WINNERS = {"modes": "tempering", "fifty": "hmc", "drug": "independence", "pumps": "gibbs", "funnel": "slice"}


run = runs_of(LESSON)


def winners(runners):
    return [runner.name for runner in standings.winners(runners)]


def results(runners):
    return {row[0]: row[1] for row in standings.rows(runners)}


@pytest.mark.parametrize("seed", range(1, 4))
@pytest.mark.parametrize("scenario", WINNERS)
def test_each_race_has_its_own_winner(scenario, seed):
    outcome = run(scenario, seed=seed)
    assert winners(outcome.detail) == [WINNERS[scenario]]
    assert outcome.verdict.text.startswith(f"{SAMPLERS[WINNERS[scenario]].label} wins")


def test_a_high_ess_in_one_mode_loses():
    walk, hmc, tempering = runners = run("modes").detail
    assert hmc.efficiency > walk.efficiency > 3 * tempering.efficiency
    assert hmc.rhat < 1.01
    assert results(runners) == {"Tempering": "wins", "HMC": "wrong answer", "Random walk": "wrong answer"}
    assert winners([walk, hmc]) == []
    assert standings.verdict([walk, hmc]).text.startswith("No winner")


def test_a_slightly_wrong_sampler_loses_even_with_the_smallest_error():
    target = correlated()
    shifted = replace(target, log_density=lambda points: target.log_density(points - 0.12))
    wrong, slow = enter("independence", shifted, 3000, 1), enter("random-walk", target, 1000, 1)
    assert wrong.error < slow.error
    assert winners([wrong, slow]) == ["random-walk"]
    assert "against" not in standings.verdict([wrong, slow]).text


@pytest.mark.parametrize("seed", range(1, 4))
@pytest.mark.parametrize(
    "formula",
    [
        "0.97*exp(-x^2/2) + 0.03*exp(-(x-30)^2/2)",
        "0.995*exp(-x^2/2) + 0.005*exp(-(x-30)^2/2)",  # only the mean shows it
        "0.98*exp(-x^2/2) + 0.02*10/pi^0.5/(1+(x-30)^2)*(x>30)/2",  # there is no mean
    ],
)
def test_missing_a_small_far_mode_is_a_wrong_answer(formula, seed):
    outcome = run(target="own", formula=formula, budget=3000, second="hmc", third="none", seed=seed)
    assert all(runner.draws.max() < 10 for runner in outcome.detail)
    assert set(results(outcome.detail).values()) == {"wrong answer"}
    assert outcome.verdict.text.startswith("No winner")


@pytest.mark.parametrize("target", ["normal", "gamma", "correlated", "heavy-tails", "drug"])
def test_samplers_that_mix_are_not_called_wrong(target):
    outcome = run(target=target, first="adaptive", second="slice", third="hmc", fourth="independence")
    assert "wrong answer" not in results(outcome.detail).values()


def test_runs_that_scatter_widely_win_nothing():
    runner = enter("random-walk", correlated(), 500, 1)
    either_side = np.resize([0.3, -0.3], RUNS)[:, None] * np.ones_like(runner.misses)
    assert results([replace(runner, misses=either_side)]) == {"Random walk": "far off"}


def test_one_sampler_ties_with_itself():
    twins = [enter("adaptive", correlated(), 1000, seed) for seed in range(3)]
    assert standings.verdict(twins).text.startswith("Too close to call")


def test_the_tables_figures_agree_with_scipy_and_arviz():
    runner = enter("mala", correlated(), 2000, 1)
    levels = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
    shares = (runner.draws[..., None] <= stats.norm.ppf(levels)).mean(axis=1)
    x, y = np.moveaxis(runner.draws, -1, 0)
    assert runner.error == pytest.approx(100 * np.sqrt(np.mean((shares - levels) ** 2)), rel=1e-5)
    assert runner.efficiency == pytest.approx(1000 * min(az.ess(x), az.ess(y)) / (RUNS * 2000))
    assert runner.rhat == pytest.approx(max(az.rhat(x), az.rhat(y)))


@pytest.mark.parametrize("name", SAMPLERS)
def test_every_sampler_spends_its_budget_and_no_more(name):
    runner = enter(name, correlated(), 1000, 1)
    assert 900 < runner.cost[-1] <= 1000
    assert 300 <= runner.cost[runner.first_kept - 1] < 450


@pytest.mark.parametrize(("name", "price"), [("random-walk", 1), ("gibbs", 2), ("mala", 3), ("tempering", 5)])
def test_a_step_costs_what_the_rules_say(name, price):
    assert set(np.diff(enter(name, correlated(), 500, 1).cost[1:])) == {price}


def test_a_sampler_too_costly_for_the_budget_is_listed_and_not_ranked():
    outcome = run(target="drug", budget=500, first="gibbs", second="independence", third="none")
    assert results(outcome.detail) == {"Independence": "wins", "Gibbs": "no draw in budget"}


@pytest.mark.parametrize("target", ["drug", "ring", "banana"])
def test_a_handful_of_draws_is_explained_and_not_called_wrong(target):
    outcome = run(target=target)
    assert results(outcome.detail)["Gibbs"] in ("too few draws", "no draw in budget")
    assert "Gibbs" not in outcome.verdict.text
    assert "numerically" in outcome.remarks[0]


@pytest.mark.parametrize("target", ["normal", "two-modes", "own"])
def test_gibbs_cannot_win_by_reading_the_answer(target):
    outcome = run(target=target)
    assert results(outcome.detail)["Gibbs"] == "direct sampling"
    assert "Gibbs" not in outcome.verdict.text


def test_a_catalogue_line_is_enough_to_enter_the_race(monkeypatch):
    monkeypatch.setitem(SAMPLERS, "new", SamplerEntry("Newcomer", RandomWalk))
    assert "Newcomer" in results(run(first="new").detail)


def test_a_random_walks_efficiency_falls_as_one_over_the_dimension_and_hmcs_far_less():
    walk, hmc = (
        np.polyfit(np.log(DIMENSIONS), np.log(efficiencies(n)), 1)[0] for n in ("random-walk", "hmc")
    )
    assert walk == pytest.approx(-1, abs=0.25)
    assert walk + 0.3 < hmc < 0


def test_the_whole_race_downloads():
    outcome = run(budget=500)
    header, *rows = (row.split(",") for row in all_draws_csv(outcome.detail, outcome.names).splitlines())
    assert header == ["sampler", "chain", "draw", "x", "y"]
    for runner in outcome.detail:
        saved = [list(map(float, row[3:])) for row in rows if row[0] == runner.name]
        assert np.array_equal(saved, runner.draws.reshape(-1, 2))


def test_the_key_view_names_the_story_as_well_as_a_close_up():
    assert links.read(LESSON, {"view": "story"}) == links.Link(view={"view": "story"})
    assert links.read(LESSON, {"view": "slice"}) == links.Link({"view": "slice"})


@pytest.fixture(scope="module")
def beats():
    return beats_of(LESSON.route)


def lines(panel):
    return {layer.label: layer.columns()["y"] for layer in panel.layers if layer.mark == "line"}


def test_in_the_story_hmc_wins_the_ridge_with_fewer_steps(beats):
    steps, errors = beats["cost"].scene.captions[0].columns, lines(beats["score"].scene.panels[0])
    assert 3 * steps["hmc"][-1] < steps["walk"][-1]
    assert 1.2 * errors["HMC"][-1] < errors["Random walk"][-1]


def test_in_the_story_the_winner_changes_with_the_dimension(beats):
    errors = lines(beats["dimensions"].scene.panels[0])
    assert np.all(errors["Independence"][:4] < errors["HMC"][:4])
    assert errors["Independence"][-1] > 2 * errors["HMC"][-1]
    assert errors["HMC"][-1] < 1.5 * errors["HMC"][0]


def test_in_the_story_the_highest_ess_loses_and_the_cold_chain_crosses(beats):
    hmc, tempering = (float(n.replace(",", "")) for n in re.findall(r"([\d,]*\d) for", beats["race"].text))
    shares = re.search(r"got (\d+)% of HMC's draws, and (\d+)%", beats["race"].action.guesses[0].reason)
    assert hmc > 10 * tempering
    assert abs(int(shares[1]) - 65) > 2 * abs(int(shares[2]) - 65)
    assert "HMC's is 1.0" in beats["race"].action.guesses[1].reason
    hot, cold = (lines(panel)[""] for panel in beats["tempering"].scene.panels)
    assert np.mean(np.abs(hot) < 2) > 0.1 > np.mean(np.abs(cold) < 2)
    assert np.count_nonzero(np.diff(cold > 0)) >= 3
