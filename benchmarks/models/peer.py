"""One peer on one model, in a process of its own: a first run from cold, and then longer ones.

`python -m benchmarks.models.peer PEER FOLDER VARIANT SCRIPT REPEATS OUT` pickles a list of (CPU seconds,
draws by name). The first entry's seconds count from the start of Python. SCRIPT is the exported PyMC model.
"""

import logging
import pickle
import resource
import runpy
import sys
import time
from pathlib import Path

from benchmarks.measure import timed
from benchmarks.models.cases import VARIANTS, load

WARMUP, FIRST_DRAWS, LONG_DRAWS = 400, 1000, 5000  # in each of four chains


def numpyro_runs(folder, variant, script):
    from benchmarks.models.with_numpyro import sampler

    data, compiled = load(folder, variant.name)[1], {}

    def run(seed, draws):
        if draws not in compiled:
            compiled[draws] = sampler(data, variant, WARMUP, draws)
        return timed(compiled[draws], seed)

    return run


def nutpie_runs(folder, variant, script):
    import numpy as np
    import nutpie
    import pyarrow

    exported = runpy.run_path(script)
    model, start = exported["model"], exported["start"] if variant.needs_start else None
    model.check_bounds = False
    compiled = nutpie.compile_pymc_model(model, initial_points=start)

    def run(seed, draws):
        options = {
            "chains": variant.chains,
            "tune": WARMUP,
            "draws": draws,
            "cores": 1,
            "seed": seed + 1,
            "progress_bar": False,
        }
        trace, seconds = timed(lambda: nutpie.sample(compiled, return_raw_trace=True, **options))
        chains = [pyarrow.record_batch(batch) for batch in trace.get_arrow_trace()[0]]

        def values(column):
            flat = column.flatten() if hasattr(column, "flatten") else column
            return np.array(flat).reshape(WARMUP + draws, -1)[WARMUP:]

        return {
            name: np.array([values(chain.column(name)) for chain in chains])
            for name in chains[0].schema.names
        }, seconds

    return run


def pymc_runs(folder, variant, script):
    import numpy as np
    import pymc as pm

    logging.getLogger("pymc").setLevel(logging.ERROR)
    model = runpy.run_path(script)["model"]
    model.check_bounds = False

    def run(seed, draws):
        began = []  # `sample` compiles before its first draw, so the clock starts there
        trace = pm.sample(
            FIRST_DRAWS,  # PyMC is far from the fastest once compiled, so it is spared the long runs
            tune=WARMUP,
            chains=4,
            cores=1,
            model=model,
            random_seed=seed,
            progressbar=False,
            compute_convergence_checks=False,
            return_inferencedata=False,
            callback=lambda **_: began or began.append(time.process_time()),
        )
        seconds = time.process_time() - began[0]
        return {name: np.array(trace.get_values(name, combine=False)) for name in trace.varnames}, seconds

    return run


PEERS = {"NumPyro": numpyro_runs, "nutpie": nutpie_runs, "PyMC": pymc_runs}

if __name__ == "__main__":
    peer, folder, variant, script, repeats, out = sys.argv[1:]
    variant = VARIANTS[int(variant)]
    run = PEERS[peer](Path(folder), variant, script)
    first, sampling_seconds = run(0, FIRST_DRAWS)
    compilers = resource.getrusage(resource.RUSAGE_CHILDREN)
    not_run = sampling_seconds * (4 / variant.chains - 1)
    results = [(time.process_time() + compilers.ru_utime + compilers.ru_stime + not_run, first)]
    if peer == "PyMC" or not int(repeats):
        results.append((sampling_seconds, first))
    else:
        results += [run(seed, LONG_DRAWS)[::-1] for seed in range(1, 1 + int(repeats))]
    Path(out).write_bytes(pickle.dumps(results))
