"""The ways to explain a lay: a legal play, a foul, a misreading, a take-back, a set after an unseen one, or no play."""

from collections.abc import Iterator

from companion.games import breakers
from companion.games.breakers import Move, State
from companion.games.breakers.sets import HIGHEST, Tiles
from companion.games.core import WILD, Foul
from companion.language import Template, logged
from companion.referee.breakers import costs
from companion.referee.breakers.clues import Clue
from companion.referee.breakers.hypothesis import Fate, Hypothesis, Verdict
from companion.referee.breakers.lay import ONE_TOUCH_SECONDS
from companion.referee.search import Beam

SWEEP_SOON_SECONDS = 20.0
RUN_TILES = 3
SHOWN_TILES = 8  # this many that form no set are a loser's hand
VALUES = (*range(1, HIGHEST + 1), WILD)
ALIKE = [{1, 7}, {3, 8}, {5, 6}, {6, 8}, {8, 9}, {1, 4}, *({n, 10 + n} for n in range(1, 6))]


def explain(old: Hypothesis, clue: Clue, beam: Beam) -> Iterator[Hypothesis]:
    stray = Verdict(clue, Fate.STRAY, Move(clue.seats.index(0), clue.tiles), old.state)
    if old.state.over:  # losers show what they have left
        cost = min(max(0, clue.stray), _after_the_end(old, stray.move))
        yield old.judging(stray).plus(cost, guessed=cost > costs.FOUL)  # a whole set looks like play
        return
    real = clue.stray > (0 if clue.unwatched and clue.finished and not clue.gone else costs.REAL)  # it lies there still
    yield old.judging(stray).plus(max(0, clue.stray), guessed=real)
    for seat, cost in enumerate(cost - min(0, clue.stray) for cost in clue.seats):
        for ready, assumed in (
            _turns_to(old, seat, clue) if old.cost + cost < beam.limit and seat not in old.state.away else ()
        ):
            for tiles, misread in _readings(ready.state, seat, clue):
                verdict = Verdict(
                    clue, Fate.OPEN, Move(seat, tiles), ready.state, None, logged.MISREAD_TILE if misread else assumed
                )
                yield from _fates(old, ready.plus(cost + misread, guessed=cost > costs.FOUL + costs.STANDS), verdict)


def _after_the_end(hyp: Hypothesis, shown: Move) -> float:
    """Against these being tiles that a loser shows, or that the winner gathers, and not a play."""
    left, size = hyp.state.left[shown.seat], len(shown.tiles)
    is_set = bool(breakers.readings(shown.tiles, hyp.state.rules))
    if any(last.before.over and last.move.seat == shown.seat for last in hyp.verdicts[-1:]):
        return costs.SHOWN_IN_PARTS
    if size == left or (size >= SHOWN_TILES and not is_set):
        return costs.SHOWN_IN_PARTS * is_set
    return costs.AFTER_THE_END[is_set + (is_set and size > 1)] if left else costs.FOUL


def _turns_to(old: Hypothesis, seat: int, clue: Clue) -> Iterator[tuple[Hypothesis, Template | None]]:
    """Ways for the turn to have come to this seat, with what each assumes. Where it cannot, the lay is out of turn."""
    state, top = old.state, old.top
    went = top.leaving.t if top and top.leaving else None
    if top and clue.adds_to == top.lay and seat == state.holder:
        yield old, None
        return
    if (went is not None and went < clue.t) if top else clue.alone:
        ready = old.passing(None, clue.t)
    else:
        cleared_soon = clue.last or (went is not None and went < clue.t + SWEEP_SOON_SECONDS)
        ready = old.passing(seat, clue.t, costs.PASS).plus(
            costs.LEAD_BEFORE_SWEEP[cleared_soon] * (seat == state.holder)
        )
    yield ready, None
    if ready.state.turn != seat and old.any_opener:
        yield ready.adjusted({"turn": seat}, clue.t).plus(costs.OTHER_OPENER), logged.OTHER_OPENER
    elif ready.state.turn != seat and clue.after_gap and state.left[seat] > (size := len(state.to_beat) or 1):
        yield (
            old.after_unread(seat, size, clue.t).passing(None, clue.t).plus(costs.UNSEEN_SET, True),
            logged.UNSEEN_TRICK,
        )


def _readings(state: State, seat: int, clue: Clue) -> Iterator[tuple[Tiles, float]]:
    """The tiles as they were read; and if that is a foul, the smallest misreading that would make it none."""
    yield clue.tiles, 0.0
    foul = breakers.check(state, Move(seat, clue.tiles))
    if foul and foul.code != "out_of_turn" and clue.still:
        cheap = sorted(
            (one for one in _misreadings(clue, foul) if one[1] < costs.FOUL + costs.STANDS), key=lambda one: one[1]
        )
        if mended := next((one for one in cheap if not breakers.check(state, Move(seat, one[0]))), None):
            yield mended


