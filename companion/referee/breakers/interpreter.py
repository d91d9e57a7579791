"""Follows a match of Breakers by camera, round after round."""

import math
from collections.abc import Sequence

from companion.games import breakers
from companion.games.breakers.table import TILES
from companion.games.core import WILD
from companion.history import Match
from companion.language import phrase
from companion.referee.announcer import Announcer
from companion.referee.breakers.accounts import Account, Accounts, Entry, Fate, passing
from companion.referee.breakers.clues import Clues
from companion.referee.breakers.hands import Hands
from companion.referee.breakers.lays import SHUFFLED_BACKS, Lay, Lays
from companion.referee.breakers.seats import Seats
from companion.referee.breakers.spells import Spell
from companion.referee.breakers.telling import Teller
from companion.referee.breakers.tiles import OPENING_SECONDS, STIR_SECONDS, Tiles
from companion.referee.interpreter import Pile
from companion.referee.seating import Seating
from companion.sightings import Areas, Look, Point

THINK_SECONDS = 0.15
BUSY_SECONDS = 8.0  # after the last change, for which time alone can alter a verdict
SILENCE_SECONDS = 25.0  # a table this quiet has probably finished its round
SILENCE_COST = 5.0  # against an account in which it has not
CLOSE_COST = 2.0  # a rival account this near the best leaves the counts in doubt
POOL_BACKS = 10  # beyond those that nobody takes: the tiles are not dealt yet
DEAL_SECONDS = 15.0  # from the winning set going: time enough for a shuffle that we did not see
BARE_SECONDS = 3.0
LAST_SET_TILES = 6  # after a guess, a player whom we count this few may well be out
STRAYED_TILES = 2  # and after sets that were seen late or in part
CUT_OFF_SECONDS = 45.0  # after a set lay at the picture's edge, for which others may lie beyond it
CUT_OFF = phrase(
    "Tiles lie at the edge of my picture, so I may miss a set. Move the phone back, or play in the middle."
)


