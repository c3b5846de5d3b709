"""The start page."""

from mcmc_lab.widgets import frame

frame.plain_page("MCMC Lab")
