import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from mazeart.cli import run

# Hypothesis draws on constants in the modules loaded so far, so its examples would depend on the order of the tests.
providers._get_local_constants = Constants
settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=12,
    phases=[Phase.generate],
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "deep", settings.get_profile("quick"), derandomize=False, max_examples=400, phases=list(Phase)
)
settings.load_profile(os.environ.get("MAZEART_HYPOTHESIS", "quick"))


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        capsys.readouterr()
        return Outcome(run([str(argument) for argument in arguments]), *capsys.readouterr())

    return call


@pytest.fixture
def refusal(cli):
    """The one line with which a command is refused."""

    def call(*arguments):
        status, out, err = cli(*arguments)
        assert (status, out, err.count("\n")) == (2, "", 1), err
        return err

    return call


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("MAZEART_TEST_DATA"):
        pytest.skip("MAZEART_TEST_DATA does not name a folder of public mazes and sudoku")
    return Path(os.environ["MAZEART_TEST_DATA"])


@pytest.fixture(scope="session")
def firefox_downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture
def downloaded(browser, firefox_downloads):
    """Presses a button, and gives the name of the file that it saves, which is put in the current folder."""

    def call(page, label):
        button = page.get_by_role("button", name=label, exact=True)
        if browser.browser_type.name == "chromium":
            with page.expect_download() as download:
                button.click()
            download.value.save_as(download.value.suggested_filename)
            return download.value.suggested_filename
        button.click()
        for _ in range(600):  # Firefox saves the file, but does not tell its driver.
            page.wait_for_timeout(100)
            files = list(firefox_downloads.iterdir())
            if len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size:
                return shutil.move(files[0], files[0].name)
        return pytest.fail("nothing was downloaded")

    return call


def pytest_generate_tests(metafunc):
    """A browser test runs in Chromium and, if it is so marked, in Firefox. MAZEART_BROWSER names one for them all."""
    if "browser" not in metafunc.fixturenames:
        return
    names = ["chromium", "firefox"] if metafunc.definition.get_closest_marker("firefox_too") else ["chromium"]
    chosen = os.environ.get("MAZEART_BROWSER")
    metafunc.parametrize("browser", [chosen] if chosen else names, indirect=True)


@pytest.fixture
def browser(request):
    return request.getfixturevalue(request.param)


def _installed(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not installed")


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="session")
def chromium(playwright):
    program = _installed("chromium", "google-chrome")
    return playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="session")
def firefox(playwright, firefox_downloads):
    """The system's own build, driven over WebDriver BiDi."""
    launched = playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=_installed("firefox-esr", "firefox"),
        downloads_path=firefox_downloads,
        firefox_user_prefs={"browser.download.folderList": 2, "browser.download.dir": str(firefox_downloads)},
    )
    yield launched
    launched.close()
