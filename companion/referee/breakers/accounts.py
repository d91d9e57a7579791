"""Weighs accounts of a round against its clues: legal plays, fouls, misreadings, take-backs and unseen sets."""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from companion.games import breakers
from companion.games.breakers import Move, State
from companion.games.breakers.sets import HIGHEST, Tiles, in_order
from companion.games.core import WILD, Foul, Json
from companion.language import phrase
from companion.referee.breakers.clues import Clue
from companion.referee.breakers.lays import ONE_TOUCH_SECONDS

# Costs are log odds against.
FOUL = 4.5
STANDS = 1.0  # on top, for a foul that stays
UNWATCHED_FOUL = 3.5  # nobody is accused of it: the order of play is not known
PASS = 0.25
LEAD_BEFORE_SWEEP = (3.0, 1.0)  # if the old trick then stays, and if it is soon cleared
SWEEP_SOON_SECONDS = 20.0
OTHER_OPENER = 2.0
UNSEEN_SET = 3.0
MISREAD = 4.0  # on top of the support for what was read, for a value that no reading gave
LOOKALIKE = 2.0  # likewise, for one that differs by a stroke or a covered digit
UPSIDE_DOWN = 0.5  # and for a 6 and a 9
IN_A_RUN = 3.5  # off that, for a tile read only once among several that fit together
RUN_TILES = 3
MISSED_TILE = 3.5
AFTER_THE_END = (2.5, 3.5, 6.0)  # for part of a hand that is shown: no set, a single tile, and a longer set
SHOWN_TILES = 8  # this many that form no set are a loser's hand
SHOWN_IN_PARTS = 1.0  # for more of the hand that was shown last
DOUBTFUL_COUNT = 1.5  # in place of a foul, for an impossible set that rests on weak readings
WIN_TAKEN_BACK = 6.0  # a winning set that goes is being gathered
WON_BY_A_FOUL = 2.5  # on top, for last tiles that nobody objects to: only a table gone quiet shows it
MISCOUNTED = (8.0, 4.0)  # where all was plain to see, and where the counts are a guess already
REAL = 3.5  # tiles that cost more than this to set aside leave the counts in doubt
FIRM = 2.5  # support below which a tile does not count towards a fifth copy
WIDEST, FURTHEST = 14, 10.0  # accounts kept, and how much worse than the best they may be
VALUES = (*range(1, HIGHEST + 1), WILD)
ALIKE = [{1, 7}, {3, 8}, {5, 6}, {6, 8}, {8, 9}, {1, 4}, *({n, 10 + n} for n in range(1, 6))]


class Fate(Enum):
    PLAYED = "played"
    TAKEN_BACK = "taken back"
    OPEN = "open"  # a foul or an unfinished set, on which the table has not ruled
    STRAY = "stray"


class Entry(NamedTuple):
    """One step of an account."""

    t: float
    move: Move | None = None
    patch: Json | None = None
    standing: bool = False


class Verdict(NamedTuple):
    clue: Clue
    fate: Fate
    move: Move
    before: State  # with the turn at this player, if passes could bring it there
    foul: Foul | None = None
    entries: tuple[Entry, ...] = ()
    assumed: str = ""  # for the players; {0} is the player's name, and {1} their tiles


class Account(NamedTuple):
    state: State
    cost: float = 0.0
    verdicts: tuple[Verdict, ...] = ()
    top: Clue | None = None  # the set to beat
    any_opener: bool = False  # whose turn it is rests on nothing that we saw
    guessed: bool = False  # the counts do
    shaky: frozenset[object] = frozenset()  # values of which some copy was not read firmly

    @property
    def entries(self) -> list[Entry]:
        return [entry for verdict in self.verdicts for entry in verdict.entries]


class Accounts:
    """A beam search that starts again only from the first clue that changed."""

    def __init__(self, start: Account) -> None:
        self._clues: list[Clue] = []
        self._beams = [[start]]

    def weigh(self, clues: Sequence[Clue]) -> list[Account]:
        """The likeliest first."""
        same = 0
        while same < min(len(clues), len(self._clues)) and clues[same] == self._clues[same]:
            same += 1
        del self._beams[same + 1 :]
        for clue in clues[same:]:
            beam = self._beams[-1]
            limit = beam[0].cost + FURTHEST
            self._beams.append(_best([new for old in beam for new in _explain(old, clue, limit - old.cost)]))
        self._clues = list(clues)
        return self._beams[-1]


def _best(accounts: list[Account]) -> list[Account]:
    kept: dict[object, Account] = {}
    accounts.sort(key=lambda account: account.cost)
    for account in accounts:
        if len(kept) < WIDEST and account.cost < accounts[0].cost + FURTHEST:
            state = account.state
            kept.setdefault((state.turn, state.left, state.holder, state.readings, account.verdicts[-1].fate), account)
    return list(kept.values())


