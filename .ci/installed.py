"""Run by the Python of a clean install: `watch` and `demo` must reach the right score, with every page's files."""

import json
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from importlib.util import find_spec
from pathlib import Path

COMPANION = str(Path(sys.executable).with_name("companion"))
DEMO_SECONDS = 400  # it plays for little over a minute
game = sys.argv[1]
fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open

assert not find_spec("torch") and not find_spec("ultralytics"), "PyTorch was pulled in"
assert Path(find_spec("companion").origin).is_relative_to(sys.prefix), "this is the checkout, not the install"
assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == [], "there is a network"

subprocess.run([COMPANION, "demo", "--game", game, "--save", "film.mp4"], check=True)
truth = json.loads(Path("film.truth.json").read_text())
options = ["--game", game, "--players", ",".join("ABCDEF"[: truth["players"]]), "--first", str(truth["first"])]
options += ["--stock", str(truth["stock"])] if "stock" in truth else []
watch = [COMPANION, "watch", "film.mp4", *options, "--table", "film.table.json", "--json"]
report = json.loads(subprocess.check_output(watch))
assert (report["winners"], report["points"]) == (truth["winners"], truth["points"]), report
print(f"watch scored {report['points']}")

command = [COMPANION, "demo", "--game", game, "--port", "0", "--no-browser"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
    try:
        url = next(found[0] for line in demo.stdout if (found := re.search(r"http://[^/\s]+", line)))
        files = set(re.findall(r'"(/static/[^"]+)"', fetch(url).read().decode()))
        assert files and all(fetch(url + file).read() for file in files)
        deadline, live = time.monotonic() + DEMO_SECONDS, json.load(fetch(f"{url}/api/live"))
        while not live["match"]["tallies"] and time.monotonic() < deadline:
            live = json.load(fetch(f"{url}/api/live?after={live['version']}"))
        assert live["simulated"] and live["match"]["totals"] == truth["points"], live["match"]
        print(f"demo scored {live['match']['totals']}")
    finally:
        demo.send_signal(signal.SIGTERM)
assert demo.returncode == 0, "the demo did not stop cleanly"
