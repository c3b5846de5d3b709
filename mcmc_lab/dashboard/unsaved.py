"""A warning before a reload drops a visitor's own data, which enter no link."""

from mcmc_lab.dashboard import components
from mcmc_lab.dashboard.state import visitor


def warn_before_leaving(unsaved: bool) -> None:
    """Say, once a rerun, whether this page holds such data. The warning stays on while any page does."""
    me = visitor()
    me.unsaved[me.page] = unsaved
    components.show("unsaved", key="unseen-unsaved", data={"unsaved": any(me.unsaved.values())})
