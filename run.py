"""Install Table Companion beside this file, on first use, and run it. Needs only Python, and that may be old.

python run.py demo      or any other `companion` command
python run.py test      the tests; further words go to pytest
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
IN_ENVIRONMENT = "Scripts/python.exe" if os.name == "nt" else "bin/python"
PYTHON = HOME / IN_ENVIRONMENT
OLDEST_PYTHON = (3, 11)
FETCHED_PYTHON = "3.12"  # has wheels of everything that we need, on the most systems
INSTALLED_PYTHON = "3.14"  # the one that we send people to: python.org makes no new installers of 3.12


def attempt(*command: object) -> str:
    """Run it, and give what it complained of if it failed."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace")
    return (done.stderr.strip() or "It gave no reason.") if done.returncode else ""


def pip(python: Path, *words: str) -> str:
    """Wheels only: compiling OpenCV takes an hour, and then usually fails."""
    return attempt(python, "-m", "pip", "--disable-pip-version-check", "install", "-q", "--only-binary=:all:", *words)


def with_this_python(project: str) -> str:
    if sys.version_info < OLDEST_PYTHON:
        return f"Python {sys.version.split()[0]} is too old."
    if failure := attempt(sys.executable, "-m", "venv", "--clear", HOME):
        return f"{failure}\nOn Debian or Ubuntu, run `sudo apt install python3-venv`."
    return pip(PYTHON, "--editable", project)


def with_another_python(project: str) -> str:
    """uv finds one on this computer, or fetches one."""
    print(f"This Python will not do. Trying Python {FETCHED_PYTHON}.", file=sys.stderr)
    shutil.rmtree(HOME, ignore_errors=True)
    with tempfile.TemporaryDirectory() as folder:
        helper = Path(folder, IN_ENVIRONMENT)
        return (
            attempt(sys.executable, "-m", "venv", folder)
            or pip(helper, "uv")
            or attempt(helper, "-m", "uv", "venv", "--seed", "--python", FETCHED_PYTHON, HOME)
            or pip(PYTHON, "--editable", project)
        )


def create_environment(project: str) -> None:
    whole = False
    try:
        failure = with_this_python(project)
        if failure and (second := with_another_python(project)):
            sys.exit(
                f"{failure}\n\n{second}\n\nThe installation failed, for the reasons above. Check that this computer "
                f"is online, install the 64-bit Python {INSTALLED_PYTHON} from python.org, and start again."
            )
        whole = True
    finally:
        if not whole:
            shutil.rmtree(HOME, ignore_errors=True)


def install(extra: str) -> None:
    """Does nothing, and needs no network, unless pyproject.toml or this folder's place has changed."""
    receipt, project = HOME / f"installed{extra}.txt", f"{ROOT}{extra}"
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and receipt.exists() and receipt.read_text() == wanted:
        return
    print(f"Installing into {HOME}. This takes a minute or two, once.", file=sys.stderr)
    if not PYTHON.exists() or attempt(PYTHON, "-m", "pip", "--version"):
        create_environment(project)
    elif failure := pip(PYTHON, "--editable", project):  # one that worked is kept
        sys.exit(f"{failure}\n\nThe update failed. Go online and start again; if that fails too, delete {HOME}.")
    # On a Linux with no desktop libraries, take the build of OpenCV that needs none. We open no windows.
    headless = "cannot open shared object" in attempt(PYTHON, "-c", "import cv2")
    if headless and (failure := pip(PYTHON, "--force-reinstall", "--no-deps", "opencv-python-headless")):
        sys.exit(failure)
    receipt.write_text(wanted)


def main(words: list) -> None:
    if words[:1] == ["test"]:
        install("[test]")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *words[1:]]
    else:
        install("")
        command = [str(PYTHON), "-m", "companion", *words]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows has no exec. Ctrl-C reaches both processes, so we only wait for the other one to tidy up.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("Stopped.")