class Interpreter:
    def __init__(self, match: Match, seating: Seating, announcer: Announcer) -> None:
        self._match, self._seating, self._announcer = match, seating, announcer
        self._hands = Hands()
        self._tiles = Tiles(self._hands)
        self._lays = Lays(self._tiles, match.state.rules)
        self._seats = Seats(match.state.players, seating)
        self._spells: list[Spell] = []
        self._t = self._thought = self._faces_seen = -math.inf
        self._blind_since = math.inf
        self._shown: list[Lay] = []
        self._at_edge: list[complex] = []
        self._paused = bool(match.steps)  # as after a pause, whatever lies on the table is in the counts already
        self._play_from = self._cut_off = -math.inf
        self._take_stock()

    def see(self, look: Look) -> None:
        self._t = t = look.t
        self._keep_time(look)
        self._hands.see(look)
        for tile in self._tiles.see(look):
            self._lays.add(tile, t)
        self._at_edge = [complex(*place) for place in look.at_edge]
        due = THINK_SECONDS if t - self._tiles.changed < BUSY_SECONDS else 1.0
        if not look.blind and (self._tiles.changed == t or t - self._thought >= due):
            self._think(ended=False)

    def resume(self) -> None:
        status_of = self._announcer.status_of
        overruled = any(status_of(call.event) != call.status for call in self._teller.calls.values())
        answered = any(status_of(question) == "answered" for question, _ in self._teller.questions.values())
        if overruled or answered or self._record != self._read_record():
            self._go_on_from_the_match()

    def finish(self) -> None:
        if self._t > -math.inf:
            self._t += BUSY_SECONDS
            for tile in self._tiles.settle(self._t):
                self._lays.add(tile, self._t)
            self._think(ended=True)

    def trouble(self) -> str | None:
        return CUT_OFF if self._t - self._cut_off < CUT_OFF_SECONDS else None

    def piles(self) -> list[Pile]:
        tiles = [tile for lay in self._shown for tile in lay.lying]
        return [Pile((tile.at.real, tile.at.imag), "wild" if tile.value == WILD else str(tile.value)) for tile in tiles]

    def areas(self) -> Areas | None:
        return self._seats.areas()

    def _keep_time(self, look: Look) -> None:
        if look.blind:
            self._blind_since, self._paused = min(self._blind_since, look.t), self._paused or self._match.paused
            return
        if self._blind_since < look.t:
            self._spells.append(Spell(self._blind_since, look.t, self._paused))
        if self._paused:
            self._play_from = look.t + OPENING_SECONDS
        self._blind_since, self._paused = math.inf, False

    def _take_stock(self) -> None:
        """Start a new account from the match as it stands. Lays so far are no part of it."""
        match = self._match
        if self._seats.players != match.state.players:
            self._seats = Seats(match.state.players, self._seating)
        self._done = {lay.number for lay in self._lays.all}
        self._accounts = Accounts(Account(match.state, any_opener=match.round_number == 1 or bool(match.steps)))
        self._clues = Clues(self._lays, self._seats)
        self._teller = Teller(match, self._announcer, self._places_of)
        self._unplayed, self._gathered, self._pool, self._pictured = not match.steps, False, 0, match.state.over
        self._undealt = TILES - sum(breakers.start(match.setup).left)
        self._record = self._read_record()

    def _read_record(self) -> object:
        return self._match.round_number, self._match.setup, [step.id for step in self._match.steps]

    def _go_on_from_the_match(self) -> None:
        unchanged = self._record == self._read_record()
        lying = {lay.number: lay for lay in self._lays.all if lay.lying}
        for call in self._teller.calls.values():
            status = call.status == "open" and self._announcer.status_of(call.event)
            if status == "dismissed" and unchanged and call.lay in lying:  # no foul, so we misread it
                self._teller.add_unread(call.seat, call.size, lying[call.lay].landed)
            elif status == "open":
                self._announcer.close_foul(call.event, "withdrawn", self._t)
        self._take_stock()

    def _think(self, ended: bool) -> None:
        t = self._thought = self._t
        self._lays.review(t)
        if t < self._play_from + OPENING_SECONDS:
            self._done |= {
                lay.number
                for lay in self._lays.all
                if lay.found and abs(lay.seen - self._play_from) < 2 * OPENING_SECONDS
            }
        lays = [lay for lay in self._lays.all if lay.number not in self._done and not lay.is_copy]
        if any(lay.lying and not lay.is_copy for lay in self._lays.all):
            self._faces_seen = t
        if self._unplayed or self._gathered:
            lays = self._after_the_deal(lays)
        if not self._gathered:
            self._referee(lays, ended)
        elif not self._match.over:
            self._await_the_deal(lays)

    def _after_the_deal(self, lays: list[Lay]) -> list[Lay]:
        """Tiles that are turned up while the pool is still on the table are drawn for the lead, or being shuffled."""
        for n, lay in enumerate(lays):
            is_set = breakers.readings(lay.values, self._lays.rules)
            dealt = lay.among_backs < self._undealt + POOL_BACKS
            if (dealt and (is_set or not self._gathered)) or (is_set and len(lay.tiles) > 1 and lay.handled):
                return lays[n:]
        return []

    def _await_the_deal(self, lays: Sequence[Lay]) -> None:
        backs = len(self._tiles.backs())
        self._pool = max(self._pool, backs)
        taken = self._pool >= SHUFFLED_BACKS and backs < self._pool / 2 and self._t - self._faces_seen > 1
        led = next((lay for lay in lays if lay.handled and lay.lying and self._t - lay.landed > 1), None)
        if taken or led:
            self._match.deal(t=self._t)
            self._lays.all = [lay for lay in self._lays.all if lay.lying]
            self._take_stock()
            self._done -= {lay.number for lay in lays if led and lay.landed >= led.landed}

    def _referee(self, lays: list[Lay], ended: bool) -> None:
        t, teller = self._t, self._teller
        self._seats.learn(lays)
        for spell in self._spells[-2:]:
            spell.review(lays, self._lays, self._seats, t)
        accounts = self._accounts.weigh(self._clues.of(lays, self._spells, t))
        stirred = self._tiles.stirred(t) - (0 if self._match.state.over else self._tiles.cleared(t))
        shuffling = stirred >= SHUFFLED_BACKS and not self._tiles.lying
        if self._unplayed:  # the deal's own stir must have died down
            shuffling &= bool(accounts[0].entries) and t - accounts[0].entries[0].t > STIR_SECONDS
        silent = ended or shuffling or t - self._tiles.changed > SILENCE_SECONDS
        best, rivals = _choose(accounts, silent)
        entries, unsure = _closing(best._replace(guessed=best.guessed or bool(rivals)), silent, shuffling, t)
        self._mind_the_edge(best, lays)
        teller.write(entries, unsure, t)
        teller.call_fouls(best, self._clues, t)
        teller.note_assumptions(best, t)
        teller.ask(best, rivals, t)
        state = self._match.state
        teller.warn_of_counts(state, t)
        in_play = {verdict.clue.lay for verdict in best.verdicts if verdict.fate is Fate.PLAYED}
        in_play |= {call.lay for call in teller.calls.values()}
        self._shown = [lay for lay in lays if lay.number in in_play]
        if state.over and not self._pictured and self._shown:
            self._announcer.show_round_end(self._places_of(self._shown[-1].number))
        self._pictured, self._record = state.over, self._read_record()
        cleared = max((lay.removed or t for lay in self._shown[-1:]), default=self._faces_seen)
        if state.over and (shuffling or (t - cleared > DEAL_SECONDS and t - self._faces_seen > BARE_SECONDS)):
            self._seats.remember(self._shown)
            self._gathered, self._done, self._shown = True, {lay.number for lay in self._lays.all}, []

    def _mind_the_edge(self, best: Account, lays: Sequence[Lay]) -> None:
        judged = {verdict.clue.lay for verdict in best.verdicts if verdict.foul or verdict.fate is Fate.PLAYED}
        tiles = [tile for lay in lays if lay.number in judged for tile in lay.lying]
        if any(abs(tile.at - place) < 0.5 for tile in tiles for place in self._at_edge):
            self._cut_off = self._t
        self._announcer.in_doubt = self.trouble() is not None

    def _places_of(self, number: int) -> list[Point]:
        """Of a set, and of the one that it had to beat."""
        before = [lay for lay in self._shown if lay.number < number and lay.lying][-1:]
        tiles = [tile for lay in self._lays.all if lay.number == number or lay in before for tile in lay.tiles]
        return [(tile.at.real, tile.at.imag) for tile in tiles]


