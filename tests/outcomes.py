"""What any run of any lesson must have."""

import numpy as np

from mcmc_lab.figures import to_plotly


def shows_something(panel):
    for layer in panel.layers:
        x = layer.columns()["x"]
        if layer.mark not in ("segments", "rects", "text") and np.isfinite(x).any():
            low, high = sorted((panel.x.low, panel.x.high))
            if np.any((low <= x) & (x <= high)):
                return True
    return any(layer.mark == "text" for layer in panel.layers)  # a matrix is all text


def assert_sound(outcome):
    assert outcome.encoded_scene and outcome.verdict.text and outcome.estimates
    assert outcome.draws.ndim == 3 and outcome.draws.shape[2] == len(outcome.names)
    assert outcome.scene.last >= 1 and outcome.scene.captions
    for panel in outcome.scene.panels:
        assert panel.title and panel.description
        for axis in (panel.x, panel.y):
            assert np.isfinite([axis.low, axis.high]).all() and axis.low != axis.high, panel.title
            assert not axis.log or axis.low > 0, panel.title
        assert shows_something(panel), panel.title
        assert to_plotly(panel)["data"], panel.title
