"""The story: a chain on a cipher's keys turns gibberish into English, and cooling finds the best."""

import numpy as np

from mcmc_core.base import Indices
from mcmc_core.teaching.annealing import anneal, swaps
from mcmc_core.teaching.cipher import LETTERS
from mcmc_lab.lessons.annealing.message import MESSAGE, READABLE, SHORT_MESSAGE, Secret
from mcmc_lab.lessons.annealing.search import CHAINS, cooling
from mcmc_lab.lessons.annealing.trip import MOST_LISTED, MOST_TOWNS, Trip
from mcmc_lab.scene import Axis, Layer, Panel, Scene, hline, laid_out, padded
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SEED, MILD = 1, 5.0
TEMPERATURES, CHAINS_EACH, STEADY_STEPS = (0.3, 1, 2, 3, 5, 8, 15, 30), 12, 4000
CODE = """import numpy as np

rng = np.random.default_rng(1)
towns = rng.uniform(0, 200, (20, 2))

def cost(trip):
    legs = trip - np.roll(trip, 1, axis=0)
    return np.hypot(*legs.T).sum()

trip = towns
for temperature in np.geomspace(15, 1, 5000):
    i, j = sorted(rng.choice(21, 2))
    new = trip.copy()
    new[i:j] = trip[i:j][::-1]
    rise = cost(new) - cost(trip)
    if np.log(rng.random()) < -rise / temperature:
        trip = new
print(cost(towns), cost(trip))"""


def story() -> Story:
    rng = np.random.default_rng(SEED)
    secret = Secret.of(rng, MESSAGE)
    cooled = secret.search(rng, cooling())  # the run that Explore opens on
    yield Beat(
        id="cipher",
        heading="Can you read this?",
        text="Each letter of an English message has been swapped for another, in the same way throughout. A "
        "**key** says which letter stands for which.\n\nThere are 26 × 25 × … × 1 keys, a number with 27 "
        "digits. Trying a billion a second would take about the age of the universe.",
        scene=Scene.at_rest([secret.cipher_panel()]),
    )

    yield Beat(
        id="cost",
        heading="A better key reads more like English",
        text="In English, “th” is often followed by “e”, and almost never by “q”. We counted such runs of "
        "letters in Jane Austen's novels. So each reading has a likelihood.\n\nMinus its log is the "
        "key's **cost**: low for English, high for gibberish. Drag to correct the key, and watch the cost.",
        action=_correcting(rng, secret),
    )

    mild = secret.search(rng, np.full(STEADY_STEPS, MILD))
    reading, trace, words = secret.followed(mild, 70)
    yield Beat(
        id="chain",
        heading="Let a chain walk among the keys",
        text="Start from a random key, and propose to swap two of its letters. If the cost falls, accept. If "
        "it rises, accept only sometimes. This is Metropolis-Hastings.\n\nWe run four chains, and show the "
        "one that ends lowest. The colours are for you: no chain is told which letters are right.",
        scene=Scene(mild.last, _page_above(reading, trace), [words]),
        action=Play(speed=400),
    )

    yield Beat(
        id="temperature",
        heading="Too cold it sticks, too hot it forgets",
        text="The **temperature** sets how large a rise in cost the chain will accept. Each dot is where one "
        f"chain ended, after {STEADY_STEPS:,} steps. Drag the temperature.\n\nA cold chain can stick at a "
        "wrong key, where every single swap looks worse. A hot one throws right letters away as fast as it "
        "finds them.",
        action=_temperature_drag(rng, secret),
    )

    reading, trace, words = secret.followed(cooled, 90)
    read = int(np.sum(secret.right(cooled.orders[-1]) >= READABLE))
    yield Beat(
        id="cooling",
        heading="So start hot, and cool slowly",
        text="We seldom know the best temperature, so we pass through them all. While hot, the chain escapes "
        "wrong keys. As it cools, the letters settle. This is **simulated annealing**, named after the slow "
        f"cooling of metal.\n\nOf the {CHAINS} chains, {read} end with at least {READABLE:.0%} of the "
        "letters right. In Explore, type your own message.",
        scene=Scene(cooled.last, _page_above(reading, trace), [words]),
        action=Play(speed=900),
    )

    few, many = Trip(MOST_LISTED), Trip(MOST_TOWNS)
    short, long = few.search(rng, cooling(steps=1000)), many.search(rng, cooling())
    (small, _, _), (large, trace, words) = few.followed(short, 60), many.followed(long, 120)
    outcome = "finds the shortest" if few.verdict(short).trusted else "misses the shortest this time"
    yield Beat(
        id="trip",
        heading="The same cooling plans a round trip",
        text="Now the cost is the length of a trip, and a proposal reverses one stretch of it.\n\n"
        f"With {few.count} towns we can try all {few.routes:,} routes, and annealing {outcome}. With "
        f"{many.count} towns, the number of routes has {len(str(many.routes))} digits. Annealing still finds "
        "a short one, but cannot promise the shortest.",
        scene=Scene(long.last, laid_out([small, large], (4, 2), (8, 2)), [words]),
        action=Play(speed=1000),
    )

    yield Beat(
        id="code",
        heading="Annealing is Metropolis with a thermostat",
        text="Divide the rise in cost by a temperature that falls. Paste this into Python to plan a trip "
        "through 20 towns.",
        code=CODE,
        scene=Scene.at_rest([trace.titled(f"The length of the trip through {many.count} towns")]),
    )

    yield _short_message(rng)


