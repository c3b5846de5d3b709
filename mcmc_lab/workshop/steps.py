"""The steps that the workshop's paths are made of.

A step is a stretch of a story. What the room is asked, and the answer, are that story's own prediction.
"""

from dataclasses import dataclass
from functools import cached_property

from mcmc_lab.lessons import story_of
from mcmc_lab.scene.story import Guess, Predict


@dataclass(frozen=True)
class Step:
    """A stretch of the story of `route`, with a question for the room. `tip` is for the instructor alone.

    It `asks` the prediction in the beat of that id, or one of its own. It opens at the first beat, or at
    the one that follows `after`, and ends at its prediction, or at `until`. A tool's page has no beats.
    """

    title: str
    route: str
    asks: str | Predict
    tip: str
    after: str = ""
    until: str = ""

    @cached_property
    def _told(self) -> tuple[dict[int, str], Predict]:
        last = self.until or self.asks
        if isinstance(last, Predict):
            return {}, last
        story = story_of(self.route)
        ids = ["", *(beat.id for beat in story)]
        numbers = range(ids.index(self.after) + 1, ids.index(last) + 1)
        prediction = story[ids.index(self.asks) - 1].action if isinstance(self.asks, str) else self.asks
        assert isinstance(prediction, Predict)
        return {number: story[number - 1].heading for number in numbers}, prediction

    @property
    def headings(self) -> dict[int, str]:
        """Of its beats, by their numbers in the story."""
        return self._told[0]

    @property
    def prediction(self) -> Predict:
        return self._told[1]

    @property
    def notes(self) -> str:
        """In Markdown. They give nothing away, as the room may be looking."""
        beats = "".join(f"{number}. {heading}\n" for number, heading in self.headings.items())
        show = f"**Show** these beats of the story.\n\n{beats}\n" * bool(beats)
        return f"{show}**Tip.** {self.tip}\n\n**Ask the room.** {self.prediction.question}"

    @property
    def answer(self) -> str:
        """In Markdown. A story lists the usual misconception first among its wrong guesses."""
        wrong, right = (
            next(g for g in self.prediction.guesses if g.right == wanted) for wanted in (False, True)
        )
        return f"**Usual misconception.** “{wrong.text}”\n\n**Answer.** “{right.text}”: {right.reason}"


_REPORT_IT = Predict(
    "The chains converged, but there is a warning about extrapolation. Can you report the ED50?",
    [
        Guess("Yes: if the sampler converged, the answer is sound", "Convergence says nothing of the data."),
        Guess(
            "Only with that warning beside it",
            "Convergence says that we computed this model's answer. It does not say that the data reach the "
            "dose in question, or that the model fits.",
            right=True,
        ),
    ],
)

_LOWER_IT = Predict(
    "Most proposals are rejected. What happens if we lower the envelope below the peak?",
    [
        Guess("We get the same pile, sooner", "No point can land above the envelope, so the peak is lost."),
        Guess(
            "We get the wrong pile",
            "No point can land above the envelope, so the pile is flat-topped, however long we run.",
            right=True,
        ),
    ],
)

STEPS = {
    "why": Step(
        "Why sample at all?",
        "why_sample",
        "why",
        "Before you drag anything, have the room call out its guesses for p.",
    ),
    "inverse": Step(
        "Draws from a uniform number",
        "inverse_transform",
        "inverse",
        "Let someone choose the number to drag to.",
    ),
    "envelope": Step(
        "Propose, then accept or reject",
        "rejection_importance",
        _LOWER_IT,
        "Ask the question after the second beat. The third shows the answer.",
        until="envelope",
    ),
    "rejection": Step(
        "Rejection, and where it gives out",
        "rejection_importance",
        "rejection",
        "Drag the envelope too low, and ask what has gone wrong.",
    ),
    "chain": Step(
        "What is a Markov chain?",
        "markov_chains",
        "chain",
        "Step five times, and have the room read each move off the arrows.",
        until="stationary",
    ),
    "period": Step(
        "The arrows decide the shares",
        "markov_chains",
        "whole",
        "Allow a minute in pairs before the vote.",
        after="stationary",
    ),
    "bridge": Step(
        "Build a chain for a target",
        "chains_to_mcmc",
        "bridge",
        "So far we were given the chain and found its shares. Say that we now go the other way.",
    ),
    "step": Step(
        "One Metropolis step", "metropolis_hastings", "rejection", "Step slowly, and read each move aloud."
    ),
    "size": Step(
        "Too small, about right, too large",
        "metropolis_hastings",
        "size",
        "After the vote, let a volunteer drag to the step size with the largest ESS.",
        after="rejection",
        until="ess",
    ),
    "gibbs": Step(
        "One unknown at a time",
        "gibbs",
        "gibbs",
        "The code on the way runs as it stands. Have the room find the line with the newest value.",
    ),
    "drug": Step(
        "A real experiment",
        "drug_effect",
        "drug",
        "Point from the chain's dot to its curve until the room sees that they are one thing.",
    ),
    "broken": Step(
        "One wrong line",
        "break_it",
        "broken",
        "Ask who would have noticed the mistake without the exact answer.",
    ),
    "trust": Step(
        "When the checks are fooled",
        "diagnostics",
        "trust",
        "Remind the room that in real work there is no exact curve.",
    ),
    "glide": Step("Follow the slope", "hamiltonian", "glide", "Let a volunteer flick the puck."),
    "race": Step("A fair race", "compare", "race", "Take bets before each race."),
    "em": Step(
        "Sampling inside an optimiser",
        "monte_carlo_em",
        "em",
        "Stress that the result is one point, and not a posterior.",
    ),
    "own-table": Step(
        "Fit and check your own table",
        "dose_response",
        _REPORT_IT,
        "Everyone uploads or pastes a table of doses and outcomes, or takes the migraine example. Check what "
        "was read, then the warnings, then the curve against the data. Last, download the report.",
    ),
}
