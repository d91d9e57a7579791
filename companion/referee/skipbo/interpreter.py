"""Follows a Skip-Bo match from deal to deal."""

import math
from collections import deque

from companion.games.skipbo import Move
from companion.history.match import Match
from companion.language import phrase
from companion.referee.announcer import Announcer
from companion.referee.interpreter import Pile
from companion.referee.seating import Seating
from companion.referee.skipbo import opening
from companion.referee.skipbo.clues import Clues
from companion.referee.skipbo.lifts import THINKING_SECONDS
from companion.referee.skipbo.scribe import Scribe
from companion.referee.skipbo.search import Search
from companion.referee.skipbo.story import TURN, Clue, Role, Story, card_of
from companion.referee.skipbo.trust import Trust, is_plain_deal
from companion.referee.skipbo.zones import CENTRE, Zones
from companion.referee.spots import Change, Spot, Spots
from companion.referee.watchdog import ask_who_won
from companion.sightings import Areas, Look, Point

DEALT_SECONDS = 0.6  # the stocks have lain this long, so the deal is done
LEAST_CONFIDENCE = 0.6  # for a card to count towards a deal
FAINT_SECONDS = 2.0
UNTURNED_SECONDS = 2.0  # with nothing new on the table: then the other stocks are staying face down for now
JOIN_SECONDS = 2.5  # a table that stays fuller than a deal for this long is in mid-round
LULL_SECONDS = 0.5  # between checks on cards that are in the air
END_SECONDS = 4.0  # a win stays open to revision this long, and longer if it rests on a guess
GATHER_SECONDS = 15.0
SILENCE_SECONDS = 25.0  # a table this quiet has probably finished its round
UNFOLLOWED_CARDS = 1  # laid face up beyond the stocks, with no deal found: by then people are playing
LOST = phrase(
    "I can't follow this round. Please check that every player's piles are in the picture, and move the phone back."
)


