import asyncio
import http.client
import json
import re
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from helpers import ROOT
from playwright.sync_api import expect

import mazeart
from mazeart.playground.bench import Bench
from mazeart.playground.server import own_hosts
from mazeart.playground.shelf import Shelf
from mazeart.playground.studio import Request

expect.set_options(timeout=30_000)
SMALL = """page = { size = "A6", dpi = 40 }
truchet = { columns = 6, maze = "turn" }
style.line_width = "3mm"
solution = {}
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    (folder / "small.toml").write_text(SMALL)
    command = [sys.executable, "-m", "mazeart", "playground", "small.toml", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        yield int(re.search(r":(\d+)/", process.stdout.readline())[1]), process.pid, folder
        process.terminate()


def post(server, body, route="preview", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server[0], timeout=60)
    connection.request("POST", f"/api/{route}", body if isinstance(body, bytes) else json.dumps(body), headers)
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


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def click_at(page, x, y):
    """In shares of the picture."""
    box = page.locator("#overlay").bounding_box()
    page.mouse.click(box["x"] + x * box["width"], box["y"] + y * box["height"])


def give(page, button, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files(path)


def test_it_listens_on_loopback_and_answers_only_its_own_page(server):
    assert {each.laddr.ip for each in psutil.Process(server[1]).net_connections() if each.status == "LISTEN"} == {
        "127.0.0.1"
    }
    assert post(server, {"preset": "small.toml"})[0] == 200
    assert post(server, {"preset": "tide"}, Host="other.example")[0] == 403
    assert post(server, {"preset": "tide"}, Origin="http://other.example")[0] == 403


def test_requests_that_are_too_large_or_malformed_are_refused(server):
    assert post(server, {"preset": "tide", "changes": {"caption.title": "x" * 210_000}})[0] == 413
    assert post(server, {"preset": "tide", "changes": {"seed": 3}})[0] == 400
    assert post(server, {"preset": "../secret.toml"})[0] == 422
    assert post(server, bytes(25_000_001), "upload?name=a.png")[0] == 413


def test_a_bad_value_costs_no_other_change_and_a_button_mends_it(page, downloaded):
    page.fill("#seed", "4a")
    for columns in (8, 9, 30):
        page.fill('[id="truchet.columns"]', str(columns))
    expect(page.locator('[data-setting="truchet.columns"] .error')).to_contain_text("Line width")
    page.locator('[data-setting="truchet.columns"]').get_by_role("button", name="Line width: automatic").click()
    tab(page, "Words")
    page.fill('[id="inset.text"]', "A\nB")
    preset = mazeart.load(downloaded(page, "TOML"))  # At once, before the picture has come.
    assert (preset.truchet.columns, preset.inset.text, preset.seed) == (30, "A\nB", 0)
    picture = page.get_attribute("#picture", "src")
    page.reload()
    expect(page.locator("#picture")).to_have_attribute("src", picture)
    page.locator('[data-setting="seed"]').get_by_role("button", name="Leave it out").click()
    expect(page.locator(".error")).to_have_count(0)
    assert page.get_attribute("#picture", "src") == picture


@pytest.mark.firefox_too
def test_clicks_solve_and_edit_and_every_step_can_be_undone(page, downloaded):
    pictures = [page.get_attribute("#picture", "src")]

    def step():
        expect(page.locator("#picture")).not_to_have_attribute("src", pictures[-1])
        pictures.append(page.get_attribute("#picture", "src"))

    click_at(page, 0.01, 0.5)
    click_at(page, 0.5, 0.5)
    step()
    tab(page, "Route")
    solved_name = downloaded(page, "SVG")
    page.click("#walk")
    expect(page.locator("#status")).to_contain_text("Step")
    expect(page.locator("#status")).to_contain_text("solved")
    page.uncheck("#solved")
    step()
    assert downloaded(page, "SVG") != solved_name
    page.click("#tool-turn")
    click_at(page, 0.5, 0.4)
    step()
    for kind in ("Grid maze", "Sudoku", "Tile maze"):
        page.get_by_role("button", name=kind).click()
        step()
    assert (pictures[-1], page.locator(".error").count()) == (pictures[-4], 0)
    for picture in pictures[-2::-1]:
        page.click("#undo")
        expect(page.locator("#picture")).to_have_attribute("src", picture)


@pytest.mark.firefox_too
def test_files_are_opened_on_a_phone_and_kept_out_of_the_folder(page, server, downloaded, tmp_path):
    before = sorted(server[2].rglob("*"))
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.locator("#picture").bounding_box()["width"] > 370
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    picture = page.get_attribute("#picture", "src")
    Path("notes.txt").write_text("Buy milk.")
    give(page, "Open a file", "notes.txt")
    expect(page.locator("#notes")).to_contain_text("notes.txt could not be opened")
    assert page.get_attribute("#picture", "src") == picture

    # With bytes of its own, as the server would not ask again for one that another browser gave it.
    Path("my cat.png").write_bytes((ROOT / "presets" / "assets" / "cat.png").read_bytes() + bytes(tmp_path))
    mazeart.build(mazeart.load(server[2] / "small.toml", {"truchet.image": "my cat.png", "style": {}})).save("old.png")
    page.click("#browse")
    with page.expect_file_chooser() as chooser:
        page.click("#open-first")
    chooser.value.set_files("old.png")
    give(page, "Choose my cat.png", "my cat.png")
    page.get_by_label("Crop by dragging").click()
    box = page.locator(".crop").bounding_box()
    page.mouse.move(box["x"] + 0.25 * box["width"], box["y"] + 0.25 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.3 * box["width"], box["y"] + 0.75 * box["height"])
    page.mouse.up()
    page.get_by_role("button", name="Use this part").click()
    zipfile.ZipFile(downloaded(page, "TOML")).extractall()
    left, top, _, bottom = mazeart.load("preset.toml").picture.crop
    assert (left, top, bottom) == pytest.approx((0.25, 0.25, 0.75), abs=0.01)
    assert sorted(server[2].rglob("*")) == before


def test_a_use_for_a_file_names_what_must_change_with_it_or_is_greyed(page):
    page.goto(page.url + "#preset=small.toml&kind=Grid+maze&maze.columns=16&maze.walls=single-line&page.cover=true")
    expect(page.get_by_role("button", name="Grid maze")).to_have_attribute("aria-pressed", "true")
    give(page, "Open a file", ROOT / "tests" / "cases" / "logo.svg")
    expect(page.get_by_role("button", name="Put it at the start")).to_be_disabled()
    page.get_by_role("button", name="Fill its silhouette (Cover: off)").click()
    expect(page.locator('[id="maze.mask"]')).to_have_value("logo.svg")
    assert page.locator(".error").count() == 0


def test_a_download_does_not_lose_the_cure_that_was_being_sought(page, downloaded):
    held = []
    page.route("**/api/cures", lambda route: held.append(route), times=1)
    page.fill('[id="truchet.columns"]', "30")
    expect(page.locator("#notes")).to_contain_text("Looking for a cure")
    downloaded(page, "TOML")
    expect(page.locator("#notes .cure").first).to_contain_text("Line width")


def test_work_that_was_given_up_is_named_and_can_be_tried_again(page):
    given_up = {"problem": "took over 30 seconds", "heavy": True}
    page.route("**/api/preview", lambda route: route.fulfill(status=422, json=given_up), times=1)
    page.fill('[id="truchet.columns"]', "7")
    expect(page.locator("#notes")).to_contain_text("Columns: with this it took over")
    picture = page.get_attribute("#picture", "src")
    page.locator("#notes").get_by_role("button", name="Try again").click()
    expect(page.locator("#picture")).not_to_have_attribute("src", picture)


def test_nothing_stays_from_another_kind_or_tab(page):
    page.goto(page.url + "#preset=small.toml&kind=Grid+maze&motion.seconds=0.2")
    expect(page.locator('[id="maze.grid"]')).to_be_visible()
    expect(page.locator('[data-setting^="truchet."]:not([hidden])')).to_have_count(0)
    picture = page.get_attribute("#picture", "src")
    tab(page, "Film")
    page.click("#film")
    expect(page.locator("#picture")).not_to_have_attribute("src", picture)
    tab(page, "Design")
    assert page.get_attribute("#picture", "src") == picture


def test_port_80_is_named_without_its_number():
    assert ("localhost" in own_hosts(80), "localhost" in own_hosts(8765)) == (True, False)


@pytest.mark.parametrize(("seconds", "unwanted"), [(1, False), (600, True)])
def test_work_that_is_too_long_or_superseded_is_stopped(seconds, unwanted, monkeypatch):
    monkeypatch.setattr("mazeart.playground.bench._GRACE", 0.5)

    async def ask():
        bench, asked = Bench(Shelf(Path.cwd(), Path.cwd(), "tide"), seconds), []

        async def is_unwanted():
            asked.append(1)
            return unwanted and len(asked) > 1

        slow = {
            "page.dpi": "500",
            "truchet.columns": "160",
            "style.lines": "40",
            "style.stroke": "strands",
            "style.line_width": "auto",
        }
        try:
            with pytest.raises(mazeart.InputError, match="took over"):
                await bench.ask("download", Request("ribbons", slow, download="png"), is_unwanted)
            bench._seconds = 60
            return await bench.ask("report", Request("labyrinth"), lambda: asyncio.sleep(0, False))
        finally:
            bench.stop()

    # Playwright's own loop may be running in this thread.
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, ask()).result()["figures"]["perfect"]
