"""The story's sound run, and the gallery of failures."""

from mcmc_lab.lesson_kit import Scenario

PATIENTS = Scenario(
    "patients",
    "The story's patients",
    {"target": "patients"},
    "Four chains start far apart, and soon agree. The other scenarios show how a run can fail.",
)
SHORT_BURN_IN = Scenario(
    "short-burn-in",
    "Burn-in too short",
    {"starts": "one-side", "distance": 50.0, "size": 1.5, "burn_in": 0},
    "The long walk in from the starts is counted, and drags the estimates up. Raise the burn-in until "
    "the bias goes.",
)

FAILURES = (
    SHORT_BURN_IN,
    Scenario(
        "small-steps",
        "Steps too small",
        {"size": 0.05, "distance": 3.0},
        "Nearly every move is accepted, yet the chains only creep, and each sees a part of the target. "
        "Take larger steps.",
    ),
    Scenario(
        "large-steps",
        "Steps too large",
        {"size": 100.0, "distance": 12.0},
        "Nearly every move is rejected, so the traces are flat stretches and the histogram is a few spikes. "
        "Take smaller steps.",
    ),
    Scenario(
        "different-modes",
        "Chains in different modes",
        {"target": "separated-modes", "distance": 20.0},
        "Each chain looks healthy alone, but they never meet, so the starts decide each mode's share. "
        "A longer run will not help; tempering will.",
    ),
    Scenario(
        "funnel",
        "A funnel's neck never entered",
        {"target": "funnel", "watch": "y", "sampler": "hmc", "size": 0.5, "distance": 1.0},
        "Steps that suit the wide mouth break down, or diverge, where the neck narrows. Chains stick at "
        "its entrance, and the lowest y is never reached. Reparameterise: sample x·exp(−y/2) in place of x.",
    ),
    Scenario(
        "heavy-tails",
        "Heavy tails",
        {"target": "cauchy", "size": 0.5, "distance": 12.0},
        "A chain either misses the far tails or gets lost in one, so the outer quantiles are poor. "
        "Watch the tail ESS, and use a sampler with long moves, such as the slice sampler.",
    ),
    Scenario(
        "same-mode",
        "All in one mode: R-hat is fooled",
        {"target": "separated-modes", "starts": "together", "steps": 3000},
        "The chains agree, so R-hat and ESS look fine, and the answer is wrong. No check can see a mode "
        "that no chain has visited. Scatter the starts.",
    ),
)
