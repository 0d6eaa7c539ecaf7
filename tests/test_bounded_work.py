"""Work out of all proportion is refused at once, and short cuts for small jobs change no result."""

import sys

import numpy as np
import pytest
from helpers import ROOT, classic
from hypothesis import given
from hypothesis import strategies as st

from mazeart.maze.grid import generators
from truchet.geometry import forest

THIN = (
    "--set",
    "maze.columns=60000",
    "--set",
    "maze.rows=3",
    "--set",
    "page.size=60000x60mm",
    "--set",
    "page.margin=0",
)


@pytest.mark.parametrize("algorithm", ["wilson", "aldous-broder"])
def test_random_walks_in_a_long_thin_grid(refusal, monkeypatch, algorithm):
    assert "would wander too long" in refusal("verify", "two-walls", "--set", f"maze.algorithm={algorithm}", *THIN)
    assert classic(columns=1, rows=50, algorithm=algorithm).verify().perfect
    monkeypatch.setattr(generators, "_MOST_WANDERING", 900)
    monkeypatch.setattr(generators, "_STEPS_TO_A_CELL", -4)
    with pytest.raises(ValueError, match="would wander too long"):
        classic(columns=29, rows=29, algorithm=algorithm)


def test_routing_gives_up(monkeypatch):
    monkeypatch.setattr(sys.modules["mazeart.solvers.routing"], "_MOST_STEPS", 100)
    assert classic(columns=30).solve("routing").outcome == "gave-up"


def test_fine_concentric_hatch_and_many_crossings_are_refused(refusal):
    fine = ("--set", "plot.hatch_style=concentric", "--set", "plot.hatch=0.05")
    assert "too fine for concentric" in refusal("plot", "labyrinth", *fine)
    many = ROOT / "tests" / "cases" / "many-crossing-motifs.toml"
    assert "limit of" in refusal("render", many, "--set", "truchet.columns=100", "--set", "style.fill=regions")


@given(st.integers(0, 9999), st.integers(1, 40), st.integers(0, 80))
def test_few_links_give_what_scipy_gives(seed, count, size):
    chance = np.random.default_rng(seed)
    links, costs = chance.integers(count, size=(size, 2)), chance.integers(4, size=size).astype(float)

    def results():
        order, before = forest.breadth_first(count, links, 0)
        found = *forest.components(count, links), forest.spanning_forest(count, links, costs), order, before.clip(-1)
        return [np.asarray(each).tolist() for each in found]

    by_hand = results()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(forest, "_FEW", 0)
        assert results() == by_hand
