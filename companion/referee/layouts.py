"""The starting layouts in calibration/: where people usually sit, before the table has shown it."""

import cmath
import json
import math
from functools import cache

from companion.paths import CALIBRATION


@cache
def seatings(game: str, players: int) -> tuple[tuple[complex, ...], ...]:
    """Each usual way to sit, as the direction from the table's middle to every seat."""
    layouts = json.loads((CALIBRATION / f"{game}.json").read_text("utf-8"))["seats"][str(players)]
    return tuple(tuple(cmath.rect(1, math.radians(90 + degrees)) for degrees in layout) for layout in layouts)
