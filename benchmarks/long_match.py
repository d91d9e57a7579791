"""What a move and an undo cost in a usual match, and in one ten times as long. Each includes the page's new state.

python -m benchmarks.long_match
"""

import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from companion.history import Match, Step, Store

ROUNDS = (8, 80)
MOVES = 280  # in a round
TRIES = 100
WILD = {"seat": 0, "from": "hand", "card": "W", "to": "build1"}


def played(store: Store, rounds: int) -> Match:
    """Its last round is half over."""
    match = store.new_match("skipbo", ["Ann", "Bo"], rules={"target": 100_000})
    for _ in range(rounds - 1):
        match.refereeing.revise(add=[Step(WILD, t=n) for n in range(MOVES)])
        match.end_round(0)
        match.dealer.deal(first=0)
    match.refereeing.revise(add=[Step(WILD, t=n) for n in range(MOVES // 2)])
    return match


def milliseconds(match: Match, act: Callable[[], object]) -> float:
    start = time.perf_counter()
    act()
    json.dumps(match.snapshot())
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder, "games.db")) as store:
        matches = [played(store, rounds) for rounds in ROUNDS]
        # The matches take turns, to share any noise.
        tries = [
            [(milliseconds(m, lambda m=m: m.enter(WILD)), milliseconds(m, m.undo)) for m in matches]
            for _ in range(TRIES)
        ]
    for n, rounds in enumerate(ROUNDS):
        move, undo = (median(one[n][which] for one in tries) for which in (0, 1))
        print(f"{rounds} rounds: a move {move:.1f} ms, an undo {undo:.1f} ms")


if __name__ == "__main__":
    main()
