"""The MCMC Lab dashboard and command. Nothing here is public Python API: use `mcmc_core`."""

__version__ = "0.1.0"