class Interpreter:
    def __init__(self, match: Match, seating: Seating, announcer: Announcer) -> None:
        self.match, self._seating, self._announcer = match, seating, announcer
        self.spots = Spots()
        self.zones: Zones | None = None
        self.search: Search | None = None
        self._clues: Clues | None = None
        self._scribe = Scribe(match, announcer, self._places_of)
        self._round = match.round_number
        self._t = self._changed = self._lulled = 0.0
        self._won: float | None = None
        self._ended = -math.inf  # when the last round was left; its cards are no deal
        self._crowded = math.inf  # since when there have been more piles than a deal has
        self._may_join = True
        self._trust = Trust(proven=False)
        self._unfollowed = 0
        self._stocks_seen = 0  # cards that lay face up before the first was played
        self._losses: deque[float] = deque()  # when piles vanished or were turned over

    def see(self, look: Look) -> None:
        self._t, changes = look.t, self.spots.see(look)
        if self.search and self._clues:
            self._clues.see(look)
            self._follow(self.search, self._clues, changes, look.blind)
            return
        self._count_unfollowed(changes)
        if not look.blind and not self.spots.voting and look.t - self._lulled > 0.2:
            self._lulled = look.t
            self._await_deal()

    def _count_unfollowed(self, changes: list[Change]) -> None:
        laid = [c for c in changes if c.touch and c.spot.face_up and c.before not in ("back", c.shown)]
        if not (laid or self._unfollowed):
            self._stocks_seen = len(self.spots.face_up)
        self._unfollowed = self._unfollowed + len(laid) if self.spots.face_up and not self.match.state.over else 0

    def _follow(self, search: Search, clues: Clues, changes: list[Change], blind: bool) -> None:
        t = self._t
        self._changed = t if changes or blind else self._changed
        if (state := search.best.state).away:  # a leaver's cards are theirs to clear away
            changes = [c for c in changes if clues.zones.zone_of(c.spot) in (None, CENTRE, *state.in_play)]
        for change in changes:
            if change.before not in (None, "back") and not change.spot.face_up:
                self._losses.append(t)
            clue, in_play = clues.about(change), any(change.spot.number in story.roles for story in search.stories)
            if in_play or change.spot.face_up or (change.before is None and min(clue.zones.values()) < 1):
                search.add(clue)
        for clue in (amended := clues.haze.amended()):
            search.amend(clue)
        while self._losses and self._losses[0] < t - GATHER_SECONDS:
            self._losses.popleft()
        if self._won is None and self._gathered(search.best):
            self._give_up(search)
            return
        news = bool(changes or amended)
        if t - self._lulled > LULL_SECONDS and not blind and not self.spots.voting:
            self._lulled, news = t, True
            if t - self._changed > SILENCE_SECONDS:
                search.fall_silent()
            if any(story.lifts or any(o.t < t for o in story.owed.values()) for story in search.stories):
                search.add(clues.lull(t))
        if news:
            tidying_up = sum(loss > t - 4 for loss in self._losses) > 3
            self._trust.update(search.best, t, hazy=tidying_up or bool(search.best.hazy))
            self._announcer.in_doubt = not self._trust.proven
            self._scribe.write(search, t, may_call=not tidying_up)
            latest = search.best.latest_move()
            won = search.best.state.over and not (latest and latest.foul and not self.match.state.over)
            self._won = (self._won or t) if won else None
            if self._won and t - self._won > END_SECONDS * (3 if search.best.doubts else 1):
                self._leave_round(may_join=False)

    def _gathered(self, best: Story) -> bool:
        return len(self._losses) > best.state.players + 1 and not any(
            s.face_up for s in self.spots.all if s.number in best.roles
        )

    def _give_up(self, search: Search) -> None:
        """The cards were gathered though we saw no winner."""
        search.forget_since(self._losses[0] - 1)
        self._scribe.write(search, self._t, may_call=False, final=True)
        if search.best.latest_move() and not search.best.state.over:
            ask_who_won(self.match, phrase("The cards have been gathered. Who won that round?"), self._t)
        self._leave_round(may_join=not search.best.state.over)

    def _leave_round(self, may_join: bool) -> None:
        self.search, self._won, self._ended, self._may_join, self._crowded = None, None, self._t, may_join, math.inf
        self._losses.clear()

    def _await_deal(self) -> None:
        if self.match.over:
            return
        self.spots.forget_bare()
        with self.match.reading() as ledger:
            round_, seated = ledger.rounds[-1], len(ledger.seating["players"])
            under_way = not round_.state.over and (round_.moves > 0 or any(s.author != "camera" for s in round_.steps))
            resuming, over = under_way and self._ended == -math.inf, round_.state.over
            players = round_.state.players if resuming else seated
        faces = [spot for spot in self.spots.face_up if spot.confidence > LEAST_CONFIDENCE]
        given = Zones.from_areas(areas) if (areas := self._seating.given(players)) else None
        faces = opening.without_held(faces, given) if given else faces
        self._crowded = min(self._crowded, self._t) if len(faces) >= players else math.inf
        faces += self._faint_stocks(faces, players, given)
        faces += self._unturned_stocks(faces, players, given) if not resuming else []
        if len(faces) < players or self._t - max(spot.since for spot in faces) < DEALT_SECONDS:
            return
        zones = given or self._found(faces, players)
        stocks = opening.dealt_stocks(faces, zones) if zones else None
        if zones and stocks and not resuming and any(stock.since > self._ended for stock in stocks):
            if over or under_way:
                self.match.deal(t=self._t, stock_tops=[card_of(stock.shown) for stock in stocks])
            for row, stock in zip(zones.rows, stocks, strict=True):
                row.stock = stock.base
            plain = bool(given) or is_plain_deal(stocks)
            self._stocks_seen = players if plain else self._stocks_seen
            story, clue = self._start(zones, Trust(proven=plain, lost=not plain))
            if self.match.round_number == 1 and not given:  # whose seat is whose is a guess, and so is who opens
                story = story._replace(hazy=frozenset({TURN}))
            self.search = Search(opening.from_deal(story, stocks, clue, self._pinned()))
        elif self._may_join and not over and (resuming or self._t - self._crowded > JOIN_SECONDS):
            zones = zones or self.zones or Zones.from_rows(faces, players)
            if {zones.zone_of(spot) for spot in faces} >= {
                s for s in round_.state.in_play if round_.state.stocks[s].left
            }:
                proven = bool(given) or (zones is self.zones and self._trust.proven)
                story, clue = self._start(zones, Trust(proven))
                self.search = Search(opening.in_mid_round(story, faces, zones, clue, self._pinned()))

    def _faint_stocks(self, faces: list[Spot], players: int, given: Zones | None) -> list[Spot]:
        """A card that was read poorly is a stock all the same, if it has lain a while and completes a deal."""
        faint = [
            spot
            for spot in self.spots.all
            if spot.shown and spot.confidence <= LEAST_CONFIDENCE and self._t - spot.since > FAINT_SECONDS
        ]
        if given and faint:
            wanting = set(range(players)) - {given.zone_of(spot) for spot in faces}
            faint = [spot for spot in faint if given.zone_of(spot) in wanting]
        return faint if faces and len(faces) + len(faint) == players else []

    def _unturned_stocks(self, faces: list[Spot], players: int, given: Zones | None) -> list[Spot]:
        """Some people turn their stock up only when their first turn comes."""
        backs = [spot for spot in self.spots.all if spot.shown == "back"]
        if not 0 < len(faces) < players or self._t - max(spot.since for spot in faces + backs) < UNTURNED_SECONDS:
            return []
        return opening.unturned_stocks(faces, backs, players, given) if faces[0].since > self._ended else []

    def _found(self, faces: list[Spot], players: int) -> Zones | None:
        backs = [spot for spot in self.spots.all if spot.shown == "back" and spot not in faces]
        zones = opening.zones_of_deal(faces, backs, players)
        if zones and self.zones and len(self.zones.rows) == players:  # seat 0 stays where it was
            before = self.zones.seat_point(self.zones.rows[0])
            first = min(range(players), key=lambda seat: abs(zones.seat_point(zones.rows[seat]) - before))
            zones.rows = zones.rows[first:] + zones.rows[:first]
        return zones

    def _start(self, zones: Zones, trust: Trust) -> tuple[Story, Clue]:
        self._trust, self._unfollowed = trust, 0
        self.zones, self._round = zones, self.match.round_number
        self._clues = Clues(self.spots, zones, self.match.state.rules.piles_end_at)
        self._scribe = Scribe(self.match, self._announcer, self._places_of)
        return self._from_match(), self._clues.lull(self._t)

    def _from_match(self) -> Story:
        with self.match.reading() as ledger:
            story, self._scribe.written = opening.from_match(ledger.rounds[-1])
        return story._replace(led=self._t)

    def _pinned(self) -> set[Role]:
        with self.match.reading() as ledger:
            return opening.set_by_people(ledger.rounds[-1])

    def resume(self) -> None:
        state = self.match.state
        if not self.search or not self.zones:
            if self.match.round_number == self._round and self._ended > -math.inf and not state.over:
                self._ended, self._may_join = -math.inf, True  # the round had not ended after all
            return
        old = self.search.best
        self._trust.forgive()
        if state.over or self.match.round_number != self._round or state.players != len(self.zones.rows):
            unplayed = not old.latest_move()
            self._leave_round(may_join=unplayed)
            self._ended = -math.inf if unplayed else self._ended
            return
        story, foul = self._from_match(), self._scribe.open_foul()
        if foul and isinstance(foul.step, Move):
            story = story.after(foul.step, Clue(foul.serial, foul.t, handled=True, rested=True))
        self._scribe.calls = {call: entry for call, entry in self._scribe.calls.items() if entry is foul}
        story = opening.corrected(story, old, self.spots.all)
        recounted = {seat for seat, stock in enumerate(state.stocks) if stock.left != old.state.stocks[seat].left}
        self.search, self._won = Search(story._replace(doubts=story.doubts - self._scribe.answered() - recounted)), None

    def finish(self) -> None:
        if self.search and self._clues:
            for change in self.spots.flush(self._t):
                self.search.add(self._clues.about(change))
            if self.search.best.lifts:
                self.search.add(self._clues.lull(self._t + THINKING_SECONDS)._replace(hazy=True))
            self.search.fall_silent()
            self._scribe.write(self.search, self._t, may_call=False, final=self.search.best.state.over)

    def _places_of(self, roles: list[Role]) -> list[Point]:
        held = self.search.best.roles if self.search else {}
        return [spot.point for spot in self.spots.all if held.get(spot.number) in roles]

    def trouble(self) -> str | None:
        players = self.match.state.players
        if not (self._trust.lost if self.search else self._unfollowed >= UNFOLLOWED_CARDS + players):
            return None
        if 0 < self._stocks_seen < players:
            return phrase(
                f"I can't follow this round: I saw only {self._stocks_seen:d} of the {players:d} stocks. Move the phone"
                " back, so that every player's piles are in the picture."
            )
        return LOST

    def piles(self) -> list[Pile]:
        roles, names = self.search.best.roles if self.search else {}, self.match.players
        return [
            Pile(spot.point, _label(role, names), role.seat if role.place.kind == "stock" else None)
            for spot in self.spots.all
            if (role := roles.get(spot.number)) and spot.shown is not None
        ]

    def areas(self) -> Areas | None:
        return self.zones.areas() if self.zones else self._seating.given(len(self.match.players))


def _label(role: Role, names: list[str]) -> str:
    if role.seat == CENTRE:
        return f"Pile {role.place.pile + 1}"
    return f"{names[role.seat]}'s {'stock' if role.place.kind == 'stock' else f'discard {role.place.pile + 1}'}"
