"""Referees 20 simulated rounds under each house rule, and counts the false alarms. See docs/simulation.md.

python benchmarks/house_rules.py
"""

import sys
from typing import Any

from companion.simulation.scoring import score
from companion.simulation.trials import trial

SEEDS = range(160_000, 160_020)
SETS: list[tuple[str, dict[str, Any]]] = [
    ("skipbo", {"rules": {}}),
    ("skipbo", {"rules": {"discard_wilds": False}}),
    ("skipbo", {"rules": {"cover_wilds": True}}),
    ("skipbo", {"rules": {"lowest_wins": True}}),
    ("skipbo", {"rules": {"piles_end_at": 10}, "stock": 10}),
    ("skipbo", {"rules": {"big_stocks": True}, "players": 2, "teams": None, "stock": 40}),
    ("breakers", {"rules": {"lowest_wins": True}}),
]


def main() -> int:
    caused = 0
    for game, chosen in SETS:
        scores = {seed: score(*trial(game, seed, **chosen)) for seed in SEEDS}
        alarms = [(seed, alarm["code"], alarm["t"]) for seed, one in scores.items() for alarm in one.false_alarms]
        sound = sum(one.exact or one.unsure for one in scores.values())
        print(f"{game} {chosen}: {sound} of {len(SEEDS)} exact or unsure; false alarms: {alarms or 'none'}", flush=True)
        caused += sum(code == "house_rule" for _, code, _ in alarms)
    return int(bool(caused))


if __name__ == "__main__":
    sys.exit(main())
