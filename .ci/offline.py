"""Referee a film on the server under strace, which sees what compiled libraries do too.

Fails if it connects or sends to any address, or writes anything outside its data folder.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

CALLS = "connect,sendto,sendmsg,openat,open,creat,mkdir,mkdirat,rename,renameat,renameat2,link,linkat,symlinkat"
WRITING = r"O_WRONLY|O_RDWR|O_CREAT|^\d+ +(creat|mkdir|rename|link|symlink)"
COMPANION = [sys.executable, "-m", "companion"]


def ask(url: str, body: object = None) -> Any:
    asking = Request(url, json.dumps(body).encode() if body else None, {"Content-Type": "application/json"})
    with build_opener(ProxyHandler({})).open(asking) as answer:
        return json.load(answer)


def play(url: str, film: Path) -> None:
    truth = json.loads(film.with_suffix(".truth.json").read_text())
    ask(f"{url}api/match", {"game": "breakers", "players": [f"Seat {n}" for n, _ in enumerate(truth["left"])]})
    ask(f"{url}api/camera", {"kind": "video", "path": str(film)})
    while not (live := ask(f"{url}api/live"))["camera"]["finished"]:
        assert not live["camera"]["stopped"], live["camera"]
        time.sleep(1)
    assert live["match"]["moves"], "nothing was refereed"
    ask(f"{url}api/quit", {"seen": 0})


def offences(trace: str, data: Path, port: int) -> list[str]:
    calls = trace.splitlines()
    writes = [call for call in calls if re.search(WRITING, call)]
    assert any("games.db" in call for call in writes), "the trace holds no writes"
    allowed = ("/dev/null", "/proc/self/", str(data))
    outside = [call for call in writes if not all(path.startswith(allowed) for path in re.findall(r'"(.*?)"', call))]
    own = f'htons({port}), sin_addr=inet_addr("127.0.0.1")'  # cheroot wakes itself by its own port as it stops
    sending = [call for call in calls if re.search(r"(connect|sendto|sendmsg)\(.*sa_family=AF_INET", call)]
    return outside + [call for call in sending if own not in call]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        film, trace, data = (Path(name, part) for part in ("game.mp4", "trace", "data"))
        subprocess.run([*COMPANION, "demo", "--game", "breakers", "--save", film], check=True)
        tracing = ["strace", "--follow-forks", "--seccomp-bpf", f"--trace={CALLS}", "--output", str(trace)]
        settings = os.environ | {"COMPANION_DATA": str(data), "PYTHONDONTWRITEBYTECODE": "1"}
        command = [*tracing, *COMPANION, "serve", "--port", "0", "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=settings) as server:
            assert server.stdout
            try:
                play(url := server.stdout.readline().split()[-1], film)
                server.wait(60)
            finally:
                server.terminate()
        sys.exit("\n".join(offences(trace.read_text(), data, urlsplit(url).port or 0)) or 0)


main()
