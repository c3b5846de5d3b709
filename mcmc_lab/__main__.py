"""`python -m mcmc_lab` is the `mcmc-lab` command."""

from mcmc_lab.cli import main

raise SystemExit(main())
