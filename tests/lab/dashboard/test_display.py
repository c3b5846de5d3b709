from streamlit.testing.v1 import AppTest


def two_equal_figures():
    from mcmc_lab.dashboard import display
    from mcmc_lab.scene import Axis, Layer, Panel

    line = Panel("A line", Axis("x", 0, 1), Axis("y", 0, 1), [Layer("line", "target", [0, 1], [0, 1])], "Up.")
    display.figures(line, line)


def test_two_equal_figures_can_share_a_page():
    app = AppTest.from_function(two_equal_figures, default_timeout=60).run()
    assert not app.exception
    assert len(app.get("plotly_chart")) == 2
