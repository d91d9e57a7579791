"""The ways to explain a lay: a legal play, a foul, a misreading, a take-back, a set after an unseen one, or no play."""

from collections.abc import Iterator
from itertools import islice

from companion.games import breakers
from companion.games.breakers import Move, State
from companion.games.breakers.sets import HIGHEST, Tiles
from companion.games.core import WILD, Foul
from companion.language import Template, logged
from companion.referee.breakers import ending
from companion.referee.breakers.clues import Clue
from companion.referee.breakers.costs import costs
from companion.referee.breakers.hypothesis import Fate, Hypothesis, Verdict
from companion.referee.breakers.lay import NEXT_TILE_SECONDS, ONE_TOUCH_SECONDS
from companion.referee.odds import either
from companion.referee.search import Beam

SWEEP_SOON_SECONDS = 20.0
ANSWER_SECONDS = 5.0
RUN_TILES = 3
SHOWN_TILES = 8  # this many that form no set are a loser's hand
VALUES = (*range(1, HIGHEST + 1), WILD)
REAL = 3.5  # tiles that cost more than this to set aside leave the counts in doubt
MENDED = 1.0  # the players are told of a reading that costs more than this


def explain(old: Hypothesis, clue: Clue, beam: Beam) -> Iterator[Hypothesis]:
    stray = Verdict(clue, Fate.STRAY, Move(clue.seats.index(0), clue.tiles), old.state)
    if old.state.over:  # losers show what they have left
        shown = _after_the_end(old, stray.move, clue.t) + costs.SHOWN_IN_PLACE * (not clue.aside)
        shown += costs.SHOWN_AS_AN_ANSWER * (not clue.aside and _would_answer(old, stray.move, clue.t))
        yield old.judging(stray).plus(min(max(0, clue.stray), shown))
        return
    real = clue.stray > (0 if clue.unwatched and clue.finished and not clue.gone else REAL)  # it lies there still
    a_hand = clue.aside and len(clue.tiles) > RUN_TILES and not breakers.readings(clue.tiles, old.state.rules)
    no_play = min(clue.stray, costs.HAND_SHOWN_EARLY) if a_hand else clue.stray
    yield old.judging(stray).plus(max(0, no_play)).doubting(costs.COUNT_OFF_BY_A_STRAY, real)
    enough = len(clue.tiles) >= min(RUN_TILES, old.state.left[stray.move.seat] - 1)  # to be a loser's hand
    yield from _ended_unseen(old, clue, beam) if enough else ()
    yield from () if a_hand else _as_a_play(old.plus(costs.PLAYED_ASIDE * (clue.aside and enough)), clue, beam)


def _ended_unseen(old: Hypothesis, clue: Clue, beam: Beam) -> Iterator[Hypothesis]:
    if clue.stray > 0 and old.legal_sets and (clue.aside or len(clue.tiles) >= RUN_TILES):
        for seat in set(range(old.state.players)) - {clue.seats.index(0), *old.state.away}:
            yield from explain(ending.won_unseen(old, seat), clue, beam)


def _as_a_play(old: Hypothesis, clue: Clue, beam: Beam) -> Iterator[Hypothesis]:
    for seat, cost in enumerate(cost - min(0, clue.stray) for cost in clue.seats):
        if old.cost + cost < beam.limit and seat not in old.state.away:
            ways = (way for start in _as_dealt(old, seat, clue) for way in _laid(start, seat, clue, cost, beam))
            yield from (way for way in ways if not way.state.over or way.legal_sets)


def _as_dealt(old: Hypothesis, seat: int, clue: Clue) -> Iterator[Hypothesis]:
    """With the tiles that we count this player, or with one more or fewer if these are then their last."""
    yield old
    if abs(old.state.left[seat] - len(clue.tiles)) == 1 and (clue.still or not clue.last):
        left = [len(clue.tiles) if other == seat else count for other, count in enumerate(old.state.left)]
        yield old.adjusted({"left": left}, clue.t).plus(costs.MISDEALT).doubting(costs.COUNT_GUESSED)


def _laid(old: Hypothesis, seat: int, clue: Clue, cost: float, beam: Beam) -> Iterator[Hypothesis]:
    for ready, assumed in _turns_to(old, seat, clue):
        for tiles, misread in _readings(ready.state, seat, clue):
            way = ready.plus(cost + misread).doubting(costs.COUNT_OFF_BY_AN_ODD_SET, cost > costs.FOUL + costs.STANDS)
            note = logged.MISREAD_TILE if misread > MENDED else assumed
            if way.cost < beam.limit:
                yield from _fates(old, way, Verdict(clue, Fate.OPEN, Move(seat, tiles), ready.state, None, note))


def _after_the_end(hyp: Hypothesis, shown: Move, t: float) -> float:
    """Against these being tiles that a loser shows, or that the winner gathers, and not a play."""
    left, size = hyp.state.left[shown.seat], len(shown.tiles)
    is_set = bool(breakers.readings(shown.tiles, hyp.state.rules))
    if any(v.before.over and v.move.seat == shown.seat and t - v.clue.t < NEXT_TILE_SECONDS for v in hyp.verdicts[-1:]):
        return costs.SHOWN_IN_PARTS
    if size == left or (size >= SHOWN_TILES and not is_set):
        return costs.SHOWN_IN_PARTS * is_set
    part = costs.SHOWN_NO_SET if not is_set else costs.SHOWN_SET if size > 1 else costs.SHOWN_SINGLE
    return part if left else costs.GATHERED_BY_THE_WINNER


