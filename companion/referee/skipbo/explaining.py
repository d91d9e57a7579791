"""Every account of one change at one pile: a legal play, a foul, a misreading, or plays that went unseen."""

import math
from collections.abc import Iterator
from itertools import takewhile

from companion.games.core import WILD
from companion.games.skipbo import PILES, STOCK, Move, build, discard
from companion.language import phrase
from companion.referee.skipbo import costs
from companion.referee.skipbo.building import Building
from companion.referee.skipbo.discards import Discards
from companion.referee.skipbo.moves import TAKING, TURNING
from companion.referee.skipbo.piles import Shown
from companion.referee.skipbo.stocks import Stocks
from companion.referee.skipbo.story import UNREAD, Lift, Role, Story, card_of, is_face, new_top, source_of, target_of
from companion.referee.skipbo.zones import CENTRE
from companion.sightings import Value

CLEARING_SECONDS = 6.0  # a completed pile is mostly set aside by then


class Explainer(Stocks, Discards, Building):
    def explain(self, story: Story) -> Iterator[Story]:
        clue, story = self.clue, self.withdrawals(story)
        if clue.spot is None:
            yield from self.waited(story)
        elif story.state.over:
            yield from self._after_the_end(story)
        else:
            role = story.roles.get(self.spot)
            if role and is_face(clue.shown) and clue.before not in (clue.shown, None):
                yield from self._read_anew(story, role)
            for variant in self._stock_guesses(story):
                for result in self._showing(variant, clue.shown):
                    caught_up = role in story.hazy and clue.shown != clue.before and role in result.roles.values()
                    yield result._replace(hazy=result.hazy - {role}) if caught_up else result
            for other in clue.or_else if clue.moved else ():
                yield from self._showing(story.plus(costs.OTHER_READING), other)
            expected = clue.shown != clue.before and any(lift.card == clue.shown for lift in story.lifts if lift.card)
            unchanged = self.idle * (clue.shown != clue.before)  # then something else made the pile look different
            disbelieving = story.plus(clue.doubt + unchanged + costs.COINCIDENCE * expected)
            differs = role and role.seat == CENTRE and story.top(role) != clue.shown
            yield disbelieving._replace(hazy=story.hazy | {role}) if role and differs else disbelieving
            if clue.moved and clue.shown != clue.before and story.cost + clue.doubt < self.limit:
                yield from self._showing(story.plus(clue.doubt + 0.5), UNREAD)
            if role and role.place == STOCK and is_face(clue.shown) and not clue.confirmed and clue.rested:
                yield from self._showing(story.plus(clue.doubt + 0.5), story.below(role))
            if clue.shown != clue.before and clue.shown in (WILD, "back"):
                mistaken = story.plus(costs.WILD_OR_BACK * clue.doubt)
                if clue.shown == "back" and not (role and role.place == STOCK):
                    yield from self._showing(mistaken, WILD)
                elif clue.shown == WILD and clue.face_down and role and role.place == STOCK:
                    yield from self._showing(mistaken, "back")

    def _read_anew(self, story: Story, role: Role) -> Iterator[Story]:
        """The same card reads differently, so one of the two readings is wrong."""
        clue = self.clue
        if clue.moved:
            cost = clue.misread + self.idle + (costs.HIDDEN if clue.spare > 0.5 else costs.TIDIED)
        else:
            cost = min(clue.misread, costs.TIDIED if clue.confirmed else clue.doubt + costs.HIDDEN)
        if role.seat == CENTRE:
            yield story._replace(hazy=story.hazy | {role}).plus(cost)
        elif is_face(story.top(role)) and all(lift.role != role for lift in story.lifts):
            yield story.adjusted(new_top(role, card_of(self.clue.shown)), self.clue, cost)

    def _after_the_end(self, story: Story) -> Iterator[Story]:
        """Gathering the cards is not play. Only the winning move can still turn out otherwise."""
        latest, role = story.latest_move(), story.roles.get(self.spot)
        if (
            story.doubts
            and role
            and role.place == STOCK
            and role.seat in story.state.winners
            and role not in story.owed
        ):
            yield story.plus(0 if self.clue.shown is None else self.clue.doubt)
        elif not (latest and role and isinstance(latest.step, Move)):
            yield story
        elif role in story.owed and role.place == STOCK:
            paid = story.owing(role, None).plus(-story.owed[role].refund)
            yield paid.plus(0 if self.clue.shown is None else self.clue.doubt)
            if self.clue.shown is not None and self.clue.moved:
                lift = Lift(role, latest.step.card, self.clue.shown, latest.t, costs.LOST)
                lifting = self.undone(paid, 0)._replace(lifts=(lift,))
                yield self.land(lifting, lift, latest.step.seat, target_of(latest.step))
        else:
            still_there = role == source_of(latest.step) and self.clue.shown is not None and not self.clue.handled
            yield story.plus(self.clue.doubt if still_there else 0)
            if latest.foul:
                yield from (back.plus(-1) for back in self.taken_back(story, role) if back.top(role) == self.clue.shown)

    def _showing(self, story: Story, shown: Shown) -> Iterator[Story]:
        role = story.roles.get(self.spot)
        time = self.clue.spare + TAKING * self.clue.handled
        if role and role in story.owed:
            owed, story = story.owed[role], story.owing(role, None)
            time -= TAKING * owed.taken + TURNING * owed.unknown * self.clue.face_down
            if self.clue.began > owed.t and self.clue.spare < 0.4 and owed.taken:  # the only hand here came too late
                story = story.plus(costs.NO_TRIP)
            lingered = self.clue.spare > 1 and time > -0.5  # so the card below may lie just as the last one did
            if not self.clue.moved and shown == self.clue.before and not lingered:
                story = story.plus(costs.SOURCE_UNTOUCHED - costs.SAME_POSE * self.clue.handled)
            else:
                hurry = min(costs.QUICK_HAND, -3 * (time + 0.5)) if role.place == STOCK and self.clue.handled else 0
                story = story.plus(max(0.0, hurry) - owed.refund)
            if role.place.kind == "discard" and shown != story.top(role) and self.clue.moved and owed.t < math.inf:
                cards = story.state.discard_pile(role.seat, role.place.pile)
                fixed = {
                    "seat": role.seat,
                    "pile": role.place.pile + 1,
                    "cards": (*cards[:-1], card_of(shown)) if shown else (),
                }
                yield self.weighed(story.adjusted({"discards": [fixed]}, self.clue, costs.SURPRISE_BELOW / 2), role)
            if shown == story.top(role) and role.place != STOCK:
                yield story
                story = story.plus(costs.HIDDEN if time > 0.5 else costs.TIDIED)
        if role and role.place == STOCK:
            yield from self._stock(story, role, shown, time)
            if not story.state.stocks[role.seat].left:  # an emptied stock's place is free for other piles
                yield from self._new_pile(story, shown)
        elif role and (story.top(role) is not None or any(lift.role == role for lift in story.lifts)):
            yield from (self._building if role.seat == CENTRE else self._discards)(story, role, shown)
        else:
            if role and role.seat == CENTRE:  # a pile that was completed here
                yield from self._unbuilt(story, role, shown)
                latest = story.latest_move()
                story = story.plus(costs.STANDS * bool(latest and latest.foul and shown is None))
                if self.clue.before is not None:
                    yield from self._other_height(story, role, shown)
            elif role:
                yield from self._put_back(story, role, shown)
            yield from self._new_pile(story, shown)

    def _new_pile(self, story: Story, shown: Shown) -> Iterator[Story]:
        clue, stray = self.clue, story.placed(self.spot, None)
        former = story.roles.get(self.spot)  # play has shown whose this place is
        zones = {**clue.zones, former.seat: 0.0} if former else clue.zones
        nearest = min(zones.values())
        if not is_face(shown) or (
            shown == clue.before and (not (clue.moved and clue.laid) or shown in (story.full, WILD))
        ):
            # The draw pile, a completed pile, or clutter that has been paid for. No hand brings a card to those.
            anywhere = Role(CENTRE, build(0))
            brought = is_face(shown) and clue.moved and self.unexplained_trips(story, anywhere)
            yield self.weighed(story, anywhere) if brought else story
        else:
            set_aside = shown in (story.full, WILD) and self._being_cleared(story)
            yield stray.plus(
                1.0
                if set_aside
                else max(0.0, costs.CLUTTER - 1.5 * max(0.0, nearest - costs.ASKEW)) * (1 if clue.handled else 0.6)
            )
        if clue.before is not None and self.spot not in story.roles:  # on top of something that is no pile
            story = story.plus(costs.FOUL if is_face(clue.before) and clue.shown != clue.before else costs.LEEWAY)
        elif shown in (story.full, WILD) and any(origin.seat == CENTRE for origin in self.origins(story)):
            story = story.plus(costs.EMPTY_HANDED / 2)  # the hand comes from a building pile, so it is clearing one
        for zone, cost in sorted(zones.items(), key=lambda item: item[1]):
            placed = story.plus(cost - min(nearest, costs.ASKEW))
            if placed.cost < self.limit and shown is not None:
                yield from self._pile_in(placed, zone, shown)

    def _making_room(self, story: Story, in_use: list[Role]) -> Iterator[Story]:
        """Before we call a fifth pile: one of the four may have gone where we could not see."""
        for role in in_use:
            spot, number = story.spot_of(role), role.place.pile + 1
            short = story.full - story.state.building_pile(role.place.pile).height
            missing = short - story.leeway.get(role, (0, 0))[1]
            if role.seat == CENTRE and (spot is None or spot in self.clue.busy or missing <= 0):
                cost = costs.LANDED_COVERED + (spot is not None) * (
                    1.5 * max(0, missing) + (4 + 1.5 * short) * (spot not in self.clue.busy)
                )
                cleared = story.adjusted({"builds": [{"pile": number, "height": 0}]}, self.clue, cost)
                yield cleared if spot is None else cleared.placed(spot, None)
            elif spot is None:
                yield story.adjusted(
                    {"discards": [{"seat": role.seat, "pile": number, "cards": []}]}, self.clue, 2
                )._replace(lifts=())
        if any(lift.role in in_use for lift in story.lifts):
            yield from self.settled(story, in_use[0].seat)

    def _being_cleared(self, story: Story) -> bool:
        """Whether a 12 or a wild that turns up here may be the top of a completed pile, set aside."""
        if any(origin.seat == CENTRE for origin in self.origins(story)):
            return True
        if self.spot in story.roles:
            return False
        recent = takewhile(lambda entry: self.clue.when - entry.t < CLEARING_SECONDS, story.entries())
        just_completed = self.clue.cleared or any(entry.before.completed < story.state.completed for entry in recent)
        at_a_seat = any(cost < 1 for zone, cost in self.clue.zones.items() if zone != CENTRE)
        return self.clue.before is not None or (just_completed and not at_a_seat)

    def _pile_in(self, story: Story, zone: int, shown: Value) -> Iterator[Story]:
        state, placed = story.state, set(story.roles.values())
        if zone == CENTRE:
            roles = [Role(zone, build(n)) for n in range(len(state.builds) + 1)]
        else:
            roles = [Role(zone, discard(n)) for n in range(len(state.discards[zone]) + 1)]
            if Role(zone, STOCK) not in placed and state.stocks[zone].left:
                stock = Role(zone, STOCK)
                pushed = not self.clue.visits or any(story.slid.get(spot) == stock for spot in self.clue.came_from)
                cost = (0 if pushed or shown == story.top(stock) else costs.NO_TRIP) - costs.SLID
                yield from self._stock(story.placed(self.spot, stock).owing(stock, None).plus(cost), stock, shown, 0)
        if not is_face(shown):
            return
        in_use = [
            role for role in roles if story.top(role) is not None or any(lift.role == role for lift in story.lifts)
        ]
        for role in in_use:
            if role not in placed:  # a pile that was slid here, or started where we could not see
                cost = -2 if story.top(role) == shown else costs.SLID * (role in story.hazy and not self.clue.hazy)
                yield from self._showing(story.placed(self.spot, role).plus(cost), shown)
        if len(in_use) >= PILES:
            for roomier in self._making_room(story, in_use):
                if roomier.cost < self.limit:
                    yield from self._pile_in(roomier, zone, shown)
        free = [role for role in roles if role not in in_use]
        # Number a new pile by where it lies, so that the page shows the piles in the table's order.
        role = min(
            free,
            key=lambda role: (role.place.pile >= PILES, abs(role.place.pile + 0.5 - PILES * self.clue.along[zone])),
        )
        story = self._without_leeway(story.placed(self.spot, role), role)
        if zone == CENTRE:
            yield from self._built(story, role, shown)
        else:
            yield from self._discarded(story, role, shown)
            patch = {"discards": [{"seat": zone, "pile": role.place.pile + 1, "cards": [card_of(shown)]}]}
            yield from self._as_it_lies(story, role, patch, phrase("I found a discard that I had not seen being made."))