def _misreadings(clue: Clue, foul: Foul) -> Iterator[tuple[Tiles, float]]:
    for n, ((read, support), *others) in enumerate(clue.support):
        in_a_run = foul.code == "not_a_set" and len(clue.tiles) >= RUN_TILES and n in clue.read_once
        for value in VALUES if support < costs.FOUL + costs.STANDS else ():
            pair = {read, value}
            surprise = costs.UPSIDE_DOWN if pair == {6, 9} else costs.LOOKALIKE if pair in ALIKE else costs.MISREAD
            cost = support - dict(others).get(value, costs.IN_A_RUN * in_a_run - surprise)
            yield (*clue.tiles[:n], value, *clue.tiles[n + 1 :]), max(costs.UPSIDE_DOWN, cost)
    if clue.patchy and clue.finished:
        yield from (((*clue.tiles, value), costs.MISSED_TILE) for value in VALUES)


def _fates(old: Hypothesis, ready: Hypothesis, verdict: Verdict) -> Iterator[Hypothesis]:
    """It was taken back, it awaits the table's ruling, or it counts."""
    clue, move = verdict.clue, verdict.move
    foul, spare = breakers.check(ready.state, move), ready.state.left[move.seat] - len(move.tiles)
    doubtful = foul is not None and foul.code == "impossible" and _count_is_doubtful(old, verdict)
    miscounted = doubtful and spare >= 0
    if foul:
        ready = ready.plus(
            costs.DOUBTFUL_COUNT if miscounted else costs.UNWATCHED_FOUL if clue.unwatched else costs.FOUL * clue.still
        )
    verdict = verdict._replace(foul=None if clue.unwatched or doubtful else foul)
    unplayed = old._replace(cost=ready.cost)
    if leaving := clue.leaving:
        regret = 0 if foul else leaving.second_thoughts + costs.WIN_TAKEN_BACK * (spare == 0)
        yield unplayed.judging(verdict._replace(fate=Fate.TAKEN_BACK, assumed=None)).plus(leaving.taken_back + regret)
        ready = ready.plus(leaving.swept)
    elif foul and clue.last and not miscounted:
        yield unplayed.judging(verdict._replace(assumed=None))
        if spare > 0:
            return
        ready = ready.plus(costs.WON_BY_A_FOUL, guessed=True)
    yield from _played(ready, verdict._replace(fate=Fate.PLAYED), foul)


def _played(ready: Hypothesis, verdict: Verdict, foul: Foul | None) -> Iterator[Hypothesis]:
    clue, move, left = verdict.clue, verdict.move, ready.state.left
    # Nobody lays two sets in one reach, so the hand only brushed one of them.
    twice = any(
        play.move.seat == move.seat and abs(clue.t - play.clue.t) < ONE_TOUCH_SECONDS for play in ready.plays[-1:]
    )
    in_part = foul is not None and (clue.patchy or clue.unwatched) and foul.code in ("not_a_set", "wrong_set")
    guessed = (twice and clue.adds_to is None) or in_part or len(move.tiles) > min(len(clue.tiles), left[move.seat])
    ready = ready.plus(costs.STANDS * bool(foul), guessed)._replace(
        top=clue,
        any_opener=foul is not None and (clue.unwatched or foul.code == "not_a_set"),
        shaky=ready.shaky | _weak(clue) | (set(move.tiles) - set(clue.tiles)),
    )
    yield (played := ready.judging(verdict).after(move, clue.t, bool(foul)))
    if played.state.over and not clue.last:  # play goes on, so they had more tiles than we thought
        more = ready.adjusted({"left": [count + (seat == move.seat) for seat, count in enumerate(left)]}, clue.t)
        more = more.judging(verdict._replace(assumed=logged.STILL_HAS_A_TILE))
        yield more.plus(costs.MISCOUNTED[more.guessed], guessed=True).after(move, clue.t, bool(foul))


def _weak(clue: Clue) -> set[object]:
    return {read[0][0] for n, read in enumerate(clue.support) if read[0][1] < costs.FIRM or n in clue.read_once}


def _count_is_doubtful(hyp: Hypothesis, verdict: Verdict) -> bool:
    """Whether a count that makes this set impossible is more likely our mistake."""
    missed = any(earlier.clue.unwatched or earlier.assumed for earlier in hyp.verdicts)
    return hyp.guessed or missed or not (hyp.shaky | _weak(verdict.clue)).isdisjoint(verdict.move.tiles)
