"""The one way in for a visitor's table: upload or paste, question, edit, Undo.

All of it lives in the visitor's own session, and enters no link or shared cache.
"""

from mcmc_lab.dashboard.table_input.reading import draw_reading
from mcmc_lab.dashboard.table_input.session import work_of_visitor
from mcmc_lab.dashboard.table_input.source import draw_buttons, draw_paste_box, draw_uploader
from mcmc_lab.dashboard.table_input.work import Work

__all__ = ["Work", "draw_buttons", "draw_paste_box", "draw_reading", "draw_uploader", "work_of_visitor"]
