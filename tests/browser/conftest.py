"""Chromium, and a server on loopback for it to talk to. Run these tests with `pytest -m browser`."""

import contextlib
import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from companion.server.running import LOOPBACK, running
from tests.server.fakes import FakeTeacher, FakeWatcher

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
PATIENCE_MS = 60_000  # only a failing test, or a loaded machine, waits this long

# Playwright comes with the dev extra, and the plain test run must not need it.
collect_ignore_glob = [] if find_spec("playwright") else ["test_*.py"]


def pytest_itemcollected(item):
    if Path(__file__).parent in item.path.parents and not item.get_closest_marker("other_browsers"):
        item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def launch():
    """Starts Chromium with extra flags. It is the one in $CHROMIUM, or else on PATH."""
    from playwright.sync_api import expect, sync_playwright

    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if path is None:
        pytest.fail("No Chromium is on PATH. Install it, or name it in $CHROMIUM.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(executable_path=path, args=[*OFFLINE, *flags])


@pytest.fixture(scope="session")
def browser(launch):
    with contextlib.closing(launch()) as browser:
        yield browser


@pytest.fixture(scope="session")
def handset(launch):
    """A browser with two simulated lenses, which it allows without asking."""
    flags = ["--use-fake-device-for-media-stream=device-count=2", "--use-fake-ui-for-media-stream"]
    with contextlib.closing(launch(*flags)) as browser:
        yield browser


@pytest.fixture
def new_page(browser, request):
    """Opens a page as another person's device. A script error, or a request to another host, fails the test."""
    contexts, problems = [], []
    for server in {"served", "served_with_models"} & set(request.fixturenames):
        request.getfixturevalue(server)  # so that it stops last, and not under a page that is still loading

    def note_foreign(asked):
        if not asked.url.removeprefix("blob:").partition("://")[2].startswith(LOOPBACK):
            problems.append(f"asked for {asked.url}")

    def open_page(within=browser, **options):
        context = within.new_context(
            **{"viewport": {"width": 1280, "height": 720}, "ignore_https_errors": True} | options
        )
        context.set_default_timeout(PATIENCE_MS)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error.stack or error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
        page.on("request", note_foreign)
        return page

    yield open_page
    for context in contexts:
        if context.browser.is_connected():
            context.close()
    assert not problems


@pytest.fixture
def page(new_page):
    return new_page()


class Server:
    """A server that a test can stop and start again, on the same port and database."""

    def __init__(self, db, **options):
        self.db, self._options, self._port = db, options, 0
        self._running = contextlib.ExitStack()

    def start(self):
        served = self._running.enter_context(running(self.db, self._port, interface=LOOPBACK, **self._options))
        self.app = served.app
        self.url, self.live_table, self.store = served.url.rstrip("/"), served.live_table, served.live_table.store
        self._port = int(self.url.rpartition(":")[2])

    def stop(self):
        self._running.close()

    def play(self, game="skipbo", players=("Ann", "Bo"), **options):
        match = self.store.new_match(game, players, **options)
        self.live_table.put_on_table(match)
        return match


def _serving(server):
    server.start()
    yield server
    server.stop()


@pytest.fixture
def teacher():
    return FakeTeacher()


@pytest.fixture
def served(tmp_path, teacher):
    """An empty database, and a watcher that reads nothing: a test plays the referee's part itself."""
    yield from _serving(Server(tmp_path / "games.db", watcher=FakeWatcher, teacher=teacher))


@pytest.fixture
def served_with_models(tmp_path):
    yield from _serving(Server(tmp_path / "games.db"))


@pytest.fixture(scope="session")
def axe():
    """Fails if axe-core finds anything serious on the page as it stands."""
    from axe_playwright_python.sync_playwright import Axe

    checker = Axe()

    def check(page):
        violations = checker.run(page).response["violations"]
        serious = [
            f"{violation['id']}: {node['html'][:200]} {node['failureSummary']}"
            for violation in violations
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
        assert not serious, "\n".join(serious)

    return check
