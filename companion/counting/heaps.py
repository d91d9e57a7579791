"""Counts the cards that are dealt onto a heap, by their landings, the hand's visits and touches, and the beat."""

import math
from collections.abc import Sequence
from itertools import count, pairwise
from statistics import median

from companion.counting.layout import Landing
from companion.counting.odds import SLIP, Odds, added, shares
from companion.tracking.looks import is_face

# Probabilities.
UNSEEN = 0.03  # a landing, or the hand that brought it
UNSEEN_AGAIN = 0.5  # and the next, since whatever hid the one is still there
PASSING = 0.1  # a hand comes by with no card
SEEN_TWICE, MISREAD, TWIN = 0.01, 0.02, 0.08  # one card; as another value; the next face being the same
PAUSE = 0.07  # between two cards
SQUARED_UP = 0.3  # the heap, after its last card
ODD_TOUCH = 0.1  # that a touch says nothing of the cards
# Times the player's usual.
BEAT, TOUCH = 0.2, 0.35  # the spreads of their logarithms
SQUARING_PAUSE, SQUARING_TOUCH = (2.6, 0.4), 2.2
SOON_BEATS = 1.4


def pace_of(landings: Sequence[Landing]) -> float:
    return max(0.1, median(after.t - before.t for before, after in pairwise(landings)))


def unseen_first(first: Landing, visits: Sequence[float], pace: float) -> Odds:
    """How many more cards lie under the first that was seen, by the visits that kept the beat until then."""
    earlier = {round((first.t - t) / pace - 0.5) for t in visits if t <= first.t}  # a hand comes half a beat before
    visited = next(beats for beats in count() if beats not in earlier)
    unseen = [1, *(UNSEEN * UNSEEN_AGAIN**n for n in range(max(1, visited)))]
    return shares({more: p * _by_visits(visited, 1 + more) for more, p in enumerate(unseen)})


def heap_odds(landings: Sequence[Landing], visits: Sequence[float]) -> Odds:
    """Each sighted landing stands for one card, or for more or none if the beat and the hand's visits say so."""
    pace, touch, last = pace_of(landings), median(landing.touch for landing in landings[:-1]), landings[-1]
    parts = [{1: 1.0}, SLIP, unseen_first(landings[0], visits, pace)]
    for before, after in pairwise(landings):
        beats, came = (after.t - before.t) / pace, sum(before.t < t <= after.t for t in visits)
        same = after.value == before.value
        as_it_was, as_a_new_one = 1 if same else MISREAD, TWIN if same and is_face(after.value) else 1
        held = after.touch / touch if touch else 0
        weights = {
            n: UNSEEN ** (n - 1) * _by_beat(beats, n) * _by_visits(came, n) * _by_touch(held, n) * as_a_new_one
            for n in (1, 2, 3)
        }
        weights[0] = SEEN_TWICE * _around(beats, 0.4, 0.8) * _by_visits(came, 0) * as_it_was
        if after is last and len(landings) > 2:
            squared = SQUARED_UP * _around(beats, *SQUARING_PAUSE) * _by_touch(held, SQUARING_TOUCH) * as_it_was
            weights[0] += squared * _by_visits(came, 1)
            weights[1] += squared * UNSEEN * _by_visits(came, 2)
        parts.append(shares(weights))
    if any(last.t < t < last.t + SOON_BEATS * pace for t in visits):  # a last card may lie just as the one before did
        parts.append(shares({0: PASSING, 1: UNSEEN * (TWIN if is_face(last.value) else 1)}))
    return added(*parts)


def _around(value: float, middle: float, spread: float) -> float:
    return max(1e-4, math.exp(-((math.log(max(value, 0.05) / middle) / spread) ** 2) / 2) / spread)


def _by_visits(visits: int, cards: int) -> float:
    """A hand that hovers over the heap, or is not seen, says little."""
    return PASSING ** (visits - cards) if visits >= cards else UNSEEN ** (cards - visits if visits else 1)


def _by_beat(beats: float, cards: int) -> float:
    return _around(beats, cards, BEAT) + PAUSE * _around(beats, 1.5 * cards, 3 * BEAT)


def _by_touch(held: float, usual: float) -> float:
    """Touches add up until the heap is sighted again."""
    return ODD_TOUCH + _around(held, usual, TOUCH) if held else 1
