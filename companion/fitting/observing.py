"""Referees a labelled game, and notes at each moment which of the hypotheses were right."""

import math
from collections.abc import Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from companion.fitting.labelled import Labelled
from companion.games import catalog
from companion.games.core import Json
from companion.history import Store
from companion.referee.odds import either
from companion.referee.referee import Referee
from companion.referee.search import Hypothesis
from companion.simulation.scoring import route

RECENT_SECONDS = 35.0  # before that, all hypotheses agree
APART_SECONDS = 4.0  # between a move and the time that a hypothesis gives it: cards in a run share the last one's
FRESH_SECONDS, GONE_SECONDS = 2.5, 12.0  # a piece that is taken back lies for at least the one, and at most the other
TOLD_SECONDS = 1.5  # a claim's probability is noted this long after it was first made, when a foul would be called
SAME_SECONDS, OPEN_BLAMES = 2.0, 30
Claim = tuple[float, Any, bool]


class Meaning(NamedTuple):
    """What the truth says of a claim."""

    moves: list[tuple[int, float]]  # the true ones that it may be, each with the time from which that could be known
    undone: bool  # it may be one that was taken back


class Choice(NamedTuple):
    """Rival hypotheses at one moment."""

    costs: Sequence[float]
    right: Sequence[bool]


class Forecast(NamedTuple):
    of: str  # "foul" or "wrong tally"
    probability: float
    came_true: bool


class Observed(NamedTuple):
    choices: list[Choice]
    forecasts: list[Forecast]
    tally: tuple[float, bool] | None  # the cost of its being wrong, and whether it was
    report: Json


def observe(game: Labelled) -> Observed:
    marker, pauses, seen, doubt = Marker(game), list(game.pauses), None, None
    with Store() as store:
        referee = Referee(match := game.match(store), game.areas)
        for look in game.looks:
            while pauses and pauses[0] <= look.t:
                match.pause(not match.paused)
                del pauses[0]
            referee.follow(look)
            if (findings := referee.findings).hypotheses and findings.hypotheses is not seen:
                marker.note(seen := findings.hypotheses, look.t)
                doubt = findings.doubt
        referee.finish()
        report = match.report()
    forecasts, tally = marker.forecasts(), None
    if doubt is not None and report["winners"] and "left" in game.truth and not game.truth.get("miscounted"):
        tally = doubt, report["left"] != game.truth["left"]
        forecasts.append(Forecast("wrong tally", min(1.0, math.exp(-doubt)), tally[1]))
    return Observed(marker.choices(), forecasts, tally, report)


class Marker:
    """A hypothesis gains a mark for each claim that is true, and loses one for each that is false.

    Those with most are right. Guessing what could not be seen yet earns nothing, or the fit would reward luck.
    """

    def __init__(self, game: Labelled) -> None:
        self._disputes: dict[frozenset[Claim], list[Choice]] = {}  # by what is in dispute, when it began and ended
        self._truth, self._rules = game.truth, catalog.find(game.game).rules
        self._meanings: dict[Claim, Meaning] = {}
        self._blamed: dict[tuple[float, int], tuple[float, float]] = {}  # by time and seat: since when, and how surely

    def note(self, hypotheses: Sequence[Hypothesis], t: float) -> None:
        claims = [list(takewhile(lambda claim: claim[0] > t - RECENT_SECONDS, hyp.claims())) for hyp in hypotheses]
        self._forecast([float(hyp.cost) for hyp in hypotheses], claims, t)
        marks = [self._marks(some, t) for some in claims]
        most, fewest_false = max(true - false for true, false in marks), min(false for _, false in marks)
        right = [mark == (most + fewest_false, fewest_false) for mark in marks]
        if any(right) and not all(right):  # if each is better in some way, the truth is not among them
            dispute = frozenset(claims[right.index(True)]).symmetric_difference(claims[right.index(False)])
            self._disputes.setdefault(dispute, [])[1:] = [Choice([hyp.cost for hyp in hypotheses], right)]

    def choices(self) -> list[Choice]:
        return [choice for both in self._disputes.values() for choice in both]

    def forecasts(self) -> list[Forecast]:
        """No picture tells a packet from a jump, and both are to be called, so either bears a foul out."""
        packets = self._truth.get("packets", ())
        return [Forecast("foul", share, self._fouled(*key, packets)) for key, (_, share) in self._blamed.items()]

    def _forecast(self, costs: list[float], claims: list[list[Claim]], t: float) -> None:
        """Fouls by one seat at about one time are the same foul, under whatever name."""
        total, shares = either(*costs), dict.fromkeys(list(self._blamed)[-OPEN_BLAMES:], 0.0)
        for cost, some in zip(costs, claims, strict=True):
            keys = set()
            for when, seat in ((when, move.seat) for when, move, foul in some if foul and when > t - FRESH_SECONDS * 2):
                key = next((key for key in shares if key[1] == seat and abs(key[0] - when) < SAME_SECONDS), None)
                keys.add(key := key or (when, seat))
                shares.setdefault(key, 0.0)
            shares |= {key: shares[key] + math.exp(total - cost) for key in keys}
        for key, share in shares.items():
            if t - (since := self._blamed.get(key, (t, 0.0))[0]) <= TOLD_SECONDS:
                self._blamed[key] = since, min(1.0, share)

    def _fouled(self, when: float, seat: int, also: Sequence[Json] = ()) -> bool:
        fouls = (*self._truth["fouls"], *also)
        return any(foul["seat"] == seat and -1 < when - foul["t"] < APART_SECONDS for foul in fouls)

    def _marks(self, claims: list[Claim], t: float) -> tuple[int, int]:
        """How many are true, and how many false."""
        used, true, false = set(), 0, 0
        for claim in claims:
            moves, undone = self._meanings.get(claim) or self._meanings.setdefault(claim, self._meaning(claim))
            if move := next((move for move in moves if move[0] not in used), None):
                used.add(move[0])
                true += t >= move[1]
            elif undone:
                true += claim[2] and t - claim[0] < FRESH_SECONDS
                false += t - claim[0] > GONE_SECONDS
            else:
                false += 1
        return true, false

    def _meaning(self, claim: Claim) -> Meaning:
        when, written, foul = claim[0], self._rules.write_move(claim[1]), claim[2]
        seat, moves = written["seat"], []
        fouled = self._fouled(when, seat)
        for n, move in enumerate(self._truth["moves"]):
            hidden, late = move.get("hidden"), when - move["t"]
            if -APART_SECONDS < late < (GONE_SECONDS if hidden else APART_SECONDS) and _may_be(written, move):
                was_a_foul = any(other["t"] == move["t"] for other in self._truth["fouls"])
                unread = "card" in move and written["card"] is None
                due = move["t"] + GONE_SECONDS if hidden else math.inf if unread or was_a_foul > foul else 0.0
                moves += [(abs(late), n, due)] if fouled or not foul else []
        back = (row for row in self._truth.get("taken_back", ()) if abs(row["t"] - when) < FRESH_SECONDS)
        undone = fouled if foul else not fouled and any(row["seat"] == seat for row in back)
        return Meaning([move[1:] for move in sorted(moves)], undone)


def _may_be(claimed: Json, true: Json) -> bool:
    cards = {claimed.get("card"), true.get("card")} - {None}
    return ("from" in true or "tiles" in true) and route(claimed) == route(true) and len(cards) < 2
