import json

import numpy as np

from mcmc_lab.figures import to_plotly
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene
from mcmc_lab.scene.story import Beat, Drag
from mcmc_lab.scene.wire import encode


def test_a_drag_starts_at_its_value_on_axes_that_hold_every_value():
    def scene_at(reach):
        panel = Panel("", Axis("x", -reach, 1), Axis("y", reach, 0), [], "")  # y runs downwards
        return Scene.at_rest([panel], f"Reach {reach}")

    beat = Beat(id="", heading="", text="", action=Drag("reach", [1, 2, 5], scene_at, start=2))
    assert beat.scene.captions[0].templates == ["Reach 2"]
    axes = {(panel.x, panel.y) for scene in beat.action.scenes for panel in scene.panels}
    assert axes == {(Axis("x", -5, 1), Axis("y", 5, 0))}


def test_a_caption_tells_step_n_at_tick_n_and_shares_its_column_with_the_layer():
    x = np.array([0.5, -0.25, 4.0])
    caption = Caption.of_steps("Start", ["Down to {x}", "Up to {x}"], {"x": x}, case=x > 0)
    assert (caption.case.tolist(), caption.columns["n"].tolist()) == ([0, 2, 1, 2], [0, 1, 2, 3])
    panel = Panel("", Axis("x", 0, 1), Axis("y", 0, 1), [Layer("points", "draws", x, 0)], "")
    header, body = encode(Scene(3, [panel], [caption])).split(b"\n", 1)
    scene = json.loads(header)
    told, drawn = scene["captions"][0]["columns"]["x"], scene["panels"][0]["layers"][0]["columns"]["x"]
    assert np.frombuffer(body, "<f4", told["n"], told["at"]).tolist() == [0.5, *x]
    assert (drawn["n"], drawn["at"]) == (3, told["at"] + 4)


def test_a_still_figure_has_the_last_grid_upright_and_text_as_text():
    box, axis = {"x": 0, "y": 0, "x2": 2, "y2": 2, "tick": [0, 1], "show": "latest"}, Axis("", 0, 2)
    cells = Layer("cells", "draws", cells=[np.eye(2), [[0, 1], [0, 0]]], **box)
    letters = Layer("letters", "ink", text=["old", "<b>"], **box)
    grid, text = to_plotly(Panel("", axis, axis, [cells, letters], ""))["data"]
    assert (grid["z"], grid["x"], grid["y"]) == ([[0, 1], [0, 0]], [0.5, 1.5], [1.5, 0.5])
    assert text["text"] == ["&lt;", "b", "&gt;"]
