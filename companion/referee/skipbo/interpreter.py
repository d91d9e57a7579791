"""Follows one round of Skip-Bo: waits for its deal or joins it, and afterwards waits for the next."""

import math

from msgspec.structs import replace

from companion.games.core import WILD
from companion.games.skipbo import STOCK
from companion.language import Logged, logged
from companion.referee.interpreter import Findings, Label, Position, Question
from companion.referee.search import entries
from companion.referee.seating import Seating
from companion.referee.skipbo import opening, zones
from companion.referee.skipbo.calls import Trust
from companion.referee.skipbo.clues import Clue
from companion.referee.skipbo.costs import costs
from companion.referee.skipbo.following import Following
from companion.referee.skipbo.hypothesis import TURN, Hypothesis, Role
from companion.referee.watchdog import who_won
from companion.tracking.geometry import degrees_between, middle_of
from companion.tracking.hands import Hand
from companion.tracking.looks import Areas, Look, is_face
from companion.tracking.piles import Change, Pile, Piles

DEALT_SECONDS = 0.6  # the stocks have lain this long, so the deal is done
LEAST_CONFIDENCE = 0.6, 0.9  # for a number to count towards a deal at once, and a wild, which a back may pass for
SETTLED_SECONDS = 2.0  # after which a faint card counts too, and the other stocks are staying face down for now
JOIN_SECONDS = 2.5  # a table that stays fuller than a deal for this long is in mid-round
AWAIT_SECONDS = 0.2  # between looks for a deal
BUILT_AFTER_THE_END = 2  # so many cards in sequence are play, and not gathering
NAMING_STOCKS = 3  # fewer leave it open where the missing player sits


