"""The ways in which a card may have got somewhere: who played it, from where, and what went unseen before."""

from collections.abc import Iterator
from itertools import takewhile

from companion.games.core import WILD, Piece
from companion.games.skipbo import HAND, PILES, STOCK, Move, Place, build
from companion.referee.skipbo import costs
from companion.referee.skipbo.story import (
    TURN,
    UNREAD,
    Clue,
    Entry,
    Lift,
    Owed,
    Role,
    Story,
    card_of,
    is_face,
    new_top,
    source_of,
    target_of,
)
from companion.referee.skipbo.trails import CARRY_SECONDS
from companion.referee.skipbo.zones import CENTRE

TAKING, TURNING = 0.85, 1.3  # a card, in the units of a clue's `spare`
QUICKEST = 0.75  # a card in a run, likewise
PAID = -1.0  # in place of spare time: only the first card of a packet is a surprise
MISDEALT_CARDS = 5  # a deal is not miscounted by more
AIR_SECONDS = 2.4  # a card that fits nowhere and is off its pile for longer has gone into the hand
THINKING_SECONDS = 12.0  # one that fits may be held this long
HELD_SECONDS = 3.5  # or this long, if it is a discard and has left the picture
SAME_TOUCH_SECONDS = 0.5
LATE_SECONDS = 2.5  # a pile that gave a card has shown it by then


