"""Install Table Companion beside this file, on first use, and run it. Needs only Python.

python run.py demo      or any other `companion` command
python run.py test      the tests; further words go to pytest
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def python(*words: str) -> subprocess.CompletedProcess:
    return subprocess.run([str(PYTHON), *words], capture_output=True, text=True, errors="replace")


def pip(*words: str) -> None:
    # Standard output belongs to the command that the user asked for.
    if subprocess.call([str(PYTHON), "-m", "pip", "--disable-pip-version-check", "-q", *words], stdout=sys.stderr):
        sys.exit("The installation failed, for the reason above. Run this command again to go on with it.")


def create_environment() -> None:
    if subprocess.call([sys.executable, "-m", "venv", str(HOME)], stdout=sys.stderr):
        sys.exit("Python could not make an environment. On Debian or Ubuntu, run `sudo apt install python3-venv`.")


def make_opencv_load() -> None:
    """On a Linux with no desktop libraries, take the build of OpenCV that needs none. We open no windows."""
    if "cannot open shared object" in python("-c", "import cv2").stderr:
        pip("install", "--force-reinstall", "--no-deps", "opencv-python-headless")


def install(extra: str) -> None:
    """Does nothing, and needs no network, unless pyproject.toml or this folder's place has changed."""
    receipt = HOME / f"installed{extra}.txt"
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and receipt.exists() and receipt.read_text() == wanted:
        return
    print(f"Installing into {HOME}. This takes a minute or two, once.", file=sys.stderr)
    if not PYTHON.exists() or python("-m", "pip", "--version").returncode:
        create_environment()
    pip("install", "--editable", f"{ROOT}{extra}")
    make_opencv_load()
    receipt.write_text(wanted)


def main(words: list) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Table Companion needs Python 3.11 or newer; this is {sys.version.split()[0]}.")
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
