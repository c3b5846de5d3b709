"""Timings, which no test depends on. Run one with `python -m benchmarks.NAME`; each prints Markdown."""

import os

# Idle worker threads spin, which would be counted as CPU time. This must precede the import of numpy.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", NUMBA_NUM_THREADS="1")
# No PyMC model here uses BLAS, so it need not warn that it has none.
os.environ["PYTENSOR_FLAGS"] = "blas__ldflags="
