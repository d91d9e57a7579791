"""How Skip-Bo's hypotheses vie: the order of their clues, which rivals stay, and what those leave in doubt."""

from itertools import islice

from companion.games.skipbo import STOCK
from companion.referee.search import Entry, entries
from companion.referee.skipbo import costs
from companion.referee.skipbo.clues import Clue
from companion.referee.skipbo.hypothesis import Hypothesis, source_of
from companion.referee.skipbo.landings import MORE_CARDS, ONE_REACH_SECONDS
from companion.tracking.looks import is_face

RECENT_ENTRIES = 12
ENDING_SECONDS = 6.0
RIVAL_SECONDS = 30.0  # a rival that has not led for this long gives up its place; twice that, if it is about the score


def inserted(clues: list[Clue], clue: Clue) -> list[Clue]:
    """A pile that comes clear late takes its place in the past."""
    place = len(clues)
    for n, other in reversed(list(enumerate(clues))):
        if _comes_before(clue, other):
            place = n
        elif other.pile or clue.when - other.when > ONE_REACH_SECONDS:  # a recent lull is no bar
            break
    return [*clues[:place], clue, *(later.having_seen(clue) for later in clues[place:])]


def _comes_before(clue: Clue, other: Clue) -> bool:
    """Times within one short reach are unsure, but a card leaves one pile before it lands on another."""

    def feeds(source: Clue, target: Clue) -> bool:
        passed = is_face(source.before) and source.shown != source.before == target.shown != target.before
        return passed and ("back" in (source.shown, target.before) or source.shown is target.before is None)

    if abs(clue.when - other.when) < ONE_REACH_SECONDS and (feeds(clue, other) or feeds(other, clue)):
        return clue.pile != other.pile and feeds(clue, other)
    return clue.pile != other.pile and clue.when < other.when


def thinned(hypotheses: list[Hypothesis], clue: Clue) -> list[Hypothesis]:
    best, kept = hypotheses[0]._replace(led=clue.when), []
    for rival in hypotheses[1:]:
        disputed = _disputed(best, rival)
        if clue.when - rival.led > RIVAL_SECONDS * (2 if disputed else 1):
            best = best.doubting(*disputed)
        # One in which the round is over explains little further, so it must not be left to win by default.
        elif not (rival.state.over and rival.last and rival.last.t < clue.when - ENDING_SECONDS):
            kept.append(rival)
    return [best, *kept]


def _disputed(best: Hypothesis, rival: Hypothesis) -> set[int]:
    stocks = zip(best.state.stocks, rival.state.stocks, strict=True) if rival.cost - best.cost < costs.DISPUTED else ()
    return {seat for seat, (ours, theirs) in enumerate(stocks) if ours.left not in (0, theirs.left)}


def doubts(hypotheses: list[Hypothesis]) -> set[int]:
    """The seats whose stock count we would not swear to."""
    best = hypotheses[0]
    doubted = best.doubts.union(*(_disputed(best, rival) for rival in hypotheses[1:]))
    return {seat for seat in doubted if best.state.stocks[seat].left}


def recent(hyp: Hypothesis) -> list[Entry]:
    return list(islice(entries(hyp.last), RECENT_ENTRIES))


def is_certain(hypotheses: list[Hypothesis], foul: Entry) -> bool:
    """Whether every near rival blames that seat for that change too, under whatever name."""
    near = (rival for rival in hypotheses if round(rival.cost - hypotheses[0].cost, 6) < costs.SURE)
    blamed = foul.clue, foul.move.seat
    return all(any(entry.foul and (entry.clue, entry.move.seat) == blamed for entry in recent(rival)) for rival in near)


def ended(hypotheses: list[Hypothesis]) -> Hypothesis | None:
    """Nobody plays on, which speaks for the round being over. Its counts are then a guess."""
    best, latest = hypotheses[0], hypotheses[0].latest()
    over = [rival for rival in hypotheses if rival.state.over and rival.cost - best.cost < costs.SILENCE]
    last_but_one = latest and latest.move.source == STOCK and best.state.stocks[latest.move.giver].left == 1
    # Only the sight of one more stock card than we had counted may stand against it.
    recounts = (entry.t for entry in recent(best) if entry.note == MORE_CARDS)
    if latest and last_but_one and not over and any(t > latest.t - ENDING_SECONDS for t in recounts):
        over = [best.adjusted(source_of(latest.move).patch(count=0), Clue(latest.clue, latest.t))]
    return over[0].doubting(*range(best.state.players)) if over and over[0].state.over else None