class Interpreter:
    costs = costs

    def __init__(self, position: Position, seating: Seating) -> None:
        self._position, self._seating, self._piles = position, seating, Piles("card")
        self._start = Hypothesis(0.0, position.state, {}, position.last)
        self._following: Following | None = None
        self._findings = Findings(position.last, position.unsure)
        self._t = self._awaited = 0.0
        self._ended = -math.inf  # when the round was left; its cards are no deal
        self._first_seen = math.inf
        self._crowded = math.inf  # since when there have been more piles than a deal has
        self._unfollowed = 0  # cards laid while no round was being followed
        self._unlaid: list[Pile] = []  # piles that no hand was seen to start face up
        self._dealt: list[Pile] = []  # those of them that have shown a face, as only stocks do
        seating.expect(position.state.players)

    def follow(self, look: Look) -> Findings | None:
        self._t, changes = look.t, self._piles.update(look)
        found_stocks = any([self._note(change) for change in changes])
        if following := self._following:
            findings = following.follow(look, changes)
            self._findings = findings or self._findings
            findings = self._leave(following) if following.is_done else findings
        elif not (look.blind or self._piles.voting) and look.t - self._awaited > AWAIT_SECONDS:
            self._awaited, findings = look.t, self._await_deal()
        else:
            findings = None
        return self._findings._replace(replay=True) if found_stocks else findings

    def _note(self, change: Change) -> bool:
        """Gives whether play has now shown the stocks to lie elsewhere than we took them to."""
        pile, over = change.pile, self._start.state.over
        laid = bool(change.touch) and pile.face_up and change.before not in ("back", change.shown)
        if not self._following:
            in_sequence = isinstance(change.before, int) and change.shown == change.before + 1
            self._unfollowed = (self._unfollowed + (laid and (in_sequence or not over))) * bool(self._faces())
        self._first_seen = min(self._first_seen, change.t)  # until a stock is turned up, vision has no plane
        at_the_deal = change.t - self._first_seen < opening.TOGETHER_SECONDS
        if change.before is None and (at_the_deal or not laid) and change.shown not in (None, 1, WILD):
            self._unlaid.append(pile)
        if pile not in self._unlaid or pile in self._dealt or not (change.confirmed and is_face(change.shown)):
            return False
        self._dealt.append(pile)
        if found := not at_the_deal and len(self._dealt) == self._start.state.players and self._is_deal_in_doubt():
            self._seating.stocks = [pile.mark for pile in self._dealt]
        return found

    def _is_deal_in_doubt(self) -> bool:
        trusted = self._following.trust.proven if self._following else not self._unfollowed
        known = self._seating.given or self._seating.stocks or self._is_under_way()
        return self._ended == -math.inf and not (trusted or known)

    def _faces(self) -> list[Pile]:
        return [pile for pile in self._piles.all if pile.face_up]

    def _is_under_way(self) -> bool:
        played = any(entry.move for entry in entries(self._start.last)) or self._position.by_people
        return bool(played) and not self._start.state.over

    def _leave(self, following: Following) -> Findings:
        self._following, self._ended, self._crowded = None, self._t, math.inf
        self._start = Hypothesis(0.0, following.best.state, {}, following.best.last)
        if following.gave_up and following.best.latest():
            question = Question(logged.GATHERED(), who_won(self._position.names, self._t))
            self._findings = self._findings._replace(unsure=True, questions={question.text: question})
        return self._findings

    def _await_deal(self) -> Findings | None:
        self._piles.forget_bare()
        state, under_way = self._start.state, self._is_under_way()
        resuming = under_way and self._ended == -math.inf
        players = state.players if resuming else self._position.seated
        faces = self._settled_faces(players)
        self._crowded = min(self._crowded, self._t) if len(faces) >= players else math.inf
        if not (faces and players):
            return None
        self._seating.expect(players)
        backs = [pile for pile in self._piles.all if pile.shown == "back"]
        if self._seating.stocks and not (state.over or under_way):
            return self._take_up_deal(backs, proven=True)
        if not resuming and (stocks := self._new_stocks(faces, backs, players)):
            return self._deal(stocks, [back for back in backs if back not in stocks], state.over or under_way)
        joins = not state.over and self._t - self._crowded >= (0 if resuming else JOIN_SECONDS)
        return self._join(faces) if joins else None

    def _new_stocks(self, faces: list[Pile], backs: list[Pile], players: int) -> list[Pile]:
        """Those of a deal since the last round, if the table looks like one."""
        turned = (pile.since for pile in faces if pile.was_face_down and pile.since > self._ended > -math.inf)
        shuffled = min(sorted(turned)[-players:], default=-math.inf) - opening.TOGETHER_SECONDS
        fresh = [pile for pile in faces if pile.since > shuffled]
        faces = fresh if len(faces) - len(fresh) <= opening.MOST_HELD else faces  # the others' going was missed
        waited = len(faces) >= players or self._t - max(pile.since for pile in faces + backs) > SETTLED_SECONDS
        stocks = opening.dealt(self._seating, faces, backs if waited else [], players) or []
        new = [stock.since > self._ended for stock in stocks if stock.face_up]
        return stocks if (all(new) if self._start.state.over else any(new)) else []

    def _settled_faces(self, players: int) -> list[Pile]:
        """None while cards are still being turned. Faint ones count only if they make up the number."""
        faces = [pile for pile in self._faces() if pile.confidence > LEAST_CONFIDENCE[pile.shown == WILD]]
        faint = [pile for pile in self._faces() if pile not in faces and self._t - pile.since > SETTLED_SECONDS]
        faces += faint if len(faces) + len(faint) == players else []
        return faces if all(self._t - pile.since >= DEALT_SECONDS for pile in faces) else []

    def _deal(self, stocks: list[Pile], backs: list[Pile], of_the_next_round: bool) -> Findings | None:
        plain, marks = bool(self._seating.given) or opening.is_plain_deal(stocks), [pile.mark for pile in stocks]
        self._seating.stocks = marks if plain and of_the_next_round else []
        if of_the_next_round:
            return self._findings._replace(next_round=self._t, shuffled=min(s.since for s in stocks) - SETTLED_SECONDS)
        opening.seat_at(self._seating, marks, [back.at for back in backs])
        return self._take_up_deal(backs, plain)

    def _take_up_deal(self, backs: list[Pile], proven: bool) -> Findings:
        seating = self._seating
        if seating.stocks:
            opening.seat_at(seating, seating.stocks, [back.at for back in backs])
        stocks = {n: pile for n, seat in enumerate(seating.seats) if (pile := self._piles.nearest(seat.piles[0].at))}
        hyp = opening.from_deal(self._start, stocks, Clue(0, self._t), opening.set_by_people(self._position))
        any_opener = self._position.round == 1 and not seating.given  # whose seat is whose is a guess
        return self._follow(hyp.unsure_of(TURN) if any_opener else hyp, Trust(proven, lost=not proven))

    def _join(self, faces: list[Pile]) -> Findings | None:
        seating, state = self._seating, self._start.state
        known = bool(seating.seats)
        if not known:
            zones.seat_by_rows(seating, [pile.mark for pile in faces], state.players)
        in_view = {zones.zone_of(seating, pile.mark) for pile in faces}
        if in_view.issuperset(seat for seat in state.in_play if state.stocks[seat].left):
            pinned = opening.set_by_people(self._position)
            hyp = opening.in_mid_round(self._start, faces, seating, Clue(0, self._t), pinned)
            return self._follow(hyp, Trust(proven=bool(seating.given) or (known and self._is_under_way())))
        seating.seats = seating.seats if known else []
        return None

    def _follow(self, hyp: Hypothesis, trust: Trust) -> Findings:
        self._following = Following(self._piles, self._seating, self._position.names, hyp.full)
        self._following.start(hyp, trust, self._t)
        self._unfollowed, self._findings = 0, Findings(hyp.last)
        return self._findings

    def resume(self, position: Position) -> None:
        state, old, following = position.state, self._position, self._following
        self._position, self._findings = position, Findings(position.last, position.unsure)
        self._start = hyp = Hypothesis(0.0, state, {}, position.last)
        if position.round != old.round or state.players != old.state.players:
            self._seating.stocks = []
        if not following:
            self._ended = self._ended if state.over or position.round != old.round else -math.inf
        elif state.over or position.round != old.round or state.players != len(self._seating.seats):
            self._following, self._ended = None, self._t if following.best.latest() else -math.inf
        else:
            if foul := position.open_foul:
                hyp = hyp.after(foul.move, Clue(0, foul.landed, shown=foul.move.card, handled=True, rested=True))
            hyp, counted = opening.corrected(hyp, following.best, self._piles.all), following.best.state.stocks
            recounted = {seat for seat, stock in enumerate(state.stocks) if stock.left != counted[seat].left}
            settled = position.answered | recounted
            hyp = replace(hyp, doubts={seat: doubt for seat, doubt in hyp.doubts.items() if seat not in settled})
            following.calls.names = position.names
            following.start(hyp, Trust(following.trust.proven, following.trust.lost), self._t)

    def finish(self) -> Findings | None:
        return self._following.finish(self._t) if self._following else None

    def trouble(self) -> Logged | None:
        state, names = self._start.state, self._position.names
        played = self._unfollowed >= (BUILT_AFTER_THE_END if state.over else 1 + state.players)
        if not (self._following.trust.lost if self._following else played):
            return None
        proven = self._following and self._following.trust.was_proven
        if state.over or proven or not 0 < len(self._dealt) < state.players:
            return logged.CANNOT_FOLLOW()
        if len(self._dealt) < max(NAMING_STOCKS, state.players - 1):
            return logged.TOO_FEW_STOCKS(seen=len(self._dealt), players=state.players)
        return logged.STOCK_UNSEEN(name=names[self._unseen_seat()])

    def _unseen_seat(self) -> int:
        """The one that no stock lies towards, in the usual seating that fits the others."""
        stocks, players = [pile.mark for pile in self._dealt], self._start.state.players
        middle = middle_of([pile.at for pile in self._piles.all if pile not in self._dealt] or [stocks[0].at])
        trial = Seating("skipbo", "card", None)
        trial.take(middle, trial.usual(players, middle, stocks))
        gaps = [min(degrees_between(stock.at - middle, seat.outward) for stock in stocks) for seat in trial.seats]
        return gaps.index(max(gaps))

    def labels(self) -> list[Label]:
        roles = self._following.best.roles if self._following else {}
        lying = ((pile, roles[pile.number]) for pile in self._piles.all if pile.number in roles and pile.shown)
        return [Label(pile.at, self._name(role), role.seat if role.place == STOCK else None) for pile, role in lying]

    def _name(self, role: Role) -> str:
        if role.seat == zones.CENTRE:
            return f"Pile {role.place.pile + 1}"
        pile = "stock" if role.place == STOCK else f"discard {role.place.pile + 1}"
        return f"{self._position.names[role.seat]}'s {pile}"

    def tracks(self) -> tuple[list[Pile], list[Hand]]:
        return self._piles.all, self._following.clues.hands if self._following else []

    def areas(self) -> Areas | None:
        return zones.areas(self._seating)
