import http.client
import json
import re
import subprocess
import sys

import psutil
import pytest
from helpers import ROOT
from playwright.sync_api import expect

import mazeart

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    folder = outside / "studio"
    folder.mkdir()
    (outside / "secret.png").write_bytes((ROOT / "presets" / "assets" / "cat.png").read_bytes())
    (outside / "secret.toml").write_text("[maze]")
    (folder / "link.png").symlink_to(outside / "secret.png")
    (folder / "sly.toml").write_text('[maze]\nmask = "../secret.png"')
    command = [sys.executable, "-m", "mazeart", "playground", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        yield int(re.search(r":(\d+)/", process.stdout.readline())[1]), process.pid
        process.kill()


def post(server, body, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server[0], timeout=60)
    connection.request("POST", "/api/preview", json.dumps(body), headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


@pytest.fixture
def page(server, browser):
    page, address, trouble = browser.new_page(), f"http://127.0.0.1:{server[0]}/", []
    page.on(
        "request", lambda request: request.url.startswith((address, "data:", "blob:")) or trouble.append(request.url)
    )
    page.on("pageerror", lambda error: trouble.append(error))
    page.goto(address)
    expect(page.locator("#verdict")).to_contain_text("perfect maze")
    yield page
    page.close()
    assert not trouble


def settled(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def test_it_listens_on_loopback_and_answers_only_its_own_page(server):
    assert {each.laddr.ip for each in psutil.Process(server[1]).net_connections() if each.status == "LISTEN"} == {
        "127.0.0.1"
    }
    assert post(server, {"preset": "tide"})[0] == 200
    assert post(server, {"preset": "tide"}, Host="other.example")[0] == 403
    assert post(server, {"preset": "tide"}, Origin="http://other.example")[0] == 403


@pytest.mark.parametrize(
    ("preset", "changes", "status", "reason"),
    [
        ("../secret.toml", {}, 422, "no preset"),
        ("sly.toml", {}, 422, "outside the folder"),
        ("cat", {"maze.mask": "../secret.png"}, 422, "outside the folder"),
        ("cat", {"maze.mask": "../absent.png"}, 422, "outside the folder"),
        ("cat", {"maze.mask": "link.png"}, 422, "outside the folder"),
        ("tide", {"truchet.columns": "2000"}, 422, "limit of 40,000"),
        ("carlson", {"truchet.levels": "8", "truchet.split": "1"}, 422, "limit of 40,000"),
        ("tide", {"caption.title": "x" * 70_000}, 413, "over 64,000"),
        ("tide", {"seed": 3}, 400, "bad request"),
    ],
)
def test_it_keeps_to_its_folder_and_its_limits(server, preset, changes, status, reason):
    answer = post(server, {"preset": preset, "changes": changes})
    assert answer[0] == status
    assert reason in answer[1]


def test_the_last_change_wins_and_the_address_holds_it(page):
    page.get_by_label("Next seed").press("Enter")
    for columns in range(8, 15):
        page.fill('[id="truchet.columns"]', str(columns))
    settled(page)
    picture = page.get_attribute("#picture", "src")
    assert "truchet.columns=14" in page.url
    page.reload()
    expect(page.locator("#picture")).to_have_attribute("src", picture)
    with page.expect_download() as download:
        page.get_by_role("button", name="TOML").click()
    download.value.save_as("mine.toml")
    preset = mazeart.load("mine.toml")
    assert (preset.truchet.columns, preset.seed) == (14, mazeart.load("labyrinth").seed + 1)


def test_an_error_appears_beside_its_control(page):
    page.fill('[id="style.ink"]', "nvy")
    expect(page.locator('[data-setting="style.ink"] .error')).to_contain_text("navy")
    page.fill('[id="style.ink"]', "navy")
    expect(page.locator(".error")).to_have_count(0)


def test_two_clicks_solve_and_the_solver_can_be_watched(page):
    settled(page)
    before, box = page.inner_text("#status"), page.locator("#overlay").bounding_box()
    path = mazeart.build(mazeart.load("labyrinth")).solve().path
    for x, y in (path[len(path) // 3], path[len(path) // 2]):
        page.mouse.click(box["x"] + x / 420 * box["width"], box["y"] + y / 594 * box["height"])
    expect(page.locator("#status")).to_contain_text("solved")
    assert page.inner_text("#status") != before
    settled(page)
    page.click("#walk")
    expect(page.locator("#status")).to_have_text(re.compile(r"Step (\d+) of \1$"))


def test_a_narrow_window_and_every_download(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.select_option("#preset", "one-line")
    settled(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for label, opening in (
        ("PNG", b"\x89PNG"),
        ("SVG", b"<?xml"),
        ("PDF", b"%PDF"),
        ("Plotter SVG", b"<?xml"),
        ("HPGL", b"IN;"),
    ):
        with page.expect_download() as download:
            page.get_by_role("button", name=label, exact=True).press("Enter")
        assert download.value.path().read_bytes().startswith(opening)
