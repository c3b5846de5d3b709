"""How a ranking by leave-one-out is written, for dose curves and typed models alike."""

from collections.abc import Iterable

from mcmc_core.inference.leave_one_out import PARETO_K_LIMIT, Score

SCORE_HEADINGS = ("elpd", "behind by")


def score_cells(score: Score, best: Score) -> list[str]:
    behind = f"{score.difference:.1f} ± {score.difference_se:.1f}, {'close' if score.is_close else 'worse'}"
    return [f"{score.elpd:.1f}", "best" if score is best else behind]


def marked(label: str, score: Score) -> str:
    return label + " *" * bool(score.unreliable)


def explanation(scores: Iterable[Score]) -> str:
    text = (
        "Leave-one-out cross-validation (PSIS-LOO): elpd says how well a model predicts each row from the "
        "others, and higher is better. Among models that are close, report how far the answers differ."
    )
    if any(score.unreliable for score in scores):
        text += f" * Some rows weigh so much that this elpd is rough (Pareto k above {PARETO_K_LIMIT})."
    return text
