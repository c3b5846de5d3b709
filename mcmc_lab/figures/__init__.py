"""Still pictures: a panel, as it stands at its last tick, as a Plotly figure."""

from mcmc_lab.figures.plotly_figure import to_plotly

__all__ = ["to_plotly"]
