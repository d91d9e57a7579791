"""The ways in which a card may have got somewhere: who played it, from where, and what went unseen before."""

from collections.abc import Iterator

from companion.games.core import WILD, Piece
from companion.games.skipbo import HAND, STOCK, Move
from companion.language import phrase
from companion.referee.skipbo import costs
from companion.referee.skipbo.lifts import Lifts
from companion.referee.skipbo.story import TURN, Lift, Owed, Role, Story, card_of, new_top
from companion.referee.skipbo.zones import CENTRE

TAKING, TURNING = 0.85, 1.3  # a card, in the units of a clue's `spare`
QUICKEST = 0.75  # a card in a run, likewise
PAID = -1.0  # in place of spare time: only the first card of a packet is a surprise


class Moves(Lifts):
    def players(self, story: Story) -> Iterator[tuple[Story, int]]:
        """Each seat that may have played: in turn, after turns that ended unseen, or out of turn."""
        state, arms = story.state, self.clue.arms
        known = story._replace(hazy=story.hazy - {TURN}) if TURN in story.hazy and not self.clue.hazy else story
        yield known.plus(arms[state.turn]), state.turn
        seat, passing = state.next_seat, self.ending(story, state.turn)
        note = phrase("A turn ends with a discard.") if passing == costs.DISCARD_FORGOTTEN else ""
        for _ in range(state.players - len(state.away)):
            if seat != state.turn:
                cost = arms[seat] + (1 if TURN in story.hazy else passing)
                if story.cost + cost < self.limit:
                    for settled in self.settled(known.plus(cost), state.turn):
                        if not settled.state.over:
                            yield settled.adjusted({"turn": seat}, self.clue, note=note), seat
                if story.cost + arms[seat] + costs.FOUL < self.limit:
                    yield known.plus(arms[seat] + costs.NO_ARM * (not any(arms))), seat
                passing += self.ending(story, seat)
            seat = state.after(seat)

    def unseen_sources(self, story: Story, seat: int, fits: tuple[Piece, ...], target: Role) -> Iterator[Story]:
        """The card came from a pile that has yet to show it."""
        trips = self.unexplained_trips(story, target)
        for spot, role in story.roles.items():
            covered = spot in self.clue.busy
            if role.seat == CENTRE or role == target or not (covered or role.seat in story.state.sides[seat]):
                continue
            top = story.top(role)
            card = card_of(top)
            if card and card not in fits and role.place == STOCK and role in trips and len(fits) == 1 and fits[0]:
                yield from self._misread_stock(story, seat, role, fits[0], target)
            if top is None or (
                card not in fits if card else role.place != STOCK or (None in fits and role not in trips)
            ):
                continue
            if not (card and len(fits) == 1) and any(lift.role == role for lift in story.lifts):
                continue
            led_here = role in trips and spot in self.clue.touched
            unseen = 0 if covered else costs.SOURCE_COVERED if led_here else costs.SOURCE_UNSEEN - costs.SOURCE_COVERED
            cost = unseen + (0 if led_here else costs.SOURCE_COVERED)
            if story.cost + cost < self.limit:
                lift = Lift(role, card, story.below(role), self.clue.when, 0, followed=True)
                earlier = story.owed.get(role, Owed(0, 0))
                owed = Owed(
                    self.clue.when, earlier.refund + unseen, earlier.taken + 1, earlier.unknown + (not card), led_here
                )
                lifting = story._replace(lifts=(*story.lifts, lift)).owing(role, owed)
                yield self.land(lifting, lift, seat, target, fits[0] if len(fits) == 1 else None, cost)

    def _misread_stock(self, story: Story, seat: int, stock: Role, card: Piece, target: Role) -> Iterator[Story]:
        """A hand brought this card from a stock that we took to show another."""
        if story.cost + costs.MISREAD_SOURCE < self.limit and all(lift.role != stock for lift in story.lifts):
            meant = story.adjusted(new_top(stock, card), self.clue, costs.MISREAD_SOURCE)
            yield from self.unseen_sources(meant, seat, (card,), target)

    def plays(self, story: Story, seat: int, card: Piece, target: Role) -> Iterator[Story]:
        """A card that was seen to land, from each place that it may have come from."""
        return (self.weighed(played, target) for played in self._plays(story, seat, card, target))

    def _plays(self, story: Story, seat: int, card: Piece, target: Role) -> Iterator[Story]:
        for lift in self.lifted(story, (card,)):
            if lift.role != target:
                yield self.land(story, lift, seat, target, card)
        for lift in story.lifts[:1] if card else ():  # the card that left may have been misread
            fetched = lift.role in self.origins(story)
            cost = min(lift.misread, costs.MISREAD_SOURCE) if fetched else lift.misread + costs.NO_TRIP / 2
            if lift.card not in (card, None) and lift.role != target and story.cost + cost < self.limit:
                meant = lift._replace(card=card)
                misread = story._replace(lifts=(meant, *story.lifts[1:]))
                yield self.land(misread.adjusted(new_top(lift.role, card), self.clue, cost), meant, seat, target)
        by_chance = story.plus(
            costs.COINCIDENCE * any(lift.card == card and lift.doubt > costs.FOUL for lift in story.lifts)
        )
        if target.seat == CENTRE:
            yield self.from_hand(by_chance, seat, card, target)
        else:  # the turn ends, so nothing can stay in the air
            for settled in self.settled(by_chance, seat):
                if not settled.state.over:
                    yield self.from_hand(settled, seat, card, target)
        if story.cost + costs.FOUL * (target.seat != CENTRE) < self.limit:
            yield from self.unseen_sources(story, seat, (card,), target)

    def runs(self, story: Story, seat: int, target: Role, hidden: int, card: Piece, spare: float) -> Iterator[Story]:
        """`hidden` cards built under the hand, then `card`. `spare` is how many there was time for."""
        if story.cost >= self.limit or story.state.over:
            return
        if not hidden:
            one_touch = spare == PAID and self.clue.spare < 0.4  # so the top card is from the hand like the rest
            for played in self.plays(story, seat, card, target):
                latest = played.latest_move()
                fetched = latest and isinstance(latest.step, Move) and latest.step.source != HAND
                yield played.plus(costs.SECOND_FAULT if one_touch and fetched else 0)
            return
        fits = story.state.building_pile(target.place.pile).needs, WILD
        haste = 0.0 if spare == PAID else min(1.0, max(0.0, (QUICKEST * hidden - spare) / 0.35))
        for lift in self.lifted(story, fits):
            if lift.role.seat in story.state.sides[seat]:
                hurried = costs.QUICK_HAND * (lift.card is None and (self.clue.spare < 0.4 or spare == PAID))
                hurried *= 1 + (self.clue.spare < 0.25)
                landed = self.land(story, lift, seat, target, cost=costs.HIDDEN + hurried)
                yield from self.runs(landed, seat, target, hidden - 1, card, spare - QUICKEST if spare > 1 else spare)
        cost = costs.HIDDEN / 4 if spare == PAID else costs.HIDDEN + haste * (self.packet(story) - costs.HIDDEN)
        rest = PAID if haste > 0.5 or spare == PAID else spare - QUICKEST
        story = story._replace(packets=True) if haste > 0.5 and self.clue.spare < 0.4 else story
        yield from self.runs(self.from_hand(story, seat, None, target, cost), seat, target, hidden - 1, card, rest)
        for taken in self.unseen_sources(story.plus(cost), seat, fits, target):
            yield from self.runs(taken, seat, target, hidden - 1, card, rest)

    def packet(self, story: Story) -> float:
        """The cost of cards that went down with no time to spare for them."""
        if self.clue.spare > 0.75:  # the hand did stay, and we cannot say how quick it is
            return costs.QUICK_HAND
        return costs.USUAL_PACKET if story.packets or self.clue.spare > 0.3 else costs.PACKET
