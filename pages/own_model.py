"""Your own model: type it, bring a table, and get its posterior."""

from mcmc_lab.dashboard.own_model import show_own_model
from mcmc_lab.dashboard.story import tool_page_with_story

tool_page_with_story("own_model", show_own_model)
