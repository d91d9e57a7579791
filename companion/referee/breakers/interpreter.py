"""Follows one round of Breakers: sits out its shuffle, referees it, and waits for the next deal."""

import math
from collections.abc import Sequence

from companion.games.breakers.table import TILES
from companion.games.core import WILD
from companion.language import Logged, logged
from companion.referee.breakers import ending
from companion.referee.breakers.calls import Calls
from companion.referee.breakers.clues import Clues
from companion.referee.breakers.costs import costs
from companion.referee.breakers.explaining import explain
from companion.referee.breakers.hypothesis import Hypothesis
from companion.referee.breakers.lay import NEXT_TILE_SECONDS, SHUFFLED_BACKS, Lay, form_a_set
from companion.referee.breakers.lays import Lays
from companion.referee.breakers.owners import Owners, witnessed
from companion.referee.breakers.tiles import READ_SECONDS, SAME_PLACE_WIDTHS, STIR_SECONDS, Tiles
from companion.referee.interpreter import Findings, Label, Position
from companion.referee.odds import either
from companion.referee.search import Search, entries
from companion.referee.seating import Seating
from companion.tracking.hands import Hand
from companion.tracking.looks import Areas, Look
from companion.tracking.piles import Pile

MOST_HYPOTHESES, MARGIN = 14, 10.0  # and the cost above the best at which one is dropped
THINK_SECONDS = (0.15, 1.0)  # between verdicts, while time alone can alter one and afterwards
BUSY_SECONDS = 8.0  # after the last change, for which it can
SILENCE_SECONDS = 25.0  # a table this quiet has probably finished its round
STALE_TILES = 3  # that may seem to lie there still, since their going was missed
UNCOUNTED_SETS = 5  # after the end: more than losers showing their hands
POOL_BACKS = 10  # beyond those that nobody takes: the tiles are not dealt yet
DEAL_SECONDS = 15.0  # from the winning set going: time enough for a shuffle that we did not see
CUT_OFF_SECONDS = 45.0  # after a set lay at the picture's edge, for which others may lie beyond it


