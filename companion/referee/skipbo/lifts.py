"""Cards in the air: lifted off a pile or taken back, and where they went if no landing is seen."""

from collections.abc import Iterator
from itertools import takewhile

from companion.games.core import Piece
from companion.games.skipbo import HAND, PILES, STOCK, Move, build
from companion.referee.skipbo import costs
from companion.referee.skipbo.landings import Landings
from companion.referee.skipbo.story import Lift, Owed, Role, Story, card_of, is_face, new_top, source_of, target_of
from companion.referee.skipbo.zones import CENTRE

AIR_SECONDS = 2.4  # a card that fits nowhere and is off its pile for longer has gone into the hand
THINKING_SECONDS = 12.0  # one that fits may be held this long
HELD_SECONDS = 3.5  # or this long, if it is a discard and has left the picture
SAME_TOUCH_SECONDS = 0.5  # a hand's stop ends up to this long before the change that it made
LATE_SECONDS = 2.5  # a pile that gave a card has shown it by then


class Lifts(Landings):
    def lifted(self, story: Story, fits: tuple[Piece, ...]) -> Iterator[Lift]:
        """The cards in the air that may be one of these; any, if None is among them."""
        seen: set[Role] = set()
        for lift in story.lifts:
            unknown = lift.card is None or None in fits
            if (lift.role not in seen or (len(fits) == 1 and None not in fits)) if unknown else lift.card in fits:
                yield lift
            seen.add(lift.role)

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
        playing = story if seat == state.turn else story.adjusted({"turn": seat}, clue, self.ending(story, state.turn))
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

    def ending(self, story: Story, seat: int) -> float:
        """The cost of this seat's turn having ended with no discard that we saw."""
        latest = story.latest_move()
        if self.clue.visited.get(seat, -1.0) > (latest.t if latest else 0.0) - SAME_TOUCH_SECONDS:
            return costs.DISCARD_COVERED
        if seat == story.state.turn and story.state.built:
            return costs.DISCARD_FORGOTTEN
        if any(role.seat == seat and spot in self.clue.busy for spot, role in story.roles.items()):
            return costs.DISCARD_UNVISITED if self.clue.visits else costs.DISCARD_COVERED
        return costs.DISCARD_UNSEEN

    def waited(self, story: Story) -> Iterator[Story]:
        """Time has passed with the piles in view, and whatever the story was waiting to see has not come."""
        for role, owed in story.owed.items():
            if self.clue.when - owed.t > LATE_SECONDS and story.spot_of(role) not in self.clue.busy:
                story = story.owing(role, owed._replace(t=float("inf"))).plus(
                    costs.SAME_POSE if owed.fetched else costs.SOURCE_UNTOUCHED
                )
        yield from [story] if story.state.over else self.settled(story)
