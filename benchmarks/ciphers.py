"""How often the annealing lesson's default run breaks a cipher: python -m benchmarks.ciphers [seeds]."""

import sys
import time

import numpy as np

from mcmc_lab.lessons.annealing import LESSON
from mcmc_lab.lessons.annealing.message import MESSAGE, READABLE, Secret

# None of these had a part in choosing the cooling or the model of English.
MESSAGES = (
    "Can you feed the dog while I am away? His food is in the cupboard under the stairs.",
    "The train was late again this morning, so I missed the start of the lecture and had to sit at the back.",
    "Our flight lands at noon. We will pick up the car, buy some food and drive straight to the cottage, so "
    "do not wait for us to have lunch.",
    "I finally finished the book you lent me. The ending made no sense at all, but I could not put it down "
    "and now I want to read everything else she has written.",
    "Plants take in water through their roots and light through their leaves. They use both to make sugar, "
    "and give off the oxygen that animals need in order to breathe.",
    "The home side scored twice in the first ten minutes and then spent the rest of the match defending. "
    "Their goalkeeper made save after save, and the crowd sang his name long after the final whistle.",
    "Please remember that the library closes early during the holidays. Books can be returned through the "
    "slot by the main door, and any fines will be frozen until the new term begins in January.",
    "My phone died halfway through the video call, so I never heard what we decided about the project. Could "
    "somebody post a quick summary in the group chat? I am happy to make the slides if nobody else wants to, "
    "but I need the data by Thursday night.",
)


def main(seeds: int) -> None:
    print("letters  readable  perfect  mean share right  CPU seconds a run")
    for message in (MESSAGE, *MESSAGES):
        began, right = time.process_time(), []
        for seed in range(seeds):
            secret = Secret.of(np.random.default_rng(seed), message)
            search = LESSON.run(LESSON.settings({"message": message, "seed": seed})).detail
            right.append(float(secret.right(search.answer)))
        readable, perfect = (sum(share >= least for share in right) for least in (READABLE, 1))
        counts = f"{len(secret.letters):7}  {readable:5}/{seeds}  {perfect:4}/{seeds}"
        print(f"{counts}  {np.mean(right):16.1%}  {(time.process_time() - began) / seeds:17.2f}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10)
