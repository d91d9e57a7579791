"""How quickly the history answers with 1,000 full matches in it, and what a live move then costs.

    python -m benchmarks.history

Bots play 20 matches to their targets, which are copied 50 times each. One player sits in all of them.
"""

import json
import os
import random
import statistics
import sys
import tempfile
import time
import urllib.request
import uuid
from pathlib import Path

from companion.history import Step, Store
from companion.history.storage import pictures
from companion.server.running import LOOPBACK, running
from fixtures.matches import pair, play_match

MATCHES = 1000
PLAYED = 20
REQUESTS = 40
MOVES = 1000
LIMIT_MS = 200
FAMILY = ["Bo", "Cy", "Di", "Ed", "Flo"]


def fill(store: Store) -> None:
    rng, sizes = random.Random(1), []
    store.db.rows("PRAGMA synchronous = OFF")  # only while filling
    for seed in range(PLAYED):
        game, players = "skipbo" if seed % 4 else "breakers", ["Ann", *rng.sample(FAMILY, 1 + seed % 3)]
        before = _bytes(store) - store.pictures.usage()[1]
        shown = store.pictures.usage()[0]
        play_match(store, game, players, seed, pair())
        # These pictures are small drawings, so count each as if it were as large as one may be.
        at_most = min((store.pictures.usage()[0] - shown) * pictures.PICTURE_BYTES, pictures.MATCH_BYTES)
        sizes.append((_bytes(store) - store.pictures.usage()[1] - before, at_most))
    with store.db.writing():
        for copy in range(PLAYED, MATCHES):
            source, number = copy % PLAYED + 1, copy + 1
            day = f"-{copy} days"
            store.db.rows(
                "INSERT INTO matches SELECT ?, ?, game, strftime('%Y-%m-%dT%H:%M:%fZ', started_at, ?), NULL, summary"
                " FROM matches WHERE number = ?",
                *(number, uuid.uuid4().hex, day, source),
            )
            for table, columns in (
                ("events", "?, id, act, at, t, author, kind, key, data"),
                ("pictures", "NULL, ?, event, role, jpeg"),
            ):
                store.db.rows(f"INSERT INTO {table} SELECT {columns} FROM {table} WHERE match = ?", number, source)
    store.db.rows("PRAGMA synchronous = FULL")
    store.db.rows("PRAGMA wal_checkpoint(TRUNCATE)")
    events = store.db.rows("SELECT count(*) FROM events")[0][0]
    print(f"{store.count():,} matches, {events:,} events, {_bytes(store) / 1e6:,.0f} MB")
    logs, whole = [log / 1e6 for log, _ in sizes], [sum(size) / 1e6 for size in sizes]
    print(f"A match's log: median {statistics.median(logs):.2f} MB, largest {max(logs):.2f} MB")
    print(f"With every picture at its limit: median {statistics.median(whole):.1f} MB, largest {max(whole):.1f} MB")


def _bytes(store: Store) -> int:
    return store.db.rows("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0]


def answer_ms(url: str, route: str) -> list[float]:
    opener, times = urllib.request.build_opener(urllib.request.ProxyHandler({})), []
    for _ in range(REQUESTS):
        start = time.perf_counter()
        with opener.open(url.rstrip("/") + route) as response:
            response.read()
        times.append((time.perf_counter() - start) * 1000)
    return times


def move_ms(stores: list[Store]) -> list[float]:
    """The median cost of committing a move and making the page's state. The stores take turns, to share any noise."""
    matches, times = [store.new_match("skipbo", ["Ann", "Bo"]) for store in stores], [[] for _ in stores]
    for number in range(MOVES):
        for match, taken in zip(matches, times, strict=True):
            start = time.perf_counter()
            match.refereeing.revise(add=[Step({"seat": 0, "from": "hand", "card": "W", "to": "build1"}, t=number)])
            json.dumps(match.snapshot())
            taken.append((time.perf_counter() - start) * 1000)
    return [statistics.median(taken) for taken in times]


def main() -> int:
    with (
        tempfile.TemporaryDirectory() as folder,
        running(Path(folder, "games.db"), 0, interface=LOOPBACK) as served,
        Store(Path(folder, "empty.db")) as empty,
    ):
        fill(store := served.live_table.store)
        ann, longest = store.players.named("Ann").id, max(store.matches(), key=lambda match: match["moves"])
        number = max(store.review(longest["id"]).ledger.rounds, key=lambda round_: round_.moves).number
        replay = f"{longest['id']}/rounds/{number}"
        pages = {
            "The list": "/history",
            "The list, one player's last page": f"/history?player={ann}&page={MATCHES // 20}",
            f"The longest match ({longest['moves']:,} moves)": f"/history/{longest['id']}",
            "A replay of its longest round": f"/history/{replay}",
            "A player's page": f"/players/{ann}",
            "The leaderboard of all time": "/leaderboard?game=skipbo&period=all",
        }
        slowest = 0.0
        for name, route in pages.items():
            start = time.process_time()  # the server's and the client's; it changes little on a busy machine
            times = answer_ms(served.url, route)
            work = (time.process_time() - start) * 1000 / REQUESTS
            slowest = max(slowest, high := statistics.quantiles(times, n=20)[-1])
            print(f"{name}: median {statistics.median(times):.0f} ms, 95th percentile {high:.0f} ms, CPU {work:.0f} ms")
        fresh, full = move_ms([empty, store])
        print(f"A live move: {fresh:.2f} ms with no history, {full:.2f} ms with {MATCHES:,} matches")
    if hasattr(os, "getloadavg"):
        print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    return int(slowest > LIMIT_MS)


if __name__ == "__main__":
    sys.exit(main())
