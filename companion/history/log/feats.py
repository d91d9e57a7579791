"""What only a record of every move can tell about each player's round."""

from itertools import groupby
from typing import NamedTuple

from companion.history.log.rounds import Round

LONGEST_TURN_SECONDS = 300  # a longer one had a break in it


class Feats(NamedTuple):
    turns: int = 0
    shed: int = 0  # stock cards or tiles
    wilds: int = 0
    timed_turns: int = 0
    seconds: float = 0.0  # in those
    longest_turn: int = 0  # pieces laid in it
    comeback: int = 0  # the most pieces that they were behind in a round that they won

    def plus(self, other: "Feats") -> "Feats":
        sums = (ours + theirs for ours, theirs in zip(self[:5], other[:5], strict=True))
        return Feats._make((*sums, max(self.longest_turn, other.longest_turn), max(self.comeback, other.comeback)))


def feats_of(round_: Round) -> list[Feats]:
    """By seat. A turn lasts from the last move of the turn before it to its own last move."""
    rules, winners = round_.rules, round_.tally.winners if round_.tally else ()
    feats, left = [Feats()] * len(round_.players), list(rules.outcome(round_.deal).left)
    moves = [step for step in round_.steps if step.move and step.move["seat"] < len(left)]
    present, began = {step.move["seat"] for step in moves}, None
    for seat, steps in groupby(moves, lambda step: int(step.move["seat"])):
        turn = list(steps)
        laid, shed, wilds = map(sum, zip(*(rules.pieces_in(step.move) for step in turn), strict=True))
        behind = left[seat] - min(left[int(other)] for other in present) if seat in winners else 0
        seconds = 0.0 if began is None or turn[-1].t is None else turn[-1].t - began
        timed = 0 < seconds <= LONGEST_TURN_SECONDS
        feats[seat] = feats[seat].plus(Feats(1, shed, wilds, int(timed), round(seconds * timed, 1), laid, behind))
        left[seat], began = left[seat] - shed, turn[-1].t
    return feats
