"""Submissions to the Metropolis-Hastings sheet, written as students write them: with plain loops."""

import io
import math
import random
import zipfile

FORMULA = "dgamma(rate, 2, 1) * dpois(1, rate) * dpois(2, rate)"
MISTAKES = {
    "dropped": "rejections_dropped",
    "zeros": "rejections_dropped",
    "no_hastings": "hastings_or_jacobian",
    "squared": "ratio_to_a_power",
    "no_prior": "prior_left_out",
    "warmup": "warmup_left_in",
}


def submission(kind, *, seed=0, steps=2000, decimals=6):
    def log_posterior(rate):
        log_prior = 0 if kind == "no_prior" else math.log(rate) - rate
        return log_prior + 3 * math.log(rate) - 2 * rate

    rng, lines = random.Random(f"{kind}{seed}"), ["chain,draw,rate"]
    discard = 0 if kind == "warmup" else 500
    for chain, rate in enumerate([0.01, 1, 10, 1000], 1):
        for step in range(discard + steps):
            proposal = rate * math.exp(rng.gauss(0, 1))
            log_ratio = log_posterior(proposal) - log_posterior(rate)
            if kind != "no_hastings":
                log_ratio += math.log(proposal / rate)
            accepted = math.log(rng.random()) < log_ratio * (2 if kind == "squared" else 1)
            if accepted:
                rate = proposal
            if step >= discard and (accepted or kind != "dropped"):
                stored = 0 if kind == "zeros" and not accepted else rate
                lines.append(f"{chain},{step - discard + 1},{stored:.{decimals}f}")
    return "\n".join(lines) + "\n"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()
