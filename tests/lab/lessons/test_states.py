import numpy as np
import pytest
from numpy.testing import assert_allclose

from mcmc_core.base import InputError
from mcmc_core.markov import analyse_chain
from mcmc_lab.lesson_kit.states.diagram import Diagram
from mcmc_lab.lesson_kit.states.grid import MAX_ROWS, Grid, short
from mcmc_lab.lesson_kit.states.layout import GAP, free_spot, read_places, ring

WEATHER = Grid.read("rain,1/2,1/4,1/4\nnice,1/2,0,1/2\nsnow,1/4,1/4,1/2")


def test_any_name_survives_the_text_of_a_link():
    grid = Grid(['"); print(1)', "a,b", "<img src=x>"], [["0,5", "50%", "0"]] * 3)
    assert Grid.read(grid.text) == grid
    assert_allclose(grid.numbers(), [[0.5, 0.5, 0]] * 3)


def test_a_computed_matrix_loses_nothing_as_text():
    matrix = np.random.default_rng(0).dirichlet(np.full(8, 0.05), size=8)
    assert_allclose(Grid.read(Grid.of(list("abcdefgh"), matrix).text).numbers(), matrix, rtol=1e-14)


def test_removing_a_state_turns_moves_to_it_into_stays():
    assert WEATHER.without_state(1).text == "rain,3/4,1/4\nsnow,1/4,3/4"


def test_a_weight_column_stays_beside_the_matrix():
    grid = Grid.read("A,2,0,1\nB,3,1,0").with_new_state()
    assert grid.text == "A,2,0,1,0\nB,3,1,0,0\nC,1,1,0,0"
    assert grid.without_state(0).text == "B,3,1,0\nC,1,0,1"


def test_added_states_get_names_of_their_own():
    grid = Grid.read("C,1,0\nH,0,1")
    while len(grid.names) < MAX_ROWS:
        grid = grid.with_new_state()
    assert len(analyse_chain(grid.numbers(), states=grid.names).states) == MAX_ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,1,x\nb,0,1", r'Row 1 \(a\) holds "x"'),
        ("a,1,0\nb,,1", "Row 2.*empty"),
        ("a,1\nb", "equal length"),
        ('a,"1,500"', "may mean 1.5 or 1500"),
    ],
)
def test_a_faulty_grid_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        Grid.read(text).numbers()


def test_short_numbers_never_round_to_a_false_fraction():
    assert [short(value) for value in (3 / 8, 1 / 3, 0.333, 1e-20, 0.0)] == [
        "3/8",
        "1/3",
        "0.333",
        "1e-20",
        "0",
    ]


@pytest.mark.parametrize("size", range(2, MAX_ROWS + 1))
def test_each_arrow_runs_from_its_state_to_the_next(size):
    chain = analyse_chain(np.roll(np.eye(size), 1, axis=1))
    layers = Diagram(chain, [["1"] * size] * size, ring(size)).walked(np.arange(size)).layers
    places = layers[-1].x + 1j * layers[-1].y
    shafts = [layer.x + 1j * layer.y for layer in layers if layer.mark == "line"]
    ends = [[np.abs(places - shaft[k]).argmin() for k in (0, -1)] for shaft in shafts]
    assert ends == [[i, (i + 1) % size] for i in range(size)]


@pytest.mark.parametrize(
    ("row", "end", "chance", "expected"),
    [
        ("1/2,1/4,1/4", 0, 0.6, "0.6,0.2,0.2"),
        ("1/3,1/3,1/3", 1, 0, "0.5,0,0.5"),
        ("0,1,0", 1, 0.85, "0.15,0.85,0"),
        ("1,0,0", 0, 0.9, "0.9,0.1,0"),
        ("0.1,0.3,0.6", 0, 0, "0,0.333,0.667"),
        ("0.1,0.3,0.6", 2, 1, "0,0,1"),
    ],
)
def test_the_other_moves_make_room_for_a_changed_chance(row, end, chance, expected):
    grid = Grid.read(f"a,{row}\nb,1/3,1/3,1/3\nc,0,0,1").with_chance(0, end, chance)
    assert grid.text == f"a,{expected}\nb,1/3,1/3,1/3\nc,0,0,1"


def test_a_state_dropped_on_another_lands_beside_it():
    assert abs(free_spot(0.1, np.array([0, 3j]))) == pytest.approx(GAP)


@pytest.mark.parametrize("text", ["0,0 0,0.2", "0,0 nan,2", "0,0 1e9,0", "0,0 1", "a,b"])
def test_places_that_cannot_be_drawn_are_refused(text):
    with pytest.raises(InputError):
        read_places(text)
