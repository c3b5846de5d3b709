"""A homework assignment that is ready to set: the task, what to hand in, and the command that marks it."""

from dataclasses import dataclass

# The posterior is Gamma(5, 3): skewed, so that a missing Hastings term moves its mean by 0.45 sd.
FORMULA = "dgamma(rate, 2, 1) * dpois(1, rate) * dpois(2, rate)"
COMMAND = f'mcmc-lab diagnose submissions --each --against "{FORMULA}"'


@dataclass(frozen=True)
class Assignment:
    """All but the title is Markdown. `marking` is for the instructor, and gives the answer away."""

    title: str
    task: str
    hand_in: str
    marking: str

    @property
    def for_students(self) -> str:
        return f"{self.task}\n{self.hand_in}"


ASSIGNMENT = Assignment(
    title="Homework: write your own Metropolis-Hastings sampler",
    task="""\
A clinic saw 1 case of a rare infection in its first year, and 2 in its second. Each year's count is Poisson
with the same unknown mean, `rate`. Before the data, `rate` has a gamma prior with shape 2 and rate 1, whose
density is proportional to `rate * exp(-rate)`.

1. Write down the posterior density of `rate`, up to a constant.
2. In any language, and with no MCMC library, write a sampler for it. Propose `rate * exp(z)`, where `z` is
   a standard normal number. This proposal is not symmetric, so work out its Hastings term.
3. Run four chains, from 0.01, 1, 10 and 1,000. Discard the first 500 steps of each, and keep the next 2,000.
4. Report the posterior mean of `rate`, and the probability that it is above 2.
""",
    hand_in="""\
Hand in one CSV file named after you, with a header and a row for each of the 8,000 kept steps:

```
chain,draw,rate
1,1,1.4273
1,2,1.4273
1,3,2.0519
```

To check it first, open **Check your own draws** under Explore in the Diagnostics lesson, upload the file,
and type your answer to part 1 as the formula, with the bounds `0, inf`.
""",
    marking=f"""\
Put the files in a folder called `submissions`, and run:

```
{COMMAND}
```

Each file gets a row that says whether its draws agree with the exact posterior, disagree with it, or are
too short to tell, with the likely mistake where there is evidence of one. Add `--csv` for a spreadsheet.
The posterior is Gamma(5, 3): its mean is 1.667, and the probability above 2 is 0.285.

Only the draws are read, and no code is run. Right draws do not show who wrote the sampler.
""",
)
