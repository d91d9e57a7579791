"""One round to look back on: its moves with their pictures, and the story that they tell."""

from collections.abc import Sequence
from itertools import groupby
from statistics import fmean

from companion.games.core import Json, Rules
from companion.history.log.ledger import UPHELD
from companion.history.log.rounds import Step
from companion.history.storage.failures import NotFound
from companion.history.views.reviewing import Archive
from companion.language import phrase

Counts = Sequence[int]  # what each seat has left


def recap(store: Archive, match_id: str, number: int) -> Json:
    review = store.review_round(match_id, number)
    ledger, rules = review.ledger, review.ledger.game.rules
    if not 1 <= number <= len(ledger.rounds):
        raise NotFound(phrase("That match has no round {number}.", number=number))
    round_ = ledger.rounds[number - 1]
    places = [place for place, step in enumerate(round_.steps) if step.move]
    moves, tally = [round_.steps[place] for place in places], review.tally(round_)
    # Counts that were given between two moves, or after the last, belong to the move before them.
    race = [list(rules.outcome(round_.states[place]).left) for place in [*places, len(round_.steps)]]
    told = [
        review.step(round_, step) | {"number": n, "from_stock": step.move.get("from") == "stock"}
        for n, step in enumerate(moves, 1)
    ]
    return {
        "id": match_id,
        "game": ledger.game.name,
        "title": ledger.game.title,
        "piece": ledger.game.piece,
        "started_at": ledger.started_at,
        "round": number,
        "rounds": [other.number for other in ledger.rounds if other.moves or other.tally or other is round_],
        "players": review.names(round_.players),
        "tally": tally,
        "moves": told,
        "race": race,
        "turning_point": turning_point(race, tally["winners"], tally["away"]) if tally else None,
        "longest_turn": longest_turn(moves, rules),
        "fouls": [review.foul(round_, call) for call in round_.fouls.values() if call.status in UPHELD],
    }


def turning_point(race: Sequence[Counts], winners: Sequence[int], away: Sequence[int] = ()) -> Json | None:
    """The move, from 1, that put the winners ahead for good, and the most that they had been behind by."""
    rivals = [seat for seat in range(len(race[0])) if seat not in (*winners, *away)]
    if not (winners and rivals and len(race) > 1):
        return None
    leads = [min(left[seat] for seat in rivals) - fmean(left[seat] for seat in winners) for left in race]
    level = [move for move, lead in enumerate(leads) if lead <= 0]
    if not level or level[-1] == len(race) - 1:
        return None
    return {"move": level[-1] + 1, "behind": round(-min(leads))}


def longest_turn(moves: Sequence[Step], rules: Rules) -> Json | None:
    """The first of those in which the most pieces were played."""
    turns = []
    for seat, numbered in groupby(enumerate(moves, 1), lambda one: one[1].move["seat"]):
        numbers, steps = zip(*numbered, strict=True)
        turns.append({"seat": seat, "move": numbers[0], "pieces": sum(rules.pieces_in(s.move)[0] for s in steps)})
    return max((turn for turn in turns if turn["pieces"]), key=lambda turn: turn["pieces"], default=None)