class Moves:
    """Extends stories for one clue. Any that would cost more than `limit` is not worth making."""

    def __init__(self, clue: Clue) -> None:
        self.clue = clue
        self.limit = float("inf")

    def players(self, story: Story) -> Iterator[tuple[Story, int]]:
        """Each seat that may have played: in turn, after turns that ended unseen, or out of turn."""
        state, arms = story.state, self.clue.arms
        known = story._replace(hazy=story.hazy - {TURN}) if TURN in story.hazy and not self.clue.hazy else story
        yield known.plus(arms[state.turn]), state.turn
        seat, passing = state.next_seat, self._ending(story, state.turn)
        note = "A turn ends with a discard." if passing == costs.DISCARD_FORGOTTEN else ""
        for _ in range(state.players):
            if seat != state.turn:
                cost = arms[seat] + (1 if TURN in story.hazy else passing)
                if story.cost + cost < self.limit:
                    for settled in self.settled(known.plus(cost), state.turn):
                        if not settled.state.over:
                            yield settled.adjusted({"turn": seat}, self.clue, note=note), seat
                if story.cost + arms[seat] + costs.FOUL < self.limit:
                    yield known.plus(arms[seat] + costs.NO_ARM * (not any(arms))), seat
                passing += self._ending(story, seat)
            seat = state.after(seat)

    def _ending(self, story: Story, seat: int) -> float:
        """The cost of this seat's turn having ended with no discard that we saw."""
        latest = story.latest_move()
        if self.clue.visited.get(seat, -1.0) > (latest.t if latest else 0.0) - SAME_TOUCH_SECONDS:
            return costs.DISCARD_COVERED
        if seat == story.state.turn and story.state.built:
            return costs.DISCARD_FORGOTTEN
        if any(role.seat == seat and spot in self.clue.busy for spot, role in story.roles.items()):
            return costs.DISCARD_UNVISITED if self.clue.visits else costs.DISCARD_COVERED
        return costs.DISCARD_UNSEEN

    def lifted(self, story: Story, fits: tuple[Piece, ...]) -> Iterator[Lift]:
        """The cards in the air that may be one of these; any, if None is among them."""
        seen: set[Role] = set()
        for lift in story.lifts:
            unknown = lift.card is None or None in fits
            if (lift.role not in seen or (len(fits) == 1 and None not in fits)) if unknown else lift.card in fits:
                yield lift
            seen.add(lift.role)

    def _first_off(self, story: Story, lift: Lift) -> tuple[Story, Lift]:
        """Two cards left one pile, and we saw the second land first: the account swaps them."""
        first = next(other for other in story.lifts if other.role == lift.role)
        if first is lift:
            return story, lift
        upper, lower = first._replace(card=lift.card, shown=first.card or UNREAD), lift._replace(card=first.card)
        lifts = tuple(upper if other is first else lower if other is lift else other for other in story.lifts)
        return story._replace(lifts=lifts).adjusted(new_top(lift.role, lift.card), self.clue, costs.HIDDEN), upper

    def land(self, story: Story, lift: Lift, seat: int, target: Role, card: Piece = None, cost: float = 0) -> Story:
        """The story in which a lifted card came down."""
        guessed = lift.card is None and lift.shown is not None  # an empty place proves that a card left
        here = story.spot_of(target) == self.clue.spot
        if here and lift.role not in self.unexplained_trips(story, target):
            if guessed:
                cost += costs.NO_TRIP / (3 if 0 < self.clue.when - lift.t < CARRY_SECONDS else 1)
            elif self.clue.visits and lift.followed and not lift.withdrawn:
                cost += costs.DETOUR
        story, lift = self._first_off(story, lift)
        story, (owner, place), clue = story.without(lift), lift.role, self.clue
        if place == STOCK:
            story = self._recounted(story, lift)
        reveal = card_of(lift.shown) if place == STOCK else None
        story = story.after(_move(seat, lift.role, lift.card or card, target, reveal), clue, cost)
        below = story.state.discard_pile(owner, place.pile)
        if place != STOCK and lift.role != target:
            cards = (*below[:-1], card_of(lift.shown) or (below[-1] if below else None)) if lift.shown else ()
            if cards != below:
                story = story.adjusted({"discards": [{"seat": owner, "pile": place.pile + 1, "cards": cards}]}, clue)
        return story

    def _recounted(self, story: Story, lift: Lift) -> Story:
        """What the table shows outranks our count: deals are miscounted."""
        seat = lift.role.seat
        left = story.state.stocks[seat].left
        if (lift.shown is None) == (left == 1):
            return story
        patch = {"stocks": [{"seat": seat, "count": 1 if lift.shown is None else 2}]}
        if lift.shown is None:
            note = "That stock ran out sooner than I had counted."
            return self.run_out(story, seat).adjusted(patch, self.clue, costs.MISCOUNTED, note)
        note = "That stock has more cards than I had counted."
        return story.doubting(seat).adjusted(patch, self.clue, costs.MISCOUNTED, note)

    def run_out(self, story: Story, seat: int) -> Story:
        """A stock is gone that we had counted well above empty: then no count of ours is to be trusted."""
        if story.state.stocks[seat].left <= MISDEALT_CARDS:
            return story
        return story._replace(doubts=frozenset(range(story.state.players))).plus(costs.MISCOUNTED)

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

    def from_hand(self, story: Story, seat: int, card: Piece, target: Role, cost: float = 0.0) -> Story:
        origins, latest = self.origins(story), story.latest_move()
        first = not (latest and latest.serial == self.clue.serial)
        if first and origins and len(origins) == self.clue.visits and all(role.seat == CENTRE for role in origins):
            cost += costs.STILL_HELD
        return story.after(_move(seat, Role(seat, HAND), card, target), self.clue, cost)

    def weighed(self, story: Story, target: Role) -> Story:
        """A story's price for what it leaves unexplained once the visible card has landed."""
        cost = 0.0
        if any(lift.doubt > costs.FOUL for lift in story.lifts):
            cost += costs.HIDDEN if self._centre_hidden(story) else costs.IN_THE_AIR
        if any(role.seat != CENTRE and story.spot_of(role) is None for role in story.owed):  # a pile is on the move
            cost += costs.IN_THE_AIR
        for source in self.unexplained_trips(story, target):
            cost += costs.EMPTY_HANDED if source.place == STOCK else costs.PASSED_BY
            if source.place == STOCK and target.seat == CENTRE and self._may_have_given(story, source):
                story = story.doubting(source.seat)
        return story.plus(cost)

    def _may_have_given(self, story: Story, stock: Role) -> bool:
        """Whether a card of this stock could have been built here all the same."""
        steps = (entry.step for entry in self._entries_here(story))
        unseen = any(isinstance(step, Move) and step.source == HAND and step.card is None for step in steps)
        return unseen or story.spot_of(stock) in self.clue.touched or story.top(stock) == "back"

    def _entries_here(self, story: Story) -> Iterator[Entry]:
        """What the story has made of this clue so far, latest first."""
        return takewhile(lambda entry: entry.serial == self.clue.serial, story.entries())

    def origins(self, story: Story) -> list[Role]:
        return [story.roles[spot] for spot in self.clue.came_from if spot in story.roles]

    def unexplained_trips(self, story: Story, target: Role) -> list[Role]:
        """The players' piles from which a hand came here, less those whose card the story has brought along."""
        trips = [role for role in self.origins(story) if role.seat != CENTRE]
        for entry in self._entries_here(story) if trips else ():
            if isinstance(entry.step, Move) and target_of(entry.step) == target and source_of(entry.step) in trips:
                trips.remove(source_of(entry.step))
        return trips

    def _centre_hidden(self, story: Story) -> bool:
        return any(
            role.seat == CENTRE and spot in self.clue.busy & self.clue.touched for spot, role in story.roles.items()
        )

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

    def taken_back(self, story: Story, role: Role) -> Iterator[Story]:
        """The story without its last move, if that put a card on this pile. The card is then in the air."""
        latest = story.latest_move()
        if not latest or not isinstance(latest.step, Move) or target_of(latest.step) != role:
            return
        move, source = latest.step, source_of(latest.step)
        cost = (0 if latest.foul else costs.TAKEN_BACK) + self.clue.arms[move.seat] / 4
        yield self.undone(story, cost)._replace(lifts=self._in_the_air(story, move, source))

    def _in_the_air(self, story: Story, move: Move, source: Role) -> tuple[Lift, ...]:
        if move.source == HAND or source in story.owed:
            return story.lifts
        returning = [lift for lift in story.lifts if lift.role != source]
        return *returning, Lift(source, move.card, story.top(source), self.clue.when, costs.LOST)

    def undone(self, story: Story, cost: float) -> Story:
        """The story without its last move; what was learnt since about other piles is kept."""
        latest = story.latest_move()
        assert latest and isinstance(latest.step, Move)
        source = source_of(latest.step)
        undone = story._replace(
            cost=story.cost + cost, state=latest.before, last=latest.previous, returned=latest.serial
        )
        undone = undone.owing(source, None)
        if latest.step.source == STOCK and latest.step.card and not undone.state.stocks[source.seat].top:
            undone = undone.adjusted(new_top(source, latest.step.card), self.clue)
        since = list(takewhile(lambda entry: entry is not latest, story.entries()))
        for entry in reversed(since):
            if (
                isinstance(entry.step, dict)
                and entry.step.get("stocks", [{}])[0].get("seat", source.seat) != source.seat
            ):
                undone = undone.adjusted(entry.step, self.clue)
        return undone

    def withdrawals(self, story: Story) -> Story:
        """A card that was lifted goes somewhere. A hand that just leaves has more likely laid or tidied one."""
        for lift in story.lifts:
            if not lift.withdrawn and (story.spot_of(lift.role), lift.t) in self.clue.withdrawn:
                lifts = tuple(other._replace(withdrawn=True) if other is lift else other for other in story.lifts)
                story = story._replace(lifts=lifts).plus(costs.DETOUR)
        return story

    def settled(self, story: Story, seat: int | None = None) -> Iterator[Story]:
        """The story with each card in the air accounted for: those of one seat's side, or else the overdue ones."""
        for lift in story.lifts:
            if (lift.role.seat in story.state.sides[seat]) if seat is not None else self._overdue(story, lift):
                for fate in self._fates(story, lift):
                    if fate.cost < self.limit:
                        yield from self.settled(fate, seat) if not fate.state.over else [fate._replace(lifts=())]
                return
        yield story

    def _overdue(self, story: Story, lift: Lift) -> bool:
        likely = story.can_build(lift.card) and lift.doubt > costs.FOUL
        likely &= not lift.withdrawn or lift.role.seat in story.state.sides[story.state.turn]
        hidden = any(
            role.seat in (CENTRE, lift.role.seat) and spot in self.clue.busy for spot, role in story.roles.items()
        )
        hidden |= self.clue.visited.get(CENTRE, 0) > lift.t
        patient = (likely or hidden or lift.role in self.origins(story)) and not self.clue.hazy
        if patient and lift.withdrawn and lift.role.place != STOCK:
            return self.clue.when - lift.t > HELD_SECONDS
        return self.clue.when - lift.t > (THINKING_SECONDS if patient else AIR_SECONDS)

    def _fates(self, story: Story, lift: Lift) -> Iterator[Story]:
        """Where a lifted card may have gone without our seeing it land."""
        state, clue, (owner, place) = story.state, self.clue, lift.role
        if place == STOCK and is_face(lift.shown) and lift.shown != lift.card:  # we may have misread one of the two
            misread = min(lift.doubt, lift.misread + costs.HIDDEN)
            yield story.without(lift).adjusted(new_top(lift.role, card_of(lift.shown)), clue, misread)
        else:
            yield story.without(lift).plus(lift.doubt)
        seat = state.turn if owner in state.sides[state.turn] else owner
        if place == STOCK and lift.shown is None and state.stocks[owner].left > 1:
            story = story.doubting(owner).plus(costs.SLID)
        playing = story if seat == state.turn else story.adjusted({"turn": seat}, clue, self._ending(story, state.turn))
        empty = [n for n in range(PILES) if not state.building_pile(n).height][:1]
        for number in [n for n, pile in enumerate(state.builds) if pile.height] + empty:
            target = Role(CENTRE, build(number))
            gap = lift.card - state.building_pile(number).needs if isinstance(lift.card, int) else 0
            started = not state.building_pile(number).height and CENTRE in clue.visited
            hidden = story.spot_of(target) in clue.busy or clue.hazy or started
            cost = costs.LANDED_COVERED + 1.5 * gap if hidden else costs.LANDED_UNSEEN * (1 + gap)
            if hidden and not (clue.hazy or started) and story.spot_of(target) not in clue.touched:
                cost += costs.NO_TRIP
            if gap >= 0 and playing.cost + cost < self.limit:
                fate = playing.owing(target, Owed(float("inf"), 0)).plus(cost)
                fate = fate.doubting(owner) if place == STOCK and not hidden else fate
                for _ in range(gap):
                    fate = fate.after(Move(seat, HAND, None, target.place), clue)
                yield self.land(fate, lift, seat, target)
        if story.latest_move() and story.cost + costs.FOUL < self.limit:  # before any play, people are still dealing
            expected = costs.NO_HAND * (not clue.laid) + costs.DETOUR * lift.withdrawn
            yield self.land(story, lift, seat, Role(seat, HAND), cost=-expected)

    def waited(self, story: Story) -> Iterator[Story]:
        """Time has passed with the piles in view, and whatever the story was waiting to see has not come."""
        for role, owed in story.owed.items():
            if self.clue.when - owed.t > LATE_SECONDS and story.spot_of(role) not in self.clue.busy:
                story = story.owing(role, owed._replace(t=float("inf"))).plus(
                    costs.SAME_POSE if owed.fetched else costs.SOURCE_UNTOUCHED
                )
        yield from [story] if story.state.over else self.settled(story)


def _move(seat: int, source: Role, card: Piece, target: Role, reveal: Piece = None) -> Move:
    place: Place = target.place
    onto = None if target.seat in (CENTRE, seat) else target.seat
    return Move(seat, source.place, card, place, reveal, None if source.seat == seat else source.seat, onto)
