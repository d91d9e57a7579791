"""Kill a process in the middle of a match, and see what its database kept. The benchmark uses this too."""

import json
import random
import subprocess
import sys
import time
from pathlib import Path

from companion.history import Store
from companion.history.log.events import read_events
from tests.history.evenings import pair, play_round

ROOT = Path(__file__).parents[2]
LONGEST_LIFE_SECONDS = 0.3  # some hundreds of commits


def play_for_ever(path, seed):
    """Resume the match, and print each event once the call that wrote it has returned."""
    store, rng, pictures = Store(path), random.Random(seed), pair()
    match = store.match(store.matches()[0]["id"])
    acknowledged = match.version

    def acknowledging(write):
        def wrapped(*args, **options):
            nonlocal acknowledged
            result = write(*args, **options)
            with match.reading() as ledger:
                print(json.dumps(ledger.events[acknowledged:]), flush=True)
                acknowledged = len(ledger.events)
            return result

        return wrapped

    match.dealer.deal = acknowledging(match.dealer.deal)
    for name in ("revise", "call_foul", "close_foul"):
        setattr(match.refereeing, name, acknowledging(getattr(match.refereeing, name)))
    while True:
        match.dealer.deal()
        play_round(match, rng, pictures=pictures, foul_odds=0.1)


def kill_once(path, seed):
    """Gives how many events were acknowledged, and how many of those are not in the database."""
    if not path.exists():
        with Store(path) as store:
            store.new_match("skipbo", ["Ann", "Bo"], stock=5, rules={"target": 100_000})
    command = [sys.executable, "-m", "tests.history.kills", str(path), str(seed)]
    with (
        (heard := path.with_suffix(".acks")).open("w") as out,
        subprocess.Popen(command, stdout=out, cwd=ROOT) as child,
    ):
        while not heard.stat().st_size and child.poll() is None:
            time.sleep(0.01)
        time.sleep(random.Random(seed).uniform(0, LONGEST_LIFE_SECONDS))
        alive = child.poll() is None
        child.kill()
    assert alive, "the match stopped by itself"
    acknowledged = [event for line in heard.read_text().split("\n")[:-1] for event in json.loads(line)]
    with Store(path) as store:
        assert store.db.rows("PRAGMA integrity_check") == [("ok",)]
        (summary,) = store.matches()
        assert store.review(summary["id"]).ledger.summary()["moves"] == summary["moves"]
        stored = {event.id: list(event) for event in read_events(store.db, store.find(summary["id"])[0])}
    return len(acknowledged), sum(stored.get(event[0]) != event for event in acknowledged)


if __name__ == "__main__":
    play_for_ever(sys.argv[1], int(sys.argv[2]))
