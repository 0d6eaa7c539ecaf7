"""What mazeart tells people to do must work, and what it warns of must be so."""

import re

import pytest
from helpers import piece, write

from mazeart import InputError, Preset

SMALL = {"size": "A5", "dpi": 12}


@pytest.mark.parametrize(
    ("tiling", "modes"),
    [
        ({}, ["turn", "doors"]),
        ({"tiles": "diagonal"}, ["doors"]),
        ({"empty": 0.1}, ["doors"]),
        ({"form": "rosette"}, ["turn"]),
        ({"form": "rosette", "repeats": 2, "symmetry": "mirror"}, ["turn"]),
        ({"form": "spiral", "tiles": "diagonal"}, ["turn"]),
    ],
)
def test_following_the_verdict_on_a_pattern_gives_a_maze(tiling, modes):
    tiling = tiling | {"columns": 12}
    verdict = piece(page=SMALL, truchet=tiling).verify().verdict()
    assert re.findall(r'"(\w+)"', verdict) == modes
    kept = {key: value for key, value in tiling.items() if f"truchet.{key}" not in verdict}
    if "use arc" in verdict:
        kept["tiles"] = "arc"
    for mode in modes:
        assert piece(page=SMALL, truchet=kept | {"maze": mode}).verify().valid


def test_a_form_never_sends_one_to_doors():
    with pytest.raises(InputError, match="use arc, chord"):
        piece(page=SMALL, truchet={"form": "rosette", "tiles": "diagonal", "maze": "turn"})
    with pytest.raises(InputError, match=r'set truchet.maze to "turn"$'):
        piece(page=SMALL, truchet={"form": "rosette", "columns": 12}).save("game.html")


@pytest.mark.parametrize(
    ("tiling", "edits"),
    [
        ({"tiles": "knot", "maze": "turn"}, []),
        ({"maze": "turn", "empty": 0.3}, []),
        (
            {
                "tiles": "custom",
                "motifs": {"bars": ["line N:1/3 S:1/3", "line N:2/3 S:2/3", "arc W:1/3 W:2/3", "arc E:1/3 E:2/3"]},
                "maze": "turn",
            },
            [],
        ),
        ({}, [{"at": [0.3, 0.3], "do": "open"}]),
        ({"tiles": "knot", "maze": "single-line"}, [{"at": [0.3, 0.3], "do": "shut"}]),
    ],
)
def test_doors_are_advised_only_off_a_form(tiling, edits):
    for form in ({}, {"form": "rosette"}):
        with pytest.raises(InputError) as refused:
            piece(page=SMALL, truchet=tiling | form | {"columns": 12}, edit=edits)
        assert ("doors" in str(refused.value)) == (not form)


@pytest.mark.parametrize("written", ["3x1", "3 × 1", "3X1", "3,1", [3, 1]])
def test_panels_are_counted_as_people_write_them(written):
    assert Preset.from_dict({"page": {"panels": written}, "truchet": {}}).page.panels == (3, 1)


@pytest.mark.parametrize(
    ("page", "wanted"),
    [({"panels": 3}, "across and down"), ({"panels": [3]}, "across and down"), ({"area": [0, 1]}, "4 numbers")],
)
def test_a_list_of_the_wrong_length_is_told_its_own_form(page, wanted):
    with pytest.raises(InputError, match=wanted):
        Preset.from_dict({"page": page, "truchet": {}})


@pytest.mark.parametrize(("maze", "is_idle"), [("single-line", False), ("turn", True)])
def test_a_film_warns_of_its_palette_only_if_it_does_not_drift(cli, maze, is_idle):
    write("film.toml", f'truchet = {{ columns = 6, maze = "{maze}" }}\nstyle.palette = "ember"\npage.dpi = 5')
    result = cli("animate", "film.toml", "-o", "film.gif")
    assert ("style.palette has no effect" in str(result)) == is_idle