class Interpreter:
    costs = costs

    def __init__(self, position: Position, seating: Seating) -> None:
        self._seating, self._table = seating, Tiles()
        self._lays = Lays(self._table, position.state.rules)
        self._t = self._thought = self._faces_seen = self._cut_off = -math.inf
        self._at_edge: list[complex] = []
        self._shown: list[Lay] = []
        # As after a pause, whatever lies on the table of a round under way is in the counts already.
        self.resume(position._replace(paused=position.paused or bool(position.last)))

    def resume(self, position: Position) -> None:
        state, self._position, self._lays.rules = position.state, position, position.state.rules
        start = Hypothesis(0.0, state, position.last, any_opener=position.round == 1 or bool(position.last))
        if (foul := position.dismissed) and foul.move:  # it was no foul, so we misread it
            start = start.after_unread(foul.move.seat, len(foul.move.tiles), foul.landed)
        self._search = Search(start, explain, MOST_HYPOTHESES, MARGIN)
        self._owners = Owners(state.players, self._seating)
        self._clues = Clues(self._lays, self._owners, self._t)
        self._calls = Calls(position.names, self._clues, self._places_of)
        self._findings, self._done = Findings(start.last, position.unsure), set(self._lays.all)
        self._play_from = math.inf if position.paused else -math.inf
        self._undealt = TILES - sum(next((entry.before for entry in [*entries(start.last)][-1:]), state).left)
        self._gathered = self._playing_on = False
        self._pool, self._thought = 0, -math.inf

    def follow(self, look: Look) -> Findings | None:
        self._t = t = look.t
        for tile in self._table.update(look):
            self._lays.add(tile, t)
        if look.blind:
            return None
        self._at_edge, self._play_from = [complex(*place) for place in look.at_edge], min(self._play_from, t)
        due = self._table.changed == t or t - self._thought >= THINK_SECONDS[t - self._table.changed > BUSY_SECONDS]
        return self._think(ended=False) if due else None

    def finish(self) -> Findings | None:
        if self._t == -math.inf:
            return None
        for tile in self._table.apply(self._table.piles.flush(self._t)):
            self._lays.add(tile, self._t)
        self._t += BUSY_SECONDS
        return self._think(ended=True)

    def _think(self, ended: bool) -> Findings | None:
        t = self._thought = self._t
        self._lays.review(t)
        self._done |= {lay for lay in self._lays.all if lay.found and lay.seen < self._play_from + 2 * READ_SECONDS}
        lays = [lay for lay in self._lays.all if lay not in self._done and not lay.is_copy]
        originals = (lay for lay in self._lays.all if not lay.is_copy)
        if any(len(lay.lying) > (lay in self._done or lay.removed is not None) for lay in originals):
            self._faces_seen = t
        if self._gathered:
            return self._await_the_deal(self._after_the_deal(lays))
        self._findings = self._referee(lays if self._position.last else self._after_the_deal(lays), ended)
        return self._findings

    def _after_the_deal(self, lays: list[Lay]) -> list[Lay]:
        """Tiles that are turned up while the pool is still on the table are drawn for the lead, or being shuffled."""
        for n, lay in enumerate(lays):
            is_set = form_a_set(lay.tiles, self._lays.rules)
            dealt = lay.among_backs < self._undealt + POOL_BACKS
            if (dealt and (is_set or not self._gathered)) or (is_set and len(lay.tiles) > 1 and lay.handled):
                return lays[n:]
        return []

    def _await_the_deal(self, lays: Sequence[Lay]) -> Findings | None:
        backs, t = len(self._table.backs()), self._t
        self._pool = max(self._pool, backs)
        taken = self._pool >= SHUFFLED_BACKS and backs < self._pool / 2 and t - self._faces_seen > 1
        led = next((lay for lay in lays if lay.handled and lay.lying and t - lay.landed > 1), None)
        if not (self._position.seated and (taken or led)):
            return None
        dealt = min(led.times) - NEXT_TILE_SECONDS if led else t
        return self._findings._replace(next_round=dealt, shuffled=dealt)

    def _referee(self, lays: list[Lay], ended: bool) -> Findings:
        t, calls = self._t, self._calls
        self._search.weigh(self._clues.of(lays, t))
        shuffling = self._is_being_shuffled()
        silent = ended or shuffling or t - self._table.changed > SILENCE_SECONDS
        best, *rivals = hypotheses = ending.ranked(self._search.hypotheses, silent)
        told = ending.brought_up_to_date(best.with_rivals(rivals), silent, shuffling)
        self._mind_the_edge(best, lays)
        self._playing_on = best.sets_after_the_end >= UNCOUNTED_SETS
        calls.review(hypotheses, t, trusted=not self.trouble())
        in_play = {play.clue.lay for play in best.plays} | {key[0] for key in calls.made}
        self._shown = [lay for lay in lays if lay.number in in_play]
        unsure = (told if told.state.over else best).guessed or self._position.unsure
        questions = calls.questions(hypotheses) if told.state.over or not self.trouble() else {}
        if told.state.over:
            self._leave_if_gathered(shuffling)
        doubt = either(told.doubt, costs.COUNT_OFF_UNNOTICED)
        findings = Findings(told.last, unsure, dict(calls.made.items()), questions, calls.notes(best))
        return findings._replace(hypotheses=self._search.hypotheses, doubt=doubt)

    def _is_being_shuffled(self) -> bool:
        best, t = self._search.best, self._t
        stirred = self._table.stirred(t) - (0 if best.state.over else self._table.cleared(t))
        since_the_deal = bool(self._position.last) or any(t - play.clue.t > STIR_SECONDS for play in best.plays[:1])
        return stirred >= SHUFFLED_BACKS and len(self._table.lying) <= STALE_TILES and since_the_deal

    def _leave_if_gathered(self, shuffling: bool) -> None:
        cleared = max((lay.removed or self._t for lay in self._shown[-1:]), default=self._faces_seen)
        if shuffling or (self._t - cleared > DEAL_SECONDS and self._t - self._faces_seen > 2 * READ_SECONDS):
            self._seating.marks.extend(mark for mark in witnessed(self._shown) if mark not in self._seating.marks)
            self._gathered, self._done, self._shown = True, set(self._lays.all), []

    def _mind_the_edge(self, best: Hypothesis, lays: Sequence[Lay]) -> None:
        judged = {verdict.clue.lay for verdict in (*best.plays, *(v for v in best.verdicts if v.foul))}
        tiles = [tile for lay in lays if lay.number in judged for tile in lay.lying]
        if any(abs(tile.at - place) < SAME_PLACE_WIDTHS for tile in tiles for place in self._at_edge):
            self._cut_off = self._t

    def _places_of(self, number: int) -> list[complex]:
        """Of a set, and of the one that it had to beat."""
        before = [lay for lay in self._shown if lay.number < number and lay.lying][-1:]
        return [at for lay in self._lays.all if lay.number == number or lay in before for at in lay.spots]

    def trouble(self) -> Logged | None:
        if self._playing_on:
            return logged.NEW_ROUND_UNSEEN()
        return logged.TILES_AT_THE_EDGE() if self._t - self._cut_off < CUT_OFF_SECONDS else None

    def labels(self) -> list[Label]:
        tiles = (tile for lay in self._shown for tile in lay.lying)
        return [Label(tile.at, "wild" if tile.value == WILD else str(tile.value)) for tile in tiles]

    def tracks(self) -> tuple[list[Pile], list[Hand]]:
        return self._table.piles.all, self._table.hands.present

    def areas(self) -> Areas | None:
        return self._owners.areas()