def _page_above(page: Panel, chart: Panel) -> list[Panel]:
    return laid_out([page, chart], (12, 2), (12, 1))


def _correcting(rng: np.random.Generator, secret: Secret) -> Drag:
    keys: list[Indices] = [rng.permutation(LETTERS)]
    for letter in rng.permutation(LETTERS):
        if (key := keys[-1].copy())[letter] != secret.key[letter]:
            key[key == secret.key[letter]], key[letter] = key[letter], secret.key[letter]
            keys.append(key)
    done, costs = np.arange(len(keys)), secret.cost(np.array(keys))
    curve = Panel(
        "Cost",
        Axis("swaps towards the true key", -0.5, len(keys) - 0.5),
        Axis("cost", *padded(costs)),
        [hline(secret.true_cost, "target", label="true message"), Layer("line", "draws", done, costs)],
        "The cost falls as more of the key is put right.",
    )

    def scene_at(k: int) -> Scene:
        page, right = secret.reading_panel("What this key reads", keys[k][None]), secret.right(keys[k])
        words = f"{int(100 * right)}% of the letters are right, and the cost is {costs[k]:,.0f}."
        return Scene.at_rest(_page_above(page, curve), words)

    return Drag("swaps", done, scene_at, start=0, x=done, y=costs, panel=1)


def _temperature_drag(rng: np.random.Generator, secret: Secret) -> Drag:
    each = np.repeat(TEMPERATURES, CHAINS_EACH)
    start = np.array([rng.permutation(LETTERS) for _ in each])
    orders, _ = anneal(rng, secret.cost, swaps(LETTERS), start, np.tile(each, (STEADY_STEPS, 1)))
    ends = orders[-1].reshape(len(TEMPERATURES), CHAINS_EACH, LETTERS)
    right = 100 * secret.right(ends)
    beside = np.outer(TEMPERATURES, np.geomspace(0.93, 1.07, CHAINS_EACH))  # so that no dot hides another
    chart = Panel(
        "Where the chains ended",
        Axis("temperature (log scale)", 0.22, 42, log=True),
        Axis("% right", -8, 108),
        [
            Layer("points", "draws", beside, right, size=3, alpha=0.6, label="one chain"),
            Layer("line", "ink", TEMPERATURES, right.mean(axis=1), size=1.5, label="average"),
        ],
        "Some cold chains get few letters right, and all hot ones do. Those between do best.",
    )

    def scene_at(temperature: float) -> Scene:
        k = TEMPERATURES.index(temperature)
        page = secret.reading_panel(f"The worst of these {CHAINS_EACH} chains", ends[k, [right[k].argmin()]])
        read = int(np.sum(right[k] >= 100 * READABLE))
        words = f"Chains with at least {READABLE:.0%} of the letters right: {read} of {CHAINS_EACH}."
        return Scene.at_rest([page, chart], words)

    return Drag(
        "temperature", TEMPERATURES, scene_at, start=0.3, x=TEMPERATURES, y=right.mean(axis=1), panel=1
    )


def _short_message(rng: np.random.Generator) -> Beat:
    secret = Secret.of(rng, SHORT_MESSAGE)
    search = secret.search(rng, cooling(cold=0.1, steps=4000))
    reading, trace, words = secret.followed(search, 60)
    result = f"The true “{secret.text}” costs {secret.true_cost:.0f}, and this reading {search.cost:.0f}."
    return Beat(
        id="whole",
        heading="A chain can search, too",
        text="- Give each answer a cost.\n- Accept some rises, so as not to stick.\n"
        "- Cool slowly, to settle low.",
        scene=Scene(search.last, [reading, trace], [words]),
        action=Predict(
            f"Your turn. This message has only {len(secret.letters)} letters. Will annealing read it?",
            [
                Guess("No: a wrong reading costs less", f"The evidence is too thin. {result}", right=True),
                Guess("Yes: short is easier", f"Few letters are little evidence. {result}"),
                Guess("No: it sticks at a high cost", f"It finds a very low cost. {result}"),
            ],
            speed=1000,
        ),
    )
