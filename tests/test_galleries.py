import json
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


def test_a_cluster_needs_no_shared_disk_and_survives_a_worker(cli, start):
    pytest.importorskip("distributed")
    Path("work").mkdir()
    shutil.copy(ROOT / "presets" / "assets" / "cat.png", "work/shape.png")
    write("work/p.toml", TINY.replace("columns = 6", 'columns = 16\nmask = "shape.png"'))
    quiet = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    start("distributed.cli.dask_scheduler", *quiet, "--port", "0", "--scheduler-file", "scheduler.json")
    until(lambda: Path("scheduler.json").exists() and Path("scheduler.json").read_text().endswith("}"))
    address = json.loads(Path("scheduler.json").read_text())["address"]
    # The workers are barred from the folder that holds the preset and its picture.
    write(
        "barred.py",
        "import sys\ndef bar(event, args):\n"
        "    assert event != 'open' or 'work/shape' not in str(args[0])\nsys.addaudithook(bar)",
    )
    options = (address, *quiet, "--nthreads", "1", "--no-nanny", "--preload", "barred.py")
    doomed, _ = (start("distributed.cli.dask_worker", *options) for _ in range(2))
    command = ("gallery", "work/p.toml", "--seeds", "1-40", "-o")
    process = start("mazeart", *command, "g", "--scheduler", address)
    until(lambda: len(list(Path("g").glob("*.png"))) > 6)
    doomed.kill()
    assert process.wait(120) == 0
    cli(*command, "local")
    assert contents("g") == contents("local")


def test_the_index_works_from_disk_in_a_browser(cli, browser):
    write("a #1.toml", 'description = "<img src=x onerror=alert(1)>"\n' + TINY)
    cli("gallery", "a #1.toml", "-o", "g", "--seeds", "1-3", "--formats", "svg,pdf")
    page, requests = browser.new_page(viewport={"width": 400, "height": 700}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(Path("g/index.html").absolute().as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    page.locator(".card").first.press("Enter")
    page.keyboard.press("ArrowRight")
    page.get_by_label("Show the solution").check()
    assert page.get_attribute("#large", "src") == "answers/a-1_seed-2.png"
    page.wait_for_function("document.getElementById('large').naturalWidth > 100")
    assert page.inner_text("#description") == "<img src=x onerror=alert(1)>"
    assert "--seed 2" in page.inner_text("#command")
    assert page.locator("#downloads a").all_inner_texts() == ["SVG", "PDF"]
    assert all(url.startswith("file:") for url in requests)
