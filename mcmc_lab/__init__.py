"""The MCMC Lab dashboard and command. Its only public Python names are `story` and `watch`, for notebooks."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"
__all__ = ["story", "watch"]


def __getattr__(name: str) -> Any:
    """They are imported on first use, so that the command does not pay for them."""
    if name not in __all__:
        raise AttributeError(f"module 'mcmc_lab' has no attribute {name!r}")
    return getattr(import_module("mcmc_lab.standalone.notebook"), name)
