"""Keeping linear algebra to one thread. On a sampler's small products, more only wait for each other."""

from contextlib import AbstractContextManager

from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]


def one_blas_thread() -> AbstractContextManager[object]:
    limit: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limit
