"""Which hypothesis is believed, and how its round has ended if the table has gone quiet."""

from collections.abc import Sequence

from companion.referee.breakers.costs import costs
from companion.referee.breakers.hypothesis import Hypothesis
from companion.referee.odds import either

LAST_SET_TILES = 6  # after a guess, a player whom we count this few may well be out
STRAYED_TILES = 2  # and after sets that were seen late or in part


def ranked(hypotheses: Sequence[Hypothesis], silent: bool) -> list[Hypothesis]:
    """A table that has gone quiet, or at which the likeliest is over, speaks against those in which play goes on."""
    quiet = silent or hypotheses[0].state.over
    weighed = (hyp.plus(costs.SILENCE * (quiet and not hyp.state.over)) for hyp in hypotheses)
    return sorted(weighed, key=lambda hyp: hyp.cost)


def won_unseen(hyp: Hypothesis, seat: int) -> Hypothesis:
    """This player was out with the last set, whatever we still count them."""
    cost = either(
        costs.OUT_UNSEEN + costs.EACH_TILE_UNSEEN * (hyp.state.left[seat] - 1), hyp.doubt + costs.OUT_IN_DOUBT
    )
    cost += costs.OUT_AFTER_ANOTHER * any(play.move.seat != seat for play in hyp.plays[-1:])
    return hyp.adjusted({"winner": seat}, hyp.last.t if hyp.last else 0.0).plus(cost).doubting(costs.COUNT_GUESSED)


def brought_up_to_date(best: Hypothesis, silent: bool, shuffling: bool) -> Hypothesis:
    """With what has happened since its last set."""
    last = best.plays[-1].move.seat if best.plays else best.state.holder
    gathered = shuffling and best.legal_sets >= best.state.players  # with fewer, it may be another game altogether
    if not best.state.over and last is not None and (gathered or (silent and _may_be_out(best, last))):
        return won_unseen(best, last)
    return best.passing(None, best.top.leaving.t) if best.top and best.top.leaving else best


def _may_be_out(best: Hypothesis, seat: int) -> bool:
    """Whether this player may have laid all that we still count them, unseen."""
    if any(play.clue.guess and play.move.seat == seat for play in best.plays):
        return True  # they won a trick with a set of any length
    glimpsed = sum(play.clue.unwatched or play.clue.patchy for play in best.plays)
    return best.state.left[seat] <= (LAST_SET_TILES if best.guessed else min(glimpsed, STRAYED_TILES))
