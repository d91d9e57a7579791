"""Accounts of a change at a discard pile."""

from collections.abc import Iterator

from companion.language import phrase
from companion.referee.skipbo import costs
from companion.referee.skipbo.piles import Piles, Shown
from companion.referee.skipbo.story import UNREAD, Role, Story, card_of, is_face, new_top
from companion.referee.skipbo.zones import CENTRE


class Discards(Piles):
    def _discards(self, story: Story, role: Role, shown: Shown) -> Iterator[Story]:
        top, pile = story.top(role), role.place.pile
        whole = story.state.discard_pile(role.seat, pile)
        cards = whole[: len(whole) - sum(lift.role == role for lift in story.lifts)]
        where = {"seat": role.seat, "pile": pile + 1}
        yield from self._put_back(story, role, shown)
        lingering = min(costs.TIDIED, 1.5 * max(0, self.clue.spare - 0.5))  # squaring up takes longer than a play
        same = self.twin + lingering if shown == top else 0.0
        if shown == top:
            brief = self.idle == costs.TIDIED and self.clue.spare < 0.4
            yield story.plus(self.idle + costs.BRIEFLY * brief if top else 0)
        elif top == UNREAD and is_face(shown) and cards == whole:
            read = story.adjusted(new_top(role, card_of(shown)), self.clue, self.idle)
            yield self.weighed(read, role).plus(costs.COINCIDENCE) if self.idle else read
        for back in self.taken_back(story, role):
            if back.top(role) == shown or (back.top(role) == UNREAD and is_face(shown)):
                yield back.plus(same + costs.COINCIDENCE * (back.top(role) != shown))
        if len(cards) > 1 and cards == whole and cards[-2] == top != shown == (None, *cards)[-3]:
            single = {"discards": [{**where, "cards": cards[:-1]}]}  # what we took for a twin was a tidied card
            yield self._lift(story.adjusted(single, self.clue, costs.TIDIED - costs.SAME_VALUE), role, shown)
        lifting, origins = story, self.origins(story)
        brought = shown != top and any(lift.card == shown and lift.role in origins for lift in story.lifts if lift.card)
        for depth in range(1, min(len(cards), 3) + 1):
            below = (cards[-depth - 1] or UNREAD) if depth < len(cards) else None
            if below == shown or (UNREAD in (below, shown) and is_face(below) and is_face(shown)):
                # A twin that we know to lie below needs no more evidence than that the card was moved.
                cost = costs.SAME_VALUE + lingering if same and self.idle else same
                cost += brought * (costs.COINCIDENCE + costs.PASSED_BY + costs.IN_THE_AIR)
                cost += costs.UNPLAYABLE * (shown == top and not story.can_build(card_of(top)))
                yield self._lift(lifting, role, shown, cost, costs.TIDIED if same else None)
                break
            if depth == 1 and shown != top and shown != "back":
                fetched = any(origin.seat != CENTRE for origin in origins)
                in_the_air = fetched or any(lift.card == shown for lift in story.lifts)
                yield self._lift(story, role, shown, costs.SURPRISE_BELOW + 1.5 * costs.COINCIDENCE * in_the_air)
            lifting = self._lift(lifting, role, below, costs.LANDED_COVERED)
        if is_face(shown):
            yield from self._discarded(story.plus(same), role, shown)
        elif len(cards) > 1:
            yield self._slid(story, role)
        if shown != top:
            known = cards[: len(cards) - cards[::-1].index(shown)] if shown in cards else (*cards, card_of(shown))
            patch = {"discards": [{**where, "cards": known if is_face(shown) else ()}]}
            yield from self._as_it_lies(
                story, role, patch, phrase("I lost track of a discard pile, and took it as it lies.")
            )

    def _discarded(self, story: Story, role: Role, shown: Shown) -> Iterator[Story]:
        if story.cost < self.limit:
            for playing, seat in self.players(story):
                if playing.cost + costs.FOUL * (seat != role.seat) < self.limit:
                    yield from self.plays(playing, seat, card_of(shown), role)
