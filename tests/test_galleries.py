import json
import re
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from helpers import ROOT, write
from PIL import Image
from playwright.sync_api import expect

import mazeart
from mazeart.gallery.jobs import quoted

TINY = 'page = { size = "A6", dpi = 40 }\n[maze]\ncolumns = 6\n'


def manifest(folder="g"):
    return json.loads(Path(folder, "manifest.json").read_text())["jobs"]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


@pytest.fixture
def start():
    """Starts Python processes, which end with the test."""
    with ExitStack() as stack:

        def call(*arguments, **options):
            process = stack.enter_context(
                subprocess.Popen([sys.executable, "-m", *arguments], stderr=subprocess.DEVNULL, **options)
            )
            stack.callback(process.kill)
            return process

        yield call


def test_bytes_are_the_same_for_any_jobs_and_each_command_remakes_its_piece(cli):
    write("p.toml", TINY)
    for jobs in (1, 2):
        options = ["--seeds", "1-2,7", "--vary", "maze.grid=hex,polar", "--formats", "png,svg", "--jobs", jobs]
        assert cli("gallery", "p.toml", "-o", f"g{jobs}", *options).status == 0
    assert contents("g1") == contents("g2")
    assert len(manifest("g1")) == 6
    job = manifest("g1")[4]
    assert (job["recipe"]["seed"], job["recipe"]["maze"]["grid"], job["report"]["perfect"]) == (2, "polar", True)
    assert cli(*shlex.split(job["command"])[1:]).status == 0
    assert Path(job["files"]["png"]).read_bytes() == Path("g1", job["files"]["png"]).read_bytes()


def test_only_what_is_missing_or_changed_is_redone(cli):
    command = ("gallery", write("p.toml", TINY), "-o", "g", "--seeds", "1-4")
    cli(*command)
    write("g/notes.txt", "mine")
    first = contents("g")
    assert "0 of 4" in cli(*command).err
    Path("g/p_seed-1.png").unlink()
    write("g/p_seed-2.png", "damaged")
    assert "2 of 4" in cli(*command).err
    assert Path("g/earlier/p_seed-2.png").read_text() == "damaged"
    shutil.rmtree("g/earlier")
    assert contents("g") == first
    write("p.toml", TINY + "braid = 1")
    assert "4 of 4" in cli(*command).err


def test_failures_are_alone_names_never_clash_and_other_files_are_safe(cli, refusal):
    for folder in ("a", "b", "g", "site"):
        Path(folder).mkdir()
    for name, text in (("a/p", TINY), ("b/P", TINY + "braid = 1"), ("b/bad", "[maze]\ngrid = 3"), ("b/q", TINY)):
        write(f"{name}.toml", text)
    write("g/q.png", "mine")
    status, _, err = cli("gallery", "a", "b", "-o", "g")
    assert (status, [job["status"] for job in manifest()]) == (1, ["done", "done", "failed", "failed"])
    assert "maze.grid" in err
    assert len({job["name"].lower() for job in manifest()}) == 4
    assert Path("g/q.png").read_text() == "mine"
    write("site/index.html", "mine")
    assert "index.html" in refusal("gallery", "a", "-o", "site")


def test_a_shut_maze_is_not_done_and_leaves_no_earlier_picture_under_its_name(cli):
    command = ("gallery", write("p.toml", TINY), "-o", "g", "--jobs", "1")
    cli(*command)
    first = Path("g/p.png").read_bytes()
    status, _, err = cli(
        *command, "--set=style.casing=red", "--set=style.casing_width=45%", "--set=style.line_width=40%"
    )
    assert (status, manifest()[0]["status"], err.count("ink shuts")) == (1, "failed", 1)
    assert not Path("g/p.png").exists()
    assert Path("g/earlier/p.png").read_bytes() == first


def test_keeping_only_what_passes(cli):
    assert (
        cli("gallery", write("p.toml", TINY), "-o", "g", "--seeds", "1-10", "--keep", "solution_length>=25").status == 0
    )
    assert {job["status"] for job in manifest()} == {"done", "rejected"}
    assert all(bool(job["files"]) == (job["report"]["solution_length"] >= 25) for job in manifest())


def test_a_killed_run_resumes(cli, start):
    command = ("gallery", write("p.toml", TINY), "--seeds", "1-40", "--jobs", "1", "-o")
    process = start("mazeart", *command, "g")
    until(Path("g/p_seed-5.png").exists)
    process.kill()
    process.wait()
    assert "40 of 40" not in cli(*command, "g").err
    cli(*command, "fresh")
    assert contents("g") == contents("fresh")