def _would_answer(hyp: Hypothesis, shown: Move, t: float) -> bool:
    """Whether these tiles follow the winning set, as soon as a play would."""
    playing_on = hyp.state._replace(turn=shown.seat, left=tuple(count or 1 for count in hyp.state.left))
    return bool(hyp.top and t - hyp.top.t < ANSWER_SECONDS) and not breakers.check(playing_on, shown)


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
        early = costs.LEAD_BEFORE_THE_SWEEP if cleared_soon else costs.NO_SWEEP
        ready = old.passing(seat, clue.t, costs.PASS).plus(early * (seat == state.holder))
    yield ready, None
    if ready.state.turn != seat and old.any_opener:
        yield ready.adjusted({"turn": seat}, clue.t).plus(costs.OTHER_OPENER), logged.OTHER_OPENER
    elif ready.state.turn != seat and clue.after_gap and state.left[seat] > (size := len(state.to_beat) or 1):
        won = old.after_unread(seat, size, clue.t).passing(None, clue.t)
        yield won.plus(costs.UNSEEN_SET).doubting(costs.COUNT_GUESSED), logged.UNSEEN_TRICK


def _readings(state: State, seat: int, clue: Clue) -> Iterator[tuple[Tiles, float]]:
    """The tiles as they were read, and as they may as well be if that is no foul; failing that, the least misread."""

    def is_legal(tiles: Tiles) -> bool:
        return not breakers.check(state._replace(turn=seat), Move(seat, tiles))

    def cost(tiles: Tiles) -> float:
        return sum(reading.against(tile) for reading, tile in zip(clue.readings, tiles, strict=True))

    legal = [tiles for tiles in clue.variants[1:] if is_legal(tiles)]
    yield from [(clue.tiles, 0.0), *((tiles, cost(tiles)) for tiles in legal)]
    foul = breakers.check(state, Move(seat, clue.tiles))
    if foul and foul.code != "out_of_turn" and clue.still and not legal:
        ranked = sorted(_misreadings(clue, foul), key=lambda one: one[1])
        yield from islice((one for one in ranked if one[1] < 2 * costs.FOUL and is_legal(one[0])), 1)


def _misreadings(clue: Clue, foul: Foul) -> Iterator[tuple[Tiles, float]]:
    for n, reading in enumerate(clue.readings):
        in_a_run = foul.code == "not_a_set" and len(clue.tiles) >= RUN_TILES and n in clue.read_once
        for value in VALUES:
            cost = max(MENDED * 2, reading.against(value) - costs.NEARLY_A_SET * in_a_run)
            yield (*clue.tiles[:n], value, *clue.tiles[n + 1 :]), cost
    if clue.patchy and clue.finished:
        yield from (((*clue.tiles, value), costs.MISSED_TILE) for value in VALUES)


def _fates(old: Hypothesis, ready: Hypothesis, verdict: Verdict) -> Iterator[Hypothesis]:
    """It was taken back, it awaits the table's ruling, or it counts."""
    clue, move = verdict.clue, verdict.move
    foul, spare = breakers.check(ready.state, move), ready.state.left[move.seat] - len(move.tiles)
    doubtful = foul is not None and foul.code == "impossible" and _count_is_doubtful(old, verdict)
    miscounted = doubtful and spare >= 0
    if foul:
        rarity = costs.UNWATCHED_FOUL if clue.unwatched else costs.FOUL * clue.still
        ready = ready.plus(costs.DOUBTFUL_COUNT if miscounted else rarity)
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
    if foul and spare <= 0:
        ready = ready.plus(costs.WON_BY_A_FOUL).doubting(costs.COUNT_GUESSED)
    yield from _played(ready, verdict._replace(fate=Fate.PLAYED), foul)


def _played(ready: Hypothesis, verdict: Verdict, foul: Foul | None) -> Iterator[Hypothesis]:
    clue, move, left = verdict.clue, verdict.move, ready.state.left
    # Nobody lays two sets in one reach, so the hand only brushed one of them.
    twice = any(p.move.seat == move.seat and abs(clue.t - p.clue.t) < ONE_TOUCH_SECONDS for p in ready.plays[-1:])
    in_part = foul is not None and (clue.patchy or clue.unwatched) and foul.code in ("not_a_set", "wrong_set")
    odd = (twice and clue.adds_to is None) or in_part or len(move.tiles) > min(len(clue.tiles), left[move.seat])
    ready = ready.plus(costs.STANDS * bool(foul)).doubting(costs.COUNT_OFF_BY_AN_ODD_SET, odd)
    any_opener = foul is not None and (clue.unwatched or foul.code == "not_a_set")
    shaky = ready.shaky | clue.weak | (set(move.tiles) - set(clue.tiles))
    ready = ready._replace(top=clue, any_opener=any_opener, shaky=shaky)
    yield (played := ready.judging(verdict).after(move, clue.t, bool(foul)))
    if played.state.over and not clue.last:  # play goes on, so they had more tiles than we thought
        more = ready.adjusted({"left": [count + (seat == move.seat) for seat, count in enumerate(left)]}, clue.t)
        more = more.judging(verdict._replace(assumed=logged.STILL_HAS_A_TILE))
        more = more.plus(either(costs.MISCOUNTED, more.doubt + costs.ONE_TILE_MORE)).doubting(costs.COUNT_GUESSED)
        yield more.after(move, clue.t, bool(foul))


def _count_is_doubtful(hyp: Hypothesis, verdict: Verdict) -> bool:
    """Whether a count that makes this set impossible is more likely our mistake."""
    missed = any(earlier.clue.unwatched or earlier.assumed for earlier in hyp.verdicts)
    return hyp.guessed or missed or not (hyp.shaky | verdict.clue.weak).isdisjoint(verdict.move.tiles)
