"""A task passes whatever meets its stated goal, and names the true cause when a run falls short."""

import pytest

from mcmc_lab.lesson_kit import Task
from mcmc_lab.lessons import SYLLABUS, load

PASSES = None
# Changes to the settings that solve the task, and words of the fault.
CASES = {
    "hidden_labels/swap": [
        ({"sort": False}, PASSES),
        ({"spread": 1.0}, "traded places 0"),
        ({"model": "change-point"}, "Choose"),
    ],
    "model_checking/blind": [
        ({"steps": 50}, PASSES),
        ({"degree": 2}, "Keep the line"),
        ({"statistic": "bend"}, "still catches"),
    ],
    "why_sample/sceptic": [({"recovered": 100}, PASSES), ({"recovered": 26}, "only 0.9")],
    "inverse_transform/precision": [({"steps": 3000}, PASSES), ({"steps": 2000}, "still 0.02")],
    "inverse_transform/design": [
        ({"formula": "0<x<8", "steps": 50}, PASSES),
        ({"formula": "0<x<7"}, "3.5, not 4"),
    ],
    "rejection_importance/fit": [({"steps": 50}, PASSES), ({"envelope": 0.9}, "does not cover")],
    "markov_chains/three-quarters": [
        ({"matrix": "a,0.99,0.01\nb,0.03,0.97", "steps": 50}, PASSES),
        ({"matrix": "a,0.9,0.1\nb,0.2,0.8"}, "0.667"),
    ],
    "chains_to_mcmc/no-rejections": [
        ({"steps": 50}, PASSES),
        ({"weights": "A,1,0,1\nB,3,1,0"}, "50% of the proposals"),
    ],
    "metropolis_hastings/tune": [
        ({"side_by_side": True}, PASSES),
        ({"burn_in": 2000}, "Shorten the burn-in"),
        ({"steps": 2000}, "Use all 5,000"),
        ({"size": 1.0}, "too timid"),
        ({"size": 50.0}, "rejected too often"),
    ],
    "gibbs/ridge": [({"rho": 0.99}, PASSES), ({"steps": 200}, "too short"), ({"blocked": False}, "axes")],
    "drug_effect/round": [({"size": 2.5}, PASSES), ({"centred": False}, "change the ridge")],
    "drug_effect/prior": [
        ({"steps": 200}, PASSES),
        ({"prior": "normal", "sd_slope": 5.0}, "not look vague"),
        ({"prior": "sd-100"}, "still 3"),
    ],
    "break_it/hide": [({"seed": 4}, PASSES), ({"no_hastings": False}, "switch the mistake on")],
    "diagnostics/burn-in": [({"burn_in": 500}, PASSES), ({"burn_in": 20}, "Lengthen the burn-in")],
    "diagnostics/expose": [({"steps": 200}, PASSES), ({"starts": "together"}, "same mode")],
    "variance_reduction/rarer": [
        ({"proposal": "(x>6)*exp(-6*x)", "steps": 100}, PASSES),
        ({"steps": 1000}, "still"),
        ({"proposal": "dnorm(x, 1, 1)"}, "no error bar"),
    ],
    "hamiltonian/divergences": [({"leapfrog": 35}, PASSES), ({"step_size": 0.4, "steps": 200}, "diverged")],
    "hamiltonian/cheap": [
        ({"step_size": 0.8, "leapfrog": 2}, PASSES),
        ({"sampler": "nuts", "step_size": 1.0}, "longest trajectory has"),
        ({"leapfrog": 1}, "short of 60%"),
    ],
    "compare/modes": [
        ({"third": "none"}, PASSES),
        ({"first": "hmc"}, "cross the gap"),
    ],
    "ising/both-colours": [({"temperature": 1.0}, PASSES), ({"flips": "single"}, "Each needs 10")],
    "ising/harm": [({"noise": 0.3}, PASSES), ({"picture": "heart"}, "takes the wrong cells from")],
    "annealing/trip": [({"hot": 20.0}, PASSES), ({"steps": 500}, "ends on a trip of")],
    "compare/upset": [({"budget": 1000, "third": "none"}, PASSES), ({"first": "hmc"}, "Nothing beats")],
    "monte_carlo_em/budget": [
        ({"size": 100, "growth": 10, "steps": 10}, PASSES),
        ({"steps": 11}, "2,047 draws"),
        ({"steps": 5}, "error is still"),
    ],
}


@pytest.mark.parametrize(
    ("name", "changes", "words"), [(name, *case) for name, cases in CASES.items() for case in cases]
)
def test_a_task_judges_what_it_asks(name, changes, words):
    route, task_id = name.split("/")
    lesson = load(route)
    (task,) = (exercise for exercise in lesson.exercises if exercise.id == task_id)
    settings = lesson.settings(task.solved_by | changes)
    fault = task.fault(settings, lesson.run(settings))
    assert fault is None if words is PASSES else words in (fault or "")


def test_every_task_has_its_cases():
    tasks = {f"{route}/{e.id}" for route in SYLLABUS for e in load(route).exercises if isinstance(e, Task)}
    assert tasks == set(CASES)