def test_a_dead_worker_fails_one_job(start):
    process = start("mazeart", "gallery", write("p.toml", TINY), "--seeds", "1-40", "--jobs", "1", "-o", "g")
    until(Path("g/p_seed-2.png").exists)
    next(child for child in psutil.Process(process.pid).children() if "spawn_main" in " ".join(child.cmdline())).kill()
    assert process.wait(60) == 1
    assert sorted(job["status"] for job in manifest()) == ["done"] * 39 + ["failed"]


QUIET = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def start_scheduler(start):
    process = start("distributed.cli.dask_scheduler", *QUIET, "--port", "0", "--scheduler-file", "scheduler.json")
    until(lambda: Path("scheduler.json").exists() and Path("scheduler.json").read_text().endswith("}"))
    return process, json.loads(Path("scheduler.json").read_text())["address"]


def test_a_cluster_needs_no_shared_disk_and_survives_a_worker(cli, start):
    pytest.importorskip("distributed")
    Path("work").mkdir()
    shutil.copy(ROOT / "presets" / "assets" / "cat.png", "work/shape.png")
    write("work/p.toml", TINY.replace("columns = 6", 'columns = 16\nmask = "shape.png"'))
    _, address = start_scheduler(start)
    # The workers are barred from the folder that holds the preset and its picture.
    write(
        "barred.py",
        "import sys\ndef bar(event, args):\n"
        "    assert event != 'open' or 'work/shape' not in str(args[0])\nsys.addaudithook(bar)",
    )
    options = (address, *QUIET, "--nthreads", "1", "--no-nanny", "--preload", "barred.py")
    doomed, _ = (start("distributed.cli.dask_worker", *options) for _ in range(2))
    command = ("gallery", "work/p.toml", "--seeds", "1-40", "-o")
    process = start("mazeart", *command, "g", "--scheduler", address)
    until(lambda: len(list(Path("g").glob("*.png"))) > 6)
    doomed.kill()
    assert process.wait(120) == 0
    cli(*command, "local")
    assert contents("g") == contents("local")


def test_a_lost_scheduler_ends_the_run_with_an_index_of_what_is_done(cli, start):
    pytest.importorskip("distributed")
    scheduler, address = start_scheduler(start)
    start("distributed.cli.dask_worker", address, *QUIET, "--nthreads", "1", "--no-nanny")
    command = [sys.executable, "-m", "mazeart", "gallery", write("p.toml", TINY), "--seeds", "1-400", "-o", "g"]
    with subprocess.Popen([*command, "--scheduler", address], stderr=subprocess.PIPE, text=True) as process:
        until(lambda: len(list(Path("g").glob("*.png"))) > 3)
        scheduler.kill()
        said = process.communicate(timeout=60)[1]
    assert (process.returncode, "Traceback" in said) == (2, False), said
    assert "has stopped answering" in said.splitlines()[-1]
    assert 3 < len(manifest()) == Path("g/index.html").read_text().count('class="card"') < 400


def test_a_second_run_in_one_folder_is_refused(refusal, start):
    start("mazeart", "gallery", write("p.toml", TINY), "--seeds", "1-4000", "--jobs", "1", "-o", "g")
    until(Path("g/p_seed-1.png").exists)
    assert "another run" in refusal("gallery", "p.toml", "-o", "g")


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:99])])
def test_a_lost_manifest_is_rebuilt_from_the_recipes(cli, damage):
    command = ("gallery", write("p.toml", TINY), "-o", "g", "--seeds", "1-3", "--formats", "png,gcode", "--jobs", "1")
    cli(*command)
    first = contents("g")
    damage(Path("g/manifest.json"))
    assert "0 of 3" in cli(*command).err
    assert contents("g") == first
    damage(Path("g/manifest.json"))
    write("g/p_seed-2.png", "mine now")
    assert (cli(*command).status, Path("g/p_seed-2.png").read_text()) == (1, "mine now")


def test_one_error_is_said_once(cli):
    err = cli("gallery", write("bad.toml", "[maze]\ngrid = 3"), "-o", "g", "--seeds", "1-9").err
    assert (err.count("maze.grid"), Path("g/index.html").read_text().count("maze.grid")) == (1, 1)
    assert "and 8 more" in err