def _explain(old: Account, clue: Clue, room: float) -> Iterator[Account]:
    stray = Verdict(clue, Fate.STRAY, Move(clue.seats.index(0), clue.tiles), old.state)
    if old.state.over:  # losers show what they have left
        yield _with(old, stray, min(max(0, clue.stray), _after_the_end(old, stray.move)))
        return
    yield _with(old, stray, max(0, clue.stray))._replace(guessed=old.guessed or clue.guess or clue.stray > REAL)
    for seat, cost in enumerate(cost - min(0, clue.stray) for cost in clue.seats):
        for ready, lead_in in _turns_to(old, seat, clue) if cost < room and seat not in old.state.away else ():
            for tiles, misread in _readings(ready.state, seat, clue):
                attempt = ready._replace(
                    cost=ready.cost + cost + misread, guessed=ready.guessed or cost > FOUL + STANDS
                )
                yield from _fates(old, attempt, lead_in, Move(seat, tiles), clue)


def _after_the_end(account: Account, shown: Move) -> float:
    """Against these being tiles that a loser shows, or that the winner gathers, and not a play."""
    left, size = account.state.left[shown.seat], len(shown.tiles)
    is_set = bool(breakers.readings(shown.tiles, account.state.rules))
    if any(last.before.over and last.move.seat == shown.seat for last in account.verdicts[-1:]):
        return SHOWN_IN_PARTS
    if size == left or (size >= SHOWN_TILES and not is_set):
        return SHOWN_IN_PARTS * is_set
    return AFTER_THE_END[is_set + (is_set and size > 1)] if left else FOUL


class _LeadIn(NamedTuple):
    entries: tuple[Entry, ...] = ()
    assumed: str = ""


def _turns_to(old: Account, seat: int, clue: Clue) -> Iterator[tuple[Account, _LeadIn]]:
    """Ways for the turn to have come to this seat. Where it cannot, the lay is out of turn."""
    state, top = old.state, old.top
    swept = top.leaving is not None and top.leaving.t < clue.t if top else clue.alone
    if top and clue.adds_to == top.lay and seat == state.holder:
        yield old, _LeadIn()
        return
    after, passes = passing(state, None if swept else seat, clue.t)
    cost = 0 if swept else PASS * len(passes)
    if seat == state.holder and not swept:
        cleared_soon = clue.last or (top and top.leaving and top.leaving.t < clue.t + SWEEP_SOON_SECONDS)
        cost += LEAD_BEFORE_SWEEP[bool(cleared_soon)]
    yield old._replace(state=after, cost=old.cost + cost), _LeadIn(passes)
    if after.turn == seat:
        return
    turn: Json = {"turn": seat}
    if old.any_opener:
        lead_in = _LeadIn((*passes, Entry(clue.t, patch=turn)), phrase("I took it to be {0:s}'s lead."))
        yield old._replace(state=breakers.adjust(after, turn), cost=old.cost + OTHER_OPENER), lead_in
    elif clue.after_gap and state.left[seat] > (size := len(state.to_beat) or 1):
        after, passes = passing(state, seat, clue.t)
        unseen = Move(seat, (None,) * size)
        after, more = passing(breakers.let_stand(breakers.adjust(after, turn), unseen), None, clue.t)
        lead_in = _LeadIn(
            (*passes, Entry(clue.t, unseen), *more), phrase("I took it that {0:s} won a trick that I could not see.")
        )
        yield old._replace(state=after, cost=old.cost + UNSEEN_SET, guessed=True), lead_in


def passing(state: State, seat: int | None, t: float) -> tuple[State, tuple[Entry, ...]]:
    """Silent passes, until it is this seat's turn or the trick is over."""
    passes = []
    while state.holder is not None and state.turn != seat and not state.over:
        passes.append(Entry(t, Move(state.turn)))
        state = breakers.let_stand(state, Move(state.turn))
    return state, tuple(passes)


def _readings(state: State, seat: int, clue: Clue) -> Iterator[tuple[Tiles, float]]:
    """The tiles as they were read; and if that is a foul, the smallest misreading that would make it none."""
    yield clue.tiles, 0.0
    foul = breakers.check(state, Move(seat, clue.tiles))
    if not foul or foul.code == "out_of_turn" or not clue.still:
        return
    mended = []
    for n, ((read, firmness), *others) in enumerate(clue.support):
        in_a_run = foul.code == "not_a_set" and len(clue.tiles) >= RUN_TILES and n in clue.read_once
        for value in VALUES if firmness < FOUL + STANDS else ():
            surprise = UPSIDE_DOWN if {read, value} == {6, 9} else LOOKALIKE if {read, value} in ALIKE else MISREAD
            surprise -= IN_A_RUN * in_a_run
            cost = max(0.5, firmness - dict(others).get(value, -surprise))
            tiles = (*clue.tiles[:n], value, *clue.tiles[n + 1 :])
            if cost < FOUL + STANDS and not breakers.check(state, Move(seat, tiles)):
                mended.append((tiles, cost))
    if clue.patchy and clue.finished:
        longer = ((*clue.tiles, value) for value in VALUES)
        mended += [(tiles, MISSED_TILE) for tiles in longer if not breakers.check(state, Move(seat, tiles))]
    if mended:
        yield min(mended, key=lambda reading: reading[1])


