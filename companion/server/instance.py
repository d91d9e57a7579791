"""Lets a second start find the server that is already running on a database."""

import http.client
import json
from contextlib import closing, suppress
from pathlib import Path

from companion.server.files import read_object, write_object

LOOPBACK = "127.0.0.1"
ANSWER_SECONDS = 5
NAME = "running.json"


def announce(folder: Path, port: int, run: str) -> None:
    with suppress(OSError):
        write_object(folder / NAME, {"port": port, "run": run})


def withdraw(folder: Path, run: str) -> None:
    with suppress(OSError):
        if read_object(folder / NAME).get("run") == run:
            (folder / NAME).unlink()


def running_at(folder: Path) -> str | None:
    """Its address. The file may be left from a crash, so the server must answer as the run that wrote it."""
    noted = read_object(folder / NAME)
    with (
        suppress(OSError, ValueError, LookupError, TypeError, OverflowError, http.client.HTTPException),
        closing(http.client.HTTPConnection(LOOPBACK, int(noted["port"]), ANSWER_SECONDS)) as server,
    ):
        server.request("GET", "/api/live")
        if json.load(server.getresponse())["version"].startswith(f"{noted['run']}-"):
            return f"http://{LOOPBACK}:{noted['port']}/"
    return None