def _choose(accounts: Sequence[Account], silent: bool) -> tuple[Account, list[Account]]:
    """The likeliest account, and those nearly as likely that count the hands differently."""

    def cost(account: Account) -> float:
        return account.cost + SILENCE_COST * (silent and not account.state.over)

    best, *others = sorted(accounts, key=cost)
    close = [other for other in others if cost(other) - cost(best) < CLOSE_COST and other.state.left != best.state.left]
    return best, [other for other in close if other.state.over or not best.state.over]


def _may_be_out(best: Account, seat: int) -> bool:
    """Whether this player may have laid all that we still count them, unseen."""
    plays = [verdict for verdict in best.verdicts if verdict.fate is Fate.PLAYED]
    if any(verdict.clue.guess and verdict.move.seat == seat for verdict in plays):
        return True  # they won a trick with a set of any length
    glimpsed = sum(verdict.clue.unwatched or verdict.clue.patchy for verdict in plays)
    return best.state.left[seat] <= (LAST_SET_TILES if best.guessed else min(glimpsed, STRAYED_TILES))


def _closing(best: Account, silent: bool, shuffling: bool, t: float) -> tuple[list[Entry], bool]:
    """The account's entries, with what has happened since its last set; and whether the counts are a guess."""
    state, entries = best.state, best.entries
    if state.over:
        return entries, best.guessed
    last = next((v.move.seat for v in reversed(best.verdicts) if v.fate is Fate.PLAYED), state.holder)
    if last is not None and (shuffling or (silent and _may_be_out(best, last))):
        return [*entries, Entry(t, patch={"winner": last})], True
    if best.top and best.top.leaving:
        entries += passing(state, None, best.top.leaving.t)[1]
    return entries, best.guessed