def _fates(old: Account, ready: Account, lead_in: _LeadIn, move: Move, clue: Clue) -> Iterator[Account]:
    foul = breakers.check(ready.state, move)
    cost, assumed = ready.cost - old.cost, lead_in.assumed
    doubtful = foul is not None and foul.code == "impossible" and _doubtful(old, move, clue)
    likely_misread = doubtful and len(move.tiles) <= ready.state.left[move.seat]
    if likely_misread:
        cost += DOUBTFUL_COUNT
    elif foul:
        cost += UNWATCHED_FOUL if clue.unwatched else FOUL if clue.still else 0
    excused = clue.unwatched or doubtful
    verdict = Verdict(clue, Fate.OPEN, move, ready.state, None if excused else foul)
    if leaving := clue.leaving:
        wins = len(move.tiles) == ready.state.left[move.seat]
        taken_back = leaving.taken_back + (0 if foul else leaving.second_thoughts + WIN_TAKEN_BACK * wins)
        yield _with(old, verdict._replace(fate=Fate.TAKEN_BACK), cost + taken_back)
    elif foul and clue.last and not likely_misread:
        yield _with(old, verdict, cost)
        if len(move.tiles) < ready.state.left[move.seat]:
            return
        cost, ready = cost + WON_BY_A_FOUL, ready._replace(guessed=True)
    if move.tiles != clue.tiles:
        assumed = phrase("I took {0:s}'s set to be {1}: one tile was hard to read.")
    entries = (*lead_in.entries, Entry(clue.t, move, standing=bool(foul)))
    cost += STANDS * bool(foul) + (leaving.swept if leaving else 0)
    twice = old.top is not None and old.state.holder == move.seat and abs(clue.t - old.top.t) < ONE_TOUCH_SECONDS
    twice &= clue.adds_to is None  # nobody lays two sets in one reach, so the hand only brushed one of them
    in_part = foul is not None and (clue.patchy or clue.unwatched) and foul.code in ("not_a_set", "wrong_set")
    played = _with(old, verdict._replace(fate=Fate.PLAYED, entries=entries, assumed=assumed), cost)._replace(
        state=breakers.let_stand(ready.state, move),
        top=clue,
        any_opener=foul is not None and (clue.unwatched or foul.code == "not_a_set"),
        guessed=ready.guessed
        or clue.guess
        or in_part
        or twice
        or len(move.tiles) > min(len(clue.tiles), ready.state.left[move.seat]),
        shaky=old.shaky | _weak(clue) | (set(move.tiles) - set(clue.tiles)),
    )
    yield played
    if played.state.over and not clue.last:
        yield _miscounted(played, clue)


def spoken_tiles(tiles: Tiles) -> str:
    *some, last = (phrase("wild") if tile == WILD else str(tile or phrase("a tile")) for tile in in_order(tiles))
    for tile in reversed(some):
        last = phrase(f"{tile}, {last}")
    return last


def _weak(clue: Clue) -> set[object]:
    return {read[0][0] for n, read in enumerate(clue.support) if read[0][1] < FIRM or n in clue.read_once}


def _doubtful(account: Account, move: Move, clue: Clue) -> bool:
    """Whether a count that makes this set impossible is more likely our mistake."""
    missed = any(verdict.clue.unwatched or verdict.assumed for verdict in account.verdicts)
    return account.guessed or missed or not (account.shaky | _weak(clue)).isdisjoint(move.tiles)


def _miscounted(out: Account, clue: Clue) -> Account:
    """Play goes on after a player should have been out, so they had more tiles than we thought."""
    verdict = out.verdicts[-1]
    left = [count + (seat == verdict.move.seat) for seat, count in enumerate(verdict.before.left)]
    *lead_in, laid = verdict.entries
    entries = (*lead_in, Entry(clue.t, patch={"left": left}), laid)
    verdict = verdict._replace(
        entries=entries, assumed=phrase("Play went on, so I took it that {0:s} still has a tile.")
    )
    state = breakers.let_stand(verdict.before._replace(left=tuple(left)), verdict.move)
    cost = out.cost + MISCOUNTED[out.guessed]
    return out._replace(state=state, cost=cost, verdicts=(*out.verdicts[:-1], verdict), guessed=True)


def _with(account: Account, verdict: Verdict, cost: float) -> Account:
    guessed = account.guessed or (verdict.clue.guess and not account.state.over)
    return account._replace(cost=account.cost + cost, verdicts=(*account.verdicts, verdict), guessed=guessed)
