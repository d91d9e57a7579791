"""Which hypothesis is believed, and how its round has ended if the table has gone quiet."""

from collections.abc import Sequence
from itertools import accumulate

from companion.referee.breakers import costs
from companion.referee.breakers.hypothesis import Hypothesis

LAST_SET_TILES = 6  # after a guess, a player whom we count this few may well be out
STRAYED_TILES = 2  # and after sets that were seen late or in part


def choose(hypotheses: Sequence[Hypothesis], silent: bool) -> tuple[Hypothesis, list[Hypothesis]]:
    """The likeliest, and those nearly as likely that count the hands differently."""

    def cost(hyp: Hypothesis) -> float:
        return hyp.cost + costs.SILENCE * (silent and not hyp.state.over)

    best, *others = sorted(hypotheses, key=cost)
    close = [hyp for hyp in others if cost(hyp) - cost(best) < costs.DISPUTED and hyp.state.left != best.state.left]
    return best, [hyp for hyp in close if hyp.state.over or not best.state.over]


def brought_up_to_date(best: Hypothesis, silent: bool, shuffling: bool, t: float) -> Hypothesis:
    """With what has happened since its last set."""
    last = best.plays[-1].move.seat if best.plays else best.state.holder
    if not best.state.over and last is not None and (shuffling or (silent and _may_be_out(best, last))):
        return best.adjusted({"winner": last}, t)._replace(guessed=True)
    best = best.plus(0, guessed=_is_belied(best, silent))
    return best.passing(None, best.top.leaving.t) if best.top and best.top.leaving else best


def _is_belied(best: Hypothesis, silent: bool) -> bool:
    """Whether a loser has shown another number of tiles than we count them."""
    shown = [verdict for verdict in best.verdicts if verdict.before.over and verdict.clue.stray > 0]
    sizes = ((left, [len(v.move.tiles) for v in shown if v.move.seat == n]) for n, left in enumerate(best.state.left))
    wrong = any(left and rows and left not in accumulate(rows) for left, rows in sizes)  # what follows is gathering
    return wrong and (silent or all(verdict.clue.finished for verdict in shown))


def _may_be_out(best: Hypothesis, seat: int) -> bool:
    """Whether this player may have laid all that we still count them, unseen."""
    if any(play.clue.guess and play.move.seat == seat for play in best.plays):
        return True  # they won a trick with a set of any length
    glimpsed = sum(play.clue.unwatched or play.clue.patchy for play in best.plays)
    return best.state.left[seat] <= (LAST_SET_TILES if best.guessed else min(glimpsed, STRAYED_TILES))