@pytest.mark.parametrize(
    ("word", "anywhere"),
    [
        ("style.ink=#123456", '"style.ink=#123456"'),
        ("my maze.toml", '"my maze.toml"'),
        ('style.palette=["red", "blue"]', "\"style.palette=['red', 'blue']\""),
        ("caption.title=Zoe's & co", '"caption.title=Zoe\'s & co"'),
    ],
)
def test_commands_are_quoted_for_every_shell(word, anywhere):
    assert quoted(word, "nt") == quoted(word, "posix") == anywhere
    assert shlex.split(quoted('a "$b" `c`', "posix")) == ['a "$b" `c`']


@pytest.mark.firefox_too
def test_the_index_works_from_disk_in_a_browser(cli, browser, downloaded, monkeypatch):
    write("a #1.toml", 'description = "<img src=x onerror=alert(1)>"\n' + TINY)
    write(
        "knot.toml", 'page = { size = "A6", dpi = 40 }\ntruchet = { tiles = "knot", columns = 4, maze = "single-line" }'
    )
    options = ("--seeds", "1-2", "--formats", "svg,pdf", "--vary", "plot.hatch_angle=-45", "--jobs", "1")
    cli("gallery", "a #1.toml", "knot.toml", "-o", "g", *options)
    lengths = {job["name"]: job["report"].get("solution_mm") for job in manifest()}
    write("a #1.toml", "[sudoku]")
    monkeypatch.chdir("g")
    page, requests = browser.new_page(viewport={"width": 390, "height": 700}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := Path("index.html").absolute().as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator(".card").first.inner_text().split("\n")[-2:] == ["a-1", "seed 1 · hatch angle -45"]
    page.locator(".card").first.dblclick()
    expect(page.locator("dialog")).to_be_visible()
    page.keyboard.press("ArrowRight")
    assert page.url.endswith("#a-1_hatch_angle-minus-45_seed-2")
    assert page.inner_text("#description") == "<img src=x onerror=alert(1)>"
    page.select_option("#format", label="SVG")
    for solved in (False, True):
        page.get_by_label("Show the solution").set_checked(solved)
        download = Path(downloaded(page, "SVG"))
        command = shlex.split(page.inner_text("#command"))
        cli(*command[1:])
        assert download.read_bytes() == Path(command[-1]).read_bytes()
        assert (mazeart.load(download).solution is not None) == solved
    solved_address = page.url
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    page.focus("#solved")
    for _ in range(2):  # The focused switch goes, and the keys must not go with it.
        page.keyboard.press("ArrowRight")
    assert (page.inner_text("#name"), page.evaluate("dialog.scrollTop")) == ("knot_hatch_angle-minus-45_seed-2", 0)
    assert "valid" not in page.inner_text("#report")
    page.dblclick("#close")
    expect(page.locator("dialog")).to_be_hidden()
    assert page.evaluate("location.href") == address

    page.select_option("#by", "solution_mm")
    longest_first = sorted((name for name in lengths if name.startswith("a")), key=lengths.get, reverse=True)
    assert page.eval_on_selector_all(".card", "cards => cards.map(card => card.hash.slice(1))")[:2] == longest_first
    page.evaluate("location.hash = 'gone'")
    expect(page.locator("#lost")).to_contain_text("gone")
    page.goto("about:blank")
    page.goto(solved_address)
    expect(page.locator("#solved")).to_be_checked()
    expect(page.locator("#large")).to_be_in_viewport()
    assert all(url.startswith(("file:", "data:", "blob:")) for url in requests)
    # A download that waits its turn keeps its own piece's name.
    waiting = "save = (_, name) => { self.saved = name }; byId('downloads').firstChild.click(); step(-1); saving"
    page.evaluate(waiting)
    assert page.evaluate("saved") == "a-1_hatch_angle-minus-45_seed-2-solved.svg"


def test_the_index_names_changed_files_anew_backs_white_ink_and_says_why_it_is_empty(cli):
    def index(*options):
        cli("gallery", "a.toml", "-o", "g", "--jobs", "1", *options)
        return Path("g/index.html").read_text()

    write("a.toml", TINY)
    plain, white = index(), index("--set", "style.background=transparent", "--set", "style.ink=white")
    assert not set(re.findall(r"\.(?:jpg|png|js)\?\w+", plain)) & set(re.findall(r"\.(?:jpg|png|js)\?\w+", white))
    darkest, lightest = Image.open("g/thumbnails/a.jpg").convert("L").resize((60, 80)).getextrema()
    assert lightest - darkest > 60
    empty = index("--keep", "solution_length>=9999", "--keep", "perfect")
    length = manifest()[0]["report"]["solution_length"]
    assert f"9999 left out 1: solution_length was {length}<" in empty
    assert "perfect left out" not in empty
