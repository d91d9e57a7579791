"""How soon does an event reach the open pages, while one page and one TLS handshake are stalled?

    python benchmarks/live_feed.py

The server runs in this process, on loopback, with a database on disk and a match of six players in its fourth round.
Events are written as the referee writes them, so the time includes the commit. The pages are in a second process and
follow the feed by HTTPS exactly as the page's script does; drawing is not timed.
"""

import argparse
import http.client
import json
import multiprocessing
import os
import socket
import ssl
import statistics
import tempfile
import threading
import time
from pathlib import Path

from companion.history import Step
from companion.server.access.guards import COOKIE
from companion.server.running import LOOPBACK, running

PAGES = 12  # one of them stalls
PLAYERS = ["Ann", "Bo", "Cy", "Dee", "Eve", "Flo"]
EVENT_SECONDS = 0.2  # about the pace of a run of cards
STALL_SECONDS = 3  # stalled peers are renewed this often, before the server can drop them


def connect(door):
    port, secret, certificate = door
    connection = http.client.HTTPSConnection(LOOPBACK, port, context=ssl.create_default_context(cafile=certificate))
    return connection, {"Cookie": f"{COOKIE}={secret}"}


def follow(door, last_move, arrivals, ready):
    """One page. Notes when it first had each move."""
    (connection, headers), version, moves = connect(door), "", 0
    while moves < last_move:
        connection.request("GET", f"/api/live?after={version}", headers=headers)
        live = json.load(connection.getresponse())
        if not version:
            ready.wait()
        version, before, moves = live["version"], moves, live["match"]["moves"]
        arrivals += [(move, time.time()) for move in range(before + 1, moves + 1)]


def stall(door):
    """A page that asks and then never reads, and a peer that begins a handshake and never ends it."""
    held = []
    while True:
        page, headers = connect(door)
        page.connect()
        page.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        page.request("GET", "/api/live", headers=headers)
        greeting = socket.create_connection((LOOPBACK, door[0]))
        greeting.sendall(b"\x16\x03\x01")
        held += [page, greeting]
        time.sleep(STALL_SECONDS)


def open_pages(door, events, ready, results):
    arrivals = []
    threading.Thread(target=stall, args=[door], daemon=True).start()
    pages = [threading.Thread(target=follow, args=[door, events, arrivals, ready]) for _ in range(PAGES - 1)]
    for page in pages:
        page.start()
    for page in pages:
        page.join()
    results.put(arrivals)


def measure(events):
    spawn = multiprocessing.get_context("spawn")
    ready, results = spawn.Barrier(PAGES), spawn.Queue()
    with (
        tempfile.TemporaryDirectory() as folder,
        running(Path(folder, "games.db"), 0, lan=True, interface=LOOPBACK) as served,
    ):
        match, network = served.live_table.store.new_match("skipbo", PLAYERS, stock=5), served.live_table.network
        for winner in range(3):
            match.end_round(winner)
            match.dealer.deal()
        served.live_table.put_on_table(match)
        door = network.port, network.secret, Path(folder, "games.db-files", "certificate.pem")
        pages = spawn.Process(target=open_pages, args=[door, events, ready, results])
        pages.start()
        ready.wait(60)
        written = {}
        for move in range(1, events + 1):
            time.sleep(EVENT_SECONDS)
            written[move] = time.time()
            match.refereeing.revise(add=[Step({"seat": match.state.turn, "from": "hand", "card": "W", "to": "build1"})])
        arrivals = results.get(timeout=60)
        pages.join()
    return [1000 * (at - written[move]) for move, at in arrivals]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--events", type=int, default=200)
    events = parser.parse_args().events
    delays = measure(events)
    print(f"{len(delays)} of {events * (PAGES - 1)} deliveries: {events} events to {PAGES - 1} pages")
    p95 = statistics.quantiles(delays, n=20)[-1]
    print(f"median {statistics.median(delays):.0f} ms, 95th percentile {p95:.0f} ms, slowest {max(delays):.0f} ms")
    if hasattr(os, "getloadavg"):
        print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
