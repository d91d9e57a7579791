"""Counts along with the losers of a round, and tells the match each count: as it grows, and when it is done."""

import cmath
import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from companion.counting import cards, tiles
from companion.counting.layout import MEASURE_SECONDS, Layout
from companion.counting.odds import LONE, LONE_TILE, PLAIN, Odds, Part, best_of, total_of
from companion.history import Match
from companion.tracking.looks import Look, Sighting
from companion.tracking.tape import cut, latest

# Probabilities.
RECKONED, ANY_NUMBER = 0.8, 0.001  # of what is left, before it is counted
SLIPS = {"card": (0.07, 0.3), "tile": (0.03, 0.7)}  # of its being one off, and each further; tiles go astray in sets
IN_DOUBT = 0.55, 0.15  # of its being right and one off, where the referee was unsure
SHARED = 0.3  # that one loser's miscount is everybody's: the dealer went round once too often, or too seldom
CLEAR = 0.97  # from here on, a count stands without a question
WORTH_ASKING = 0.3  # that it is a count at all
IN_COMPANY = 0.03  # where another loser is counting, what looks like a count is this much less often anything else
ANSWERS = 3
NEARLY_OUT = 1  # pieces by the reckoning, which may be one too many
SEAT_WIDTHS = 4.0  # from a seat's piles to the cards that it counts
ASKEW = 0.6  # radians off a seat's side that tell as much against it as a tile that lies crossways
DONE_BEATS = 3  # of the player's own pace after the last piece, since people pause
# In seconds.
THINK_SECONDS = 0.3
STILL_SECONDS, DONE_SECONDS, ASK_SECONDS = 1.5, 2.5, 4.0  # after the last piece
WIN_SECONDS = 2.0  # by when the winning play has been read
PATIENCE_SECONDS = 120.0  # after the win


class Places(NamedTuple):
    """Where the referee has found things to be."""

    middle: complex
    seats: Sequence[tuple[complex, complex]]  # the middle of each one's pieces, and the direction towards its player
    stocks: Mapping[int, complex]
    piles: Mapping[int, Sequence[complex]] = {}  # by seat


@dataclass
class Loser:
    reckoned: int
    in_doubt: bool = False  # the reckoning, at the win
    begun: bool = False  # to count
    shown: int | None = None
    told: int | None = None
    asked: bool = False
    question: int | None = None
    off: Odds = field(default_factory=dict)  # from the reckoning, by their own count alone


def weighed(seen: Odds, loser: Loser, stray: float, kind: str, others: Sequence[Odds] = ()) -> Odds:
    """The probability that this seat counted, and came to each number. The rest is that it did not count.

    `others` has the odds of by how much each other loser's reckoning is off.
    """
    one_off, each_further = SLIPS[kind]
    right, one_off = IN_DOUBT if loser.in_doubt else (RECKONED, one_off)

    def prior(off: int) -> float:
        alone = max(ANY_NUMBER, one_off * each_further ** (abs(off) - 1)) if off else right
        shared = {slip: SHARED * p / len(others) for slip, p in sum(map(Counter, others), Counter()).items() if slip}
        return alone * (1 - sum(shared.values())) + shared.get(off, 0)

    weights = {n: p * prior(n - loser.reckoned) for n, p in seen.items() if n > 0}
    return {n: weight / (sum(weights.values()) + stray) for n, weight in weights.items()}


