"""Accounts of a change at a building pile."""

from collections.abc import Iterator
from itertools import chain

from companion.games.core import WILD, Piece, spoken
from companion.games.skipbo import HAND, Move
from companion.language import phrase
from companion.referee.skipbo import costs
from companion.referee.skipbo.piles import Piles, Shown
from companion.referee.skipbo.story import UNREAD, Role, Story, card_of, is_face, target_of
from companion.referee.skipbo.zones import CENTRE

MOST_HIDDEN = 4  # cards under a wild; a hand holds five


def _fetched_top(story: Story, role: Role) -> bool:
    """Whether this pile's top card came off another pile, so that it was not part of a packet."""
    moves = (entry.step for entry in story.entries() if isinstance(entry.step, Move))
    return next((move.source != HAND for move in moves if target_of(move) == role), False)


class Building(Piles):
    def _building(self, story: Story, role: Role, shown: Shown) -> Iterator[Story]:
        top, height = story.top(role), story.state.building_pile(role.place.pile).height
        same = self.twin if shown == top else 0.0
        if shown == top or (top == UNREAD and shown in (height, WILD)):
            same_pile = self._with_leeway(story, role, 0, 1 if shown == WILD and self.clue.rested else 0).plus(
                self.idle
            )
            yield self.weighed(same_pile, role) if self.idle and self.unexplained_trips(story, role) else same_pile
        yield from (back.plus(same) for back in self._unbuilt(story, role, shown))
        yield from self._swapped(story, role, shown)
        yield from self._other_height(story, role, shown)
        yield from self._built(story.plus(same), role, shown)
        if not is_face(shown):
            yield self._slid(story._replace(hazy=story.hazy | {role}), role).plus(2)

    def _unbuilt(self, story: Story, role: Role, shown: Shown) -> Iterator[Story]:
        for back in self.taken_back(story, role):
            unseen = back.top(role) == UNREAD and shown in (WILD, back.state.building_pile(role.place.pile).height)
            if unseen or back.top(role) == (shown if is_face(shown) else None):
                yield back

    def _swapped(self, story: Story, role: Role, shown: Shown) -> Iterator[Story]:
        """A wrong card was taken back and another laid before the pile was seen again."""
        latest = story.latest_move()
        if latest and latest.foul and is_face(shown) and shown != story.top(role):
            for back in self.taken_back(story, role):
                yield from self._built(
                    back.plus(costs.HIDDEN if self.clue.spare > 0.5 else costs.QUICK_HAND), role, shown
                )

    def _built(self, story: Story, role: Role, shown: Shown) -> Iterator[Story]:
        height, spare = story.state.building_pile(role.place.pile).height, self.clue.spare
        if not is_face(shown):  # completed and cleared away in one go
            runs = [(story.full - 1 - height, 1.0)]
        elif isinstance(shown, int):
            hidden = (shown - 1 - height) % story.full
            clearing = costs.CLEARED_UNSEEN + costs.QUICK_HAND * (spare < 0.75)
            too_many = max(0.0, hidden - 1 - spare) * (hidden > MOST_HIDDEN)  # more than one hand holds
            runs = [(0, 0.0)] + [(hidden, clearing * (shown <= height) + costs.TOO_MANY * too_many)] * bool(hidden)
        else:  # a wild says nothing of the height, but the time that the hand stayed does
            runs = [
                (n, min(3.0, 1.3 * abs(n - spare)) - 0.7 * costs.HIDDEN * min(n, spare))
                for n in range(min(MOST_HIDDEN, story.full - 1 - height) + 1)
            ]
        for playing, seat in self.players(story) if story.cost < self.limit else ():
            for hidden, cost in runs:
                if hidden and playing.state.turn != seat and playing.cost + costs.FOUL + costs.PACKET > self.limit:
                    continue
                last = {card_of(shown)} | (set() if is_face(shown) else self._brought(story) & {story.full, WILD})
                ways = (
                    self.runs(playing.plus(cost), seat, role, hidden, card, spare) for card in sorted(last, key=str)
                )
                for result in chain.from_iterable(ways):
                    if card_of(shown) not in (WILD, None):
                        yield self._without_leeway(result, role)
                    else:
                        twin = shown == self.clue.before
                        yield self._with_leeway(result, role, -hidden - twin, max(0, round(spare + 0.2) - hidden))
        if shown != story.top(role) and shown != UNREAD:
            guess = shown if isinstance(shown, int) else min(story.full - 1, height + 1) if shown == WILD else 0
            patch = {"builds": [{"pile": role.place.pile + 1, "height": guess, "top": card_of(shown)}]}
            needs = spoken(guess % story.full + 1)
            note = phrase(f"I lost track of building pile {role.place.pile + 1:d}; I take it to need {needs}.")
            if story.top(role) == UNREAD and self.clue.before not in (height, WILD):  # it was never as we had it
                story = story._replace(hazy=story.hazy | {role})
            for result in self._as_it_lies(story, role, patch, note):
                yield (
                    self._with_leeway(result, role, 0, story.full)
                    if shown == WILD
                    else self._without_leeway(result, role)
                )

    def _brought(self, story: Story) -> set[Piece]:
        """The cards in the air, and those on the piles that a hand came here from."""
        tops = (story.top(role) for role in self.origins(story) if role.seat != CENTRE)
        return {lift.card for lift in story.lifts} | set(map(card_of, tops))

    def _other_height(self, story: Story, role: Role, shown: Shown) -> Iterator[Story]:
        """A number, or the pile's completion, settles a height that a wild had left open."""
        low, high = story.leeway.get(role, (0, 0))
        height = story.state.building_pile(role.place.pile).height
        below = shown - 1 if isinstance(shown, int) else 0 if not is_face(shown) else None
        if below is None or below == height:
            return
        if any((height + n) % story.full == below for n in range(low, high + 1)):
            cost = costs.LEEWAY
        elif story.top(role) == WILD and 0 < (below - height) % story.full <= high + MOST_HIDDEN:
            cost = self.packet(story)  # the wild was the top of a packet
            if high or low:  # or of a run that was quicker than it seemed
                cost = min(cost, costs.QUICK_HAND + costs.LEEWAY * ((below - height) % story.full - high - 1))
            cost += costs.LONGER_PACKET * max(0, (below - height) % story.full - high - 1)
            cost += costs.SECOND_FAULT * (not high and _fetched_top(story, role))
            story = story._replace(packets=story.packets or not (high or low))
        else:
            return
        cost += costs.CLEARED_UNSEEN * (is_face(shown) and below < height and cost > costs.LEEWAY)
        patch = {"builds": [{"pile": role.place.pile + 1, "height": below, "top": WILD}]}
        story = self._without_leeway(story, role).adjusted(patch, self.clue, cost)
        yield from self._built(story, role, shown) if is_face(shown) else [self.weighed(story, role)]

    def _with_leeway(self, story: Story, role: Role, lower: int, higher: int) -> Story:
        low, high = story.leeway.get(role, (0, 0))
        higher += story.full * self.clue.hazy
        return story._replace(leeway={**story.leeway, role: (low + lower, high + higher)}) if lower or higher else story

    @staticmethod
    def _without_leeway(story: Story, role: Role) -> Story:
        if role not in story.leeway:
            return story
        return story._replace(leeway={other: span for other, span in story.leeway.items() if other != role})
