"""Chains that each show one thing."""

from mcmc_lab.lesson_kit import Scenario

PATIENTS = "p = 0.5,0.4,0.6,0\np = 0.7,0.4,0.1,0.5\np = 0.9,0,0.3,0.7"
# The Land of Oz, from Kemeny, Snell and Thompson.
WEATHER = "rain,1/2,1/4,1/4\nnice,1/2,0,1/2\nsnow,1/4,1/4,1/2"
URN = "0,0,1,0,0,0\n1,1/4,0,3/4,0,0\n2,0,1/2,0,1/2,0\n3,0,0,3/4,0,1/4\n4,0,0,0,1,0"
RUIN = "broke,1,0,0,0,0\n$1,3/5,0,2/5,0,0\n$2,0,3/5,0,2/5,0\n$3,0,0,3/5,0,2/5\nrich,0,0,0,0,1"
ISLANDS = "A,1/2,1/2,0,0\nB,1/3,2/3,0,0\nC,0,0,3/4,1/4\nD,0,0,1,0"
LEAKING = "A,1/2,1/4,1/4,0\nB,1/4,1/4,0,1/2\nC,0,0,1/2,1/2\nD,0,0,1/4,3/4"
CYCLE = "A,0,3/4,1/4\nB,1/4,0,3/4\nC,3/4,1/4,0"
STICKY = "A,0.999,0.001\nB,0.002,0.998"

SCENARIOS = (
    Scenario(
        "patients",
        "The story's three values of p",
        {"matrix": PATIENTS},
        "The made-up arrows give shares of 20%, 30% and 50%.",
    ),
    Scenario("weather", "Weather", {}, "In the Land of Oz, no two nice days come in a row."),
    Scenario(
        "periodic",
        "Periodic: an urn",
        {"matrix": URN},
        "Two urns share four balls, and at each step one ball changes urn. The count in the first is "
        "even and "
        "odd in turn, for ever.",
    ),
    Scenario(
        "absorbing",
        "Absorbing: gambler's ruin",
        {"matrix": RUIN, "start": 3, "steps": 50},
        "The gambler wins 2 bets in 5. Broke and rich are absorbing: once there, the chain stays. Try a few "
        "new random runs.",
    ),
    Scenario(
        "reducible",
        "Reducible: two islands",
        {"matrix": ISLANDS},
        "Reducible means that some state cannot reach another. The long run depends on the start: try C.",
    ),
    Scenario(
        "leaking",
        "Reducible, with one limit",
        {"matrix": LEAKING},
        "A and B are left for good. Every start ends on the same island, so there is still one limit.",
    ),
    Scenario(
        "cycle",
        "A one-way bias",
        {"matrix": CYCLE},
        "Visits settle at 1/3 each, yet the token goes clockwise three times as often as back.",
    ),
    Scenario(
        "sticky",
        "Slow to forget",
        {"matrix": STICKY},
        "The limit is 2/3 and 1/3, but crossings are so rare that one run says little about it.",
    ),
)
