"""Kill a running match at random moments, and count the acknowledged events that were lost.

python -m benchmarks.kills
"""

import sys
import tempfile
from pathlib import Path

from fixtures.kills import kill_once

KILLS = 1000
KILLS_A_MATCH = 25  # a longer log would make each start slow


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        acknowledged, lost = zip(
            *(kill_once(Path(folder, f"{seed // KILLS_A_MATCH}.db"), seed) for seed in range(KILLS)), strict=True
        )
    print(
        f"{KILLS} kills, with the match resumed each time: {sum(acknowledged):,} events acknowledged, {sum(lost)} lost"
    )
    return int(any(lost))


if __name__ == "__main__":
    sys.exit(main())