class Counting:
    """It waits for a round to be won. Every call comes without the match's lock."""

    def __init__(self, match: Match, places: Callable[[], Places]) -> None:
        self._match, self._find_places, self._kind = match, places, match.game.piece
        self._places = Places(0j, (), {})
        self._win: tuple[int, tuple[int, ...]] | None = None  # the round and its winners
        self._losers: dict[int, Loser] = {}
        self._layout: Layout | None = None
        self._tape: list[Look] = []
        self._finished = False
        self._t = self._won = self._noticed = self._thought = -math.inf

    @property
    def is_busy(self) -> bool:
        """Whether a count lies on the table, so that nothing there is a deal."""
        layout = self._layout
        return bool(layout and any(loser.begun and layout.lies(seat) for seat, loser in self._losers.items()))

    def to_measure(self) -> list[Sighting]:
        """The pieces whose rows vision should measure. It starts before the win, which may be noticed late."""
        with self._match.reading() as ledger:
            round_ = ledger.rounds[-1]
            left = round_.rules.outcome(round_.state).left
        if not (self._layout if self._win else min(left) <= NEARLY_OUT):
            return []
        just_noticed = self._win and self._t - self._noticed < MEASURE_SECONDS / 2
        since = self._won if just_noticed else self._t - MEASURE_SECONDS
        fresh = [*takewhile(lambda look: look.t > since, reversed(self._tape))]
        pieces = (seen for seen in latest(fresh[::-1]) if seen.value and not seen.again)
        places = self._places if self._win else self._find_places()
        return [seen for seen in pieces if self._seat_at(complex(*seen.at), places) is not None]

    def follow(self, look: Look, tape: list[Look]) -> None:
        """`tape` has the round's looks, this one too."""
        self._t, self._tape = look.t, tape
        if not self._is_won():
            return
        if self._layout and not look.remap:
            self._layout.update(look)
        else:
            self._layout = self._laid_out()
        if self._layout.is_over or look.t - self._won > PATIENCE_SECONDS:
            self.finish()
        elif look.t - self._thought >= THINK_SECONDS and not look.blind:
            self._think(self._layout)

    def finish(self) -> None:
        """No more will be counted in this round."""
        if self._is_won():
            self._think(self._layout or self._laid_out(), ended=True)
            self._layout, self._finished = None, True

    def _is_won(self) -> bool:
        """And its count not finished."""
        with self._match.reading() as ledger:
            round_ = ledger.rounds[-1]
            win = (round_.number, round_.state.winners) if round_.state.winners else None
            if win != self._win:
                self._forget(undone=bool(self._win and self._win[0] == round_.number))
                self._win, self._noticed, self._won = win, self._t, (win and round_.steps[-1].t) or self._t
            elif win and (last := round_.steps[-1]).move and (last.t or 0) > self._won + WIN_SECONDS:
                self._forget(undone=True)  # the same player won later, so what came between was play
                self._won = last.t or 0
            if not (win and self._tape) or self._finished:
                return False
            for seat, left in self._match.refereeing.to_count().items():
                self._losers.setdefault(seat, Loser(left, round_.unsure)).reckoned = left
        return True

    def _forget(self, undone: bool) -> None:
        """A question outlasts its round, but not the win that it was about."""
        for seat, loser in self._losers.items():
            self._show(seat, None)
            if undone and loser.question is not None:
                self._match.refereeing.withdraw(loser.question, self._t)
        self._layout, self._losers, self._finished = None, {}, False

    def _laid_out(self) -> Layout:
        self._places = self._find_places()
        first, *later = cut(self._tape, min(self._won + WIN_SECONDS, self._t))
        layout = Layout(self._kind, first, self._places.stocks, self._loser_at)
        for look in later:
            layout.update(look)
        return layout

    def _loser_at(self, at: complex, axis: complex) -> int | None:
        seat = self._seat_at(at, self._places, axis)
        return seat if seat in self._losers else None

    def _seat_at(self, at: complex, places: Places, axis: complex = 0) -> int | None:
        """Cards are counted where their owner's piles lay, and tiles on their owner's side, lengthways to them."""
        middle, seats, _, piles = places
        if self._kind == "card":
            away = [min(abs(p - at) for p in (place, *piles.get(n, ()))) for n, (place, _) in enumerate(seats)]
            if min(away, default=math.inf) > min(SEAT_WIDTHS, abs(at - middle)):
                return None
        else:
            away = [abs(cmath.phase((at - middle) / way)) + ASKEW * abs((axis / way).imag) for _, way in seats]
        return away.index(min(away)) if away else None

    def _think(self, layout: Layout, ended: bool = False) -> None:
        self._thought, parts_of = self._t, cards.parts_of if self._kind == "card" else tiles.parts_of
        unsettled = (seat for seat, loser in self._losers.items() if (loser.told or 0) < loser.reckoned)
        laid = {seat: parts_of(layout, seat) for seat in unsettled}
        counting = {seat for seat, parts in laid.items() if parts and _stray(parts) < LONE}
        counting |= {seat for seat, loser in self._losers.items() if loser.told}
        for seat, parts in laid.items():
            if parts:
                quiet = math.inf if ended else self._t - max(part.changed for part in parts)
                self._tell(seat, parts, max(PLAIN, _stray(parts) * (IN_COMPANY if counting - {seat} else 1)), quiet)
            else:
                self._losers[seat].begun = bool(self._losers[seat].told)
                self._show(seat, None)

    def _tell(self, seat: int, parts: list[Part], stray: float, quiet: float) -> None:
        loser, seen, pause = self._losers[seat], total_of(parts), DONE_BEATS * max(part.pace for part in parts)
        still = quiet >= max(STILL_SECONDS, pause)  # a count that is growing is always short
        loser.off = {n - loser.reckoned: p for n, p in weighed(seen, loser, stray, self._kind).items() if still}
        others = [one.off for one in self._losers.values() if one is not loser]
        found = weighed(seen, loser, stray, self._kind, others)
        best, is_a_count = best_of(found), sum(found.values()) > WORTH_ASKING
        loser.begun |= is_a_count or stray < LONE
        growing = quiet < max(ASK_SECONDS, pause)
        if found.get(best, 0) >= CLEAR and quiet >= max(DONE_SECONDS, pause):
            # What is added to a finished count is a hand or a discard, unless it makes up the reckoning.
            if loser.told is None or best == loser.reckoned:
                loser.told = best
                self._match.refereeing.count(seat, best, self._t)
        elif is_a_count and not (growing or loser.told or loser.asked):
            loser.asked, likely = True, sorted(found, key=found.__getitem__, reverse=True)
            # One card may be a whole stock that was moved, whoever else is counting.
            plain = (stray if self._kind == "tile" else _stray(parts)) < LONE
            stands = best if plain or abs(best - loser.reckoned) < 2 else None
            answers = [best_of(seen), *likely[:ANSWERS]]
            loser.question = self._match.refereeing.ask_count(seat, answers, self._t, likeliest=stands)
        self._show(seat, best_of(seen) or None if loser.begun and growing and not loser.told else None)

    def _show(self, seat: int, so_far: int | None) -> None:
        if self._losers[seat].shown != so_far:
            self._losers[seat].shown = so_far
            self._match.refereeing.counting(seat, so_far)


def _stray(parts: Sequence[Part]) -> float:
    """Pieces that are laid out one beside another are as plain a count as a row."""
    return PLAIN if sum(part.stray in (LONE, LONE_TILE) for part in parts) > 2 else min(part.stray for part in parts)
