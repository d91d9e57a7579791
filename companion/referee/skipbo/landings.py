"""A card comes down: whether a hand's way bears that out, and what it does to the pile that it left."""

from collections.abc import Iterator
from itertools import takewhile

from companion.games.core import Piece
from companion.games.skipbo import HAND, STOCK, Move, Place
from companion.language import phrase
from companion.referee.skipbo import costs
from companion.referee.skipbo.story import (
    UNREAD,
    Clue,
    Entry,
    Lift,
    Role,
    Story,
    card_of,
    new_top,
    source_of,
    target_of,
)
from companion.referee.skipbo.trails import CARRY_SECONDS
from companion.referee.skipbo.zones import CENTRE

MORE_CARDS = "That stock has more cards than I had counted."
MISDEALT_CARDS = 5  # a deal is not miscounted by more
ONE_REACH_SECONDS = 1.0  # changes this close together may be the two ends of one short move


class Landings:
    """Extends stories for one clue. Any that would cost more than `limit` is not worth making."""

    def __init__(self, clue: Clue) -> None:
        self.clue = clue
        self.limit = float("inf")

    def origins(self, story: Story) -> list[Role]:
        """The piles from which a hand came here. Between two piles side by side, its two stops look like one."""
        clue = self.clue
        trips = [story.roles[spot] for spot in clue.came_from if spot in story.roles]
        lifts = (lift for lift in story.lifts if lift.card is not None and lift.card == clue.shown)
        return trips + [
            lift.role for lift in lifts if abs(clue.when - lift.t) < ONE_REACH_SECONDS and lift.role not in trips
        ]

    def unexplained_trips(self, story: Story, target: Role) -> list[Role]:
        """The players' piles from which a hand came here, less those whose card the story has brought along."""
        trips = [role for role in self.origins(story) if role.seat != CENTRE]
        for entry in self._entries_here(story) if trips else ():
            if isinstance(entry.step, Move) and target_of(entry.step) == target and source_of(entry.step) in trips:
                trips.remove(source_of(entry.step))
        return trips

    def _entries_here(self, story: Story) -> Iterator[Entry]:
        """What the story has made of this clue so far, latest first."""
        return takewhile(lambda entry: entry.serial == self.clue.serial, story.entries())

    def land(self, story: Story, lift: Lift, seat: int, target: Role, card: Piece = None, cost: float = 0) -> Story:
        """The story in which a lifted card came down."""
        guessed = lift.card is None and lift.shown is not None  # an empty place proves that a card left
        here = story.spot_of(target) == self.clue.spot
        brought = here and lift.role in self.origins(story)
        if here and lift.role not in self.unexplained_trips(story, target):
            if guessed:
                cost += costs.NO_TRIP / (3 if 0 < self.clue.when - lift.t < CARRY_SECONDS else 1)
            elif self.clue.visits and lift.followed and not lift.withdrawn:
                cost += costs.DETOUR
            weak = guessed or min(lift.doubt, lift.misread) < costs.FOUL
            if weak and lift.role.place == STOCK and self.clue.visits and self.clue.when - lift.t > 2 * CARRY_SECONDS:
                story = story.doubting(lift.role.seat)  # perhaps no card left it, and this one is from the hand
        story, lift = self._first_off(story, lift)
        story, (owner, place), clue = story.without(lift), lift.role, self.clue
        if brought:  # by a hand, then, even if its fingers were not made out
            clue = clue._replace(handled=True, rested=True)
        if place == STOCK:
            story = self._recounted(story, lift)
        reveal = card_of(lift.shown) if place == STOCK else None
        story = story.after(move_of(seat, lift.role, lift.card or card, target, reveal), clue, cost)
        below = story.state.discard_pile(owner, place.pile)
        if place != STOCK and lift.role != target:
            cards = (*below[:-1], card_of(lift.shown) or (below[-1] if below else None)) if lift.shown else ()
            if cards != below:
                story = story.adjusted({"discards": [{"seat": owner, "pile": place.pile + 1, "cards": cards}]}, clue)
        return story

    def _first_off(self, story: Story, lift: Lift) -> tuple[Story, Lift]:
        """Two cards left one pile, and we saw the second land first: the account swaps them."""
        first = next(other for other in story.lifts if other.role == lift.role)
        if first is lift:
            return story, lift
        upper, lower = first._replace(card=lift.card, shown=first.card or UNREAD), lift._replace(card=first.card)
        lifts = tuple(upper if other is first else lower if other is lift else other for other in story.lifts)
        return story._replace(lifts=lifts).adjusted(new_top(lift.role, lift.card), self.clue, costs.HIDDEN), upper

    def _recounted(self, story: Story, lift: Lift) -> Story:
        """What the table shows outranks our count: deals are miscounted."""
        seat = lift.role.seat
        left = story.state.stocks[seat].left
        if (lift.shown is None) == (left == 1):
            return story
        patch = {"stocks": [{"seat": seat, "count": 1 if lift.shown is None else 2}]}
        if lift.shown is None:
            note = phrase("That stock ran out sooner than I had counted.")
            return self.run_out(story, seat).adjusted(patch, self.clue, costs.MISCOUNTED, note)
        return story.doubting(seat).adjusted(patch, self.clue, costs.MISCOUNTED, MORE_CARDS)

    def run_out(self, story: Story, seat: int) -> Story:
        """A stock is gone that we had counted well above empty: then no count of ours is to be trusted."""
        if story.state.stocks[seat].left <= MISDEALT_CARDS:
            return story
        return story._replace(doubts=frozenset(range(story.state.players))).plus(costs.MISCOUNTED)

    def from_hand(self, story: Story, seat: int, card: Piece, target: Role, cost: float = 0.0) -> Story:
        origins, latest = self.origins(story), story.latest_move()
        first = not (latest and latest.serial == self.clue.serial)
        if first and origins and len(origins) == self.clue.visits and all(role.seat == CENTRE for role in origins):
            cost += costs.STILL_HELD
        return story.after(move_of(seat, Role(seat, HAND), card, target), self.clue, cost)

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

    def _centre_hidden(self, story: Story) -> bool:
        hidden = self.clue.busy & self.clue.touched
        return any(role.seat == CENTRE and spot in hidden for spot, role in story.roles.items())


def move_of(seat: int, source: Role, card: Piece, target: Role, reveal: Piece = None) -> Move:
    place: Place = target.place
    onto = None if target.seat in (CENTRE, seat) else target.seat
    return Move(seat, source.place, card, place, reveal, None if source.seat == seat else source.seat, onto)
