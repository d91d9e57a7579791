"""Installing, the launchers, and a second double click."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

ROOT = Path(__file__).parents[1]
NO_WHEEL = "ERROR: No matching distribution found for onnxruntime"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """run.py, with the programs that it calls stood in for: each says what is in `run.failures` for it."""
    spec = importlib.util.spec_from_file_location("run", shutil.copy(ROOT / "run.py", tmp_path))
    spec.loader.exec_module(run := importlib.util.module_from_spec(spec))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    run.commands, run.failures = [], {}

    def attempt(*words):
        run.commands.append(command := " ".join(map(str, words)))
        if " venv " in command and command.endswith(".venv"):
            run.PYTHON.parent.mkdir(parents=True)
            run.PYTHON.touch()
        return next((said.pop(0) for part, said in run.failures.items() if part in command and said), "")

    monkeypatch.setattr(run, "attempt", attempt)
    return run


def test_a_python_with_no_wheels_is_replaced_and_nothing_is_compiled(run):
    run.failures = {"--editable": [NO_WHEEL]}
    run.install("")
    assert any("uv venv --seed --python 3.12" in command for command in run.commands)
    assert all("--only-binary=:all:" in command for command in run.commands if " install " in command)
    done = len(run.commands)
    run.install("")
    assert len(run.commands) == done


def test_a_failed_install_says_which_python_to_get_and_leaves_nothing_behind(run):
    run.failures = {"--editable": [NO_WHEEL], "uv venv": ["No download"]}
    with pytest.raises(SystemExit, match=r"(?s)onnxruntime.*install the 64-bit Python 3\.14"):
        run.install("")
    assert not run.HOME.exists()


@pytest.mark.parametrize("page", ["Start on Linux.sh", "Start on Windows.bat", "docs/systems.md"])
def test_everything_sends_people_to_the_same_python(run, page):
    assert f"Python {run.INSTALLED_PYTHON} from python.org" in (ROOT / page).read_text("utf-8")


@pytest.mark.skipif(os.name == "nt", reason="These launchers are shell scripts")
@pytest.mark.parametrize("launcher", ["Start on Linux.sh", "Start on Mac.command"])
def test_a_launcher_starts_from_any_folder(tmp_path, launcher):
    (home := tmp_path / "my games").mkdir()
    for script in ROOT.glob("Start on *"):
        shutil.copy(script, home)
    (home / "run.py").write_text("import sys; print(sys.argv[1:])")
    assert subprocess.check_output([home / launcher], cwd="/", text=True, stdin=subprocess.DEVNULL) == "['start']\n"


@pytest.mark.slow
def test_a_second_start_finds_the_first_and_the_page_quits_it(tmp_path):
    command = [sys.executable, "-m", "companion", "start", "--db", str(tmp_path / "games.db")]
    quiet = os.environ | {"BROWSER": f"{sys.executable} -c pass %s"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=quiet) as first:
        try:
            url = first.stdout.readline().split()[-1]
            assert subprocess.check_output(command, text=True, env=quiet, timeout=60).endswith(f"already, at {url}\n")
            with build_opener(ProxyHandler({})).open(Request(f"{url}api/quit", b"")) as answer:
                assert "version" in json.load(answer)
            assert first.wait(60) == 0
        finally:
            first.kill()
