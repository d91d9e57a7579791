import errno
import json
import signal
import sqlite3
import subprocess
import sys

import click
import pytest

from companion.cli import COMMANDS, STOPPED, cli, run
from companion.errors import BadInput
from tests.vision.sources import films

HEAVY = {"cv2", "onnxruntime", "PIL", "torch"}
RECORD = {"game": "skipbo", "players": 2, "stock": 30, "first": 0, "stock_tops": [1, 9], "moves": []}


def python(script, *words, stdin=""):
    command = [sys.executable, "-c", script, *map(str, words)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=300)


@pytest.mark.slow
@pytest.mark.parametrize("words", [["--help"], ["judge", "-", "--json"], ["history", "--json"]], ids=lambda w: w[0])
def test_the_quick_commands_load_no_opencv_and_no_model(words, tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_DATA", str(tmp_path))
    script = "import sys, companion.cli as c; status = c.run(); print(*sys.modules, file=sys.stderr); sys.exit(status)"
    done = python(script, *words, stdin=json.dumps(RECORD))
    assert done.returncode == 0, done.stderr
    assert "click" in done.stderr.split()
    assert not HEAVY.intersection(done.stderr.split())


@pytest.fixture
def failing(monkeypatch):
    """Runs a command that raises the given error."""

    def fail_with(error):
        @click.command()
        def fail():
            raise error

        monkeypatch.setattr(type(cli), "get_command", lambda *_: fail)
        return run(["fail"])

    return fail_with


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (BadInput("a.mp4 is\nempty."), "a.mp4 is empty."),
        (PermissionError(errno.EACCES, "Permission denied", "Zoë.db"), "Zoë.db: Permission denied."),
        (OSError(errno.ENOSPC, "No space left on device"), "No space left"),
        (OSError(errno.EADDRINUSE, "Address already in use"), "choose another with --port"),
        (sqlite3.OperationalError("database is locked"), "database is locked"),
        (ImportError("libGL.so.1: cannot open shared object file"), "sudo apt install libgl1"),
        (ImportError("DLL load failed while importing cv2."), "Visual C++"),
        (ModuleNotFoundError("No module named 'ultralytics'", name="ultralytics"), 'pip install ".[train]"'),
    ],
)
def test_an_expected_failure_is_one_line_with_its_fix(failing, capsys, error, words):
    assert failing(error) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert words in err


def test_a_bug_keeps_its_traceback(failing):
    with pytest.raises(ZeroDivisionError):
        failing(ZeroDivisionError())


@pytest.mark.parametrize("words", [["dance"], ["judge"], ["judge", "-", "--loud"]], ids=" ".join)
def test_a_mistyped_command_is_one_line_that_points_to_the_help(capsys, words):
    assert run(words) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "--help" in line


def test_no_words_at_all_list_the_commands(capsys):
    assert run([]) == 0
    assert set(COMMANDS) <= set(capsys.readouterr().out.split())


@pytest.mark.slow
def test_a_missing_libgl_is_explained_by_a_real_command(tmp_path):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open shared object file')")
    (tmp_path / "table.jpg").write_bytes(b"never read")
    script = f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import companion.cli as c; c.main()"
    done = python(script, "read", tmp_path / "table.jpg", "--game", "skipbo")
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert "apt install libgl1" in line


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=lambda stop: stop.name)
def test_stopping_in_mid_film_leaves_no_traceback(tmp_path, stop):
    script = f"""
import signal, sys, companion.cli as c, companion.vision.sources as s
signal.signal(signal.SIGINT, signal.default_int_handler)  # a test run in the background starts with it ignored

@c.click.command()
def play():
    for frame in s.open_source({str(films.write_film(tmp_path / "a.mp4", films.steady(5)))!r}):
        signal.raise_signal({stop.value})

c.LazyGroup.get_command = lambda *_: play
c.main()
"""
    done = python(script, "play")
    assert (done.returncode, done.stderr.strip()) == (STOPPED, "Stopped.")
