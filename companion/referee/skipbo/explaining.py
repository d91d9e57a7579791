"""Every account of one change at one pile: a legal play, a foul, a misreading, or plays that went unseen."""

from collections.abc import Iterator
from itertools import chain, islice

from companion.games.core import WILD, Json, spoken
from companion.games.skipbo import HAND, PILES, STOCK, Move, build, discard
from companion.games.skipbo.table import HIGHEST
from companion.referee.skipbo import costs
from companion.referee.skipbo.moves import LATE_SECONDS, TAKING, TURNING, Moves
from companion.referee.skipbo.story import TURN, UNREAD, Clue, Lift, Role, Story, card_of, is_face, source_of, target_of
from companion.referee.skipbo.zones import CENTRE
from companion.sightings import Value

MOST_HIDDEN = 4  # cards under a wild; a hand holds five
Shown = Value | None


def _hurry(extra: float) -> float:
    """The cost of one more card leaving a stock, given the time that would be left over."""
    return min(costs.PACKET, max(1.5, 2.5 - 4 * extra))


def _dawdle(extra: float) -> float:
    """The cost of leaving this much of a hand's time at a stock unexplained."""
    return min(3.0, max(0.0, 2 * (extra - 1.3)))


class Explainer(Moves):
    def __init__(self, clue: Clue) -> None:
        super().__init__(clue)
        self.spot = clue.spot or 0
        # What it costs that a pile which shows the same value as before is, or is not, the same.
        self.idle = costs.TIDIED if clue.moved and clue.rested else 0.0
        self.twin = (
            costs.SAME_VALUE if self.idle else costs.SAME_POSE + 2 * (not clue.rested) - 2.5 * clue.moved * clue.handled
        )

    def explain(self, story: Story) -> Iterator[Story]:
        clue = self.clue
        if clue.spot is None:
            yield from [story] if story.state.over else self.waited(story)
        elif story.state.over:
            yield from self._after_the_end(story)
        else:
            for variant in self._stock_guesses(story):
                yield from self._showing(variant, clue.shown)
            yield story.plus(clue.doubt)
            if clue.moved and clue.shown != clue.before and story.cost + clue.doubt < self.limit:
                yield from self._showing(story.plus(clue.doubt + 0.5), UNREAD)

    def _after_the_end(self, story: Story) -> Iterator[Story]:
        """Gathering the cards is not play. Only the winning move can still turn out otherwise."""
        latest, role = story.latest_move(), story.roles.get(self.spot)
        if not (latest and role and isinstance(latest.step, Move)):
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

    def _stock_guesses(self, story: Story) -> Iterator[Story]:
        role = story.roles.get(self.spot)
        if not role or role.seat not in story.guessed or story.lifts:
            yield story
            return
        sure = story._replace(guessed=story.guessed - {role.seat}) if self.clue.shown == "back" else story
        yield sure
        stock = Role(role.seat, STOCK)
        for pile in [held for held in story.roles.values() if held.seat == role.seat and held != stock]:
            here, there = story.spot_of(stock), story.spot_of(pile)
            if role in (stock, pile) and here and there and is_face(story.top(pile)) and is_face(story.top(stock)):
                patch = {
                    "stocks": [{"seat": role.seat, "top": card_of(story.top(pile))}],
                    "discards": [{"seat": role.seat, "pile": pile.place.pile + 1, "top": card_of(story.top(stock))}],
                }
                yield sure.placed(here, pile).placed(there, stock).adjusted(patch, self.clue, costs.STOCK_ELSEWHERE)

    def _showing(self, story: Story, shown: Shown) -> Iterator[Story]:
        role = story.roles.get(self.spot)
        time = self.clue.spare + TAKING * self.clue.handled
        if role and role in story.owed:
            time -= story.owed[role].spent
            owed, story = story.owed[role], story.owing(role, None)
            if not self.clue.moved and shown == self.clue.before:
                story = story.plus(costs.SOURCE_UNTOUCHED - costs.SAME_POSE * self.clue.handled)
            else:
                story = story.plus(-owed.refund)
            if role.place.kind == "discard" and shown != story.top(role) and self.clue.moved:
                cards = story.state.discard_pile(role.seat, role.place.pile)
                fixed = {
                    "seat": role.seat,
                    "pile": role.place.pile + 1,
                    "cards": (*cards[:-1], card_of(shown)) if shown else (),
                }
                yield story.adjusted({"discards": [fixed]}, self.clue, costs.SURPRISE_BELOW / 2)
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
                yield from (back for back in self.taken_back(story, role) if back.top(role) == shown and shown)
                yield from self._other_height(story, role, shown)
            yield from self._new_pile(story, shown)

    def _lift(self, story: Story, role: Role, shown: Shown, cost: float = 0.0, doubt: float | None = None) -> Story:
        off_turn = role.seat not in story.state.sides[story.state.turn] and TURN not in story.hazy
        if doubt is None:
            doubt = self.clue.doubt + 0.5
        lift = Lift(role, card_of(story.top(role)), shown, self.clue.when, doubt)
        latest = story.latest_move()
        if latest and isinstance(latest.step, Move) and self.clue.when - latest.t < LATE_SECONDS and doubt > costs.FOUL:
            cost += costs.COINCIDENCE * (latest.step.source == HAND and latest.step.card == lift.card)
        return story._replace(cost=story.cost + cost + costs.OFF_TURN * off_turn, lifts=(*story.lifts, lift))

    def _put_back(self, story: Story, role: Role, shown: Shown) -> Iterator[Story]:
        lifted = [lift for lift in story.lifts if lift.role == role]
        if lifted and lifted[-1].card == shown and (self.clue.moved or shown != self.clue.before):
            yield story.without(lifted[-1]).plus(costs.PUT_BACK * (lifted[-1].doubt != costs.LOST))
        latest = story.latest_move()
        move = latest.step if latest and latest.foul else None
        if isinstance(move, Move) and move.target == HAND and source_of(move) == role and move.card == shown:
            yield self.undone(story, 0)

    def _as_it_lies(self, story: Story, role: Role, patch: Json, note: str) -> Iterator[Story]:
        """Give up explaining, and take the pile as it is."""
        expected = self.clue.hazy or role in story.hazy
        cost = costs.EXPECTED_LOSS if expected else costs.LOST
        if story.cost + cost < self.limit:
            hazy = story.hazy - {role} | ({TURN} if self.clue.hazy or not expected else set())
            lifts = tuple(lift for lift in story.lifts if lift.role != role)
            yield story._replace(hazy=hazy, lifts=lifts).adjusted(patch, self.clue, cost, note)

    def _stock(self, story: Story, role: Role, shown: Shown, time: float) -> Iterator[Story]:
        """`time` is how long fingers were there, beyond what the story has accounted for."""
        turning = TURNING * self.clue.face_down
        top, seat = story.top(role), role.seat
        lifted = [lift for lift in story.lifts if lift.role == role]
        left = story.state.stocks[seat].left - len(lifted)
        if (self.clue.hazy and (self.clue.moved or shown != top)) and left > 0:
            # Any number of cards may have gone while we could not see. One is the best guess.
            count = max(1, left - (shown != top and is_face(top))) if shown else 0
            patch: Json = {"stocks": [{"seat": seat, "count": count, "top": card_of(shown)}]}
            yield from self._as_it_lies(
                story.doubting(seat), role, patch, f"I could not see for a while; I take that stock to hold {count}."
            )
            return
        yield from self._put_back(story, role, shown)
        if shown == top:
            if top == "back" and self.clue.handled:  # nobody handles a face-down stock for long but to turn it over
                turned = min(1.0, max(0.0, time - TAKING))
                yield story.plus(costs.LEFT_FACE_DOWN * turned)
                yield self._lift(story, role, shown, costs.SOURCE_UNSEEN * (1 - turned), costs.LEFT_FACE_DOWN)
                return
            yield story.plus(costs.TIDIED + 1 if top and self.idle else 0)
            if top and self.clue.handled:  # its twin may lie below it
                yield self._lift(story, role, shown, self.twin, costs.TIDIED + 0.7)
            return
        if top in ("back", UNREAD) and is_face(shown):  # turned over
            turning_only = story.plus(_dawdle(time - turning))
            if lifted:
                turned = lifted[-1]._replace(shown=shown)
                lifts = tuple(turned if lift is lifted[-1] else lift for lift in story.lifts)
                yield turning_only._replace(lifts=lifts).plus(
                    costs.COINCIDENCE * (turned.card == shown and turned.doubt == costs.LOST)
                )
            else:
                yield turning_only.adjusted({"stocks": [{"seat": seat, "top": card_of(shown)}]}, self.clue)
        if top is not None:
            extra = time - turning * (2 if is_face(shown) else 1) - TAKING
            yield self._lift(story, role, shown, 0 if is_face(top) else _hurry(extra))
        if is_face(top) and left > 1:  # there may have been time to turn the next card and take it too
            extra = time - turning * (2 if is_face(shown) else 1) - 2 * TAKING
            yield self._lift(self._lift(story, role, "back", _hurry(extra)), role, shown)
        if shown is None and left > 0:
            if not is_face(top) and not lifted:
                note = "That stock ran out sooner than I had counted."
                yield story.adjusted({"stocks": [{"seat": seat, "count": 0}]}, self.clue, costs.FOUL, note)
            yield story.placed(self.spot, None).plus(costs.SLID)
        elif shown is not None:
            patch = {"stocks": [{"seat": seat, "count": max(1, story.state.stocks[seat].left), "top": card_of(shown)}]}
            settling = not story.latest_move()  # people are still squaring up the deal
            story = story._replace(hazy=story.hazy | {role}) if settling else story
            yield from self._as_it_lies(story if role in story.hazy else story.doubting(seat), role, patch, "")

    def _discards(self, story: Story, role: Role, shown: Shown) -> Iterator[Story]:
        top, pile = story.top(role), role.place.pile
        whole = story.state.discard_pile(role.seat, pile)
        cards = whole[: len(whole) - sum(lift.role == role for lift in story.lifts)]
        where = {"seat": role.seat, "pile": pile + 1}
        yield from self._put_back(story, role, shown)
        same = self.twin if shown == top else 0.0
        if shown == top:
            yield story.plus(self.idle if top else 0)
        elif top == UNREAD and is_face(shown) and cards == whole:
            yield story.adjusted({"discards": [{**where, "top": card_of(shown)}]}, self.clue, self.idle)
        yield from (back.plus(same) for back in self.taken_back(story, role) if back.top(role) in (shown, UNREAD))
        lifting = story
        for depth in range(1, min(len(cards), 3) + 1):
            below = (cards[-depth - 1] or UNREAD) if depth < len(cards) else None
            if below == shown or (UNREAD in (below, shown) and is_face(below) and is_face(shown)):
                yield self._lift(lifting, role, shown, same, costs.TIDIED if same else None)
                break
            if depth == 1 and shown != top and shown != "back":
                fetched = any(origin.seat != CENTRE for origin in self.origins(story))
                in_the_air = fetched or any(lift.card == shown for lift in story.lifts)
                yield self._lift(story, role, shown, costs.SURPRISE_BELOW + 1.5 * costs.COINCIDENCE * in_the_air)
            lifting = self._lift(lifting, role, below, costs.LANDED_COVERED)
        if is_face(shown):
            yield from self._discarded(story.plus(same), role, shown)
        elif len(cards) > 1:
            yield story.placed(self.spot, None).plus(costs.SLID)
        if shown != top:
            known = cards[: len(cards) - cards[::-1].index(shown)] if shown in cards else (*cards, card_of(shown))
            patch = {"discards": [{**where, "cards": known if is_face(shown) else ()}]}
            yield from self._as_it_lies(story, role, patch, "I lost track of a discard pile, and took it as it lies.")

    def _discarded(self, story: Story, role: Role, shown: Shown) -> Iterator[Story]:
        if story.cost < self.limit:
            for playing, seat in self.players(story):
                if playing.cost + costs.FOUL * (seat != role.seat) < self.limit:
                    yield from self.plays(playing, seat, card_of(shown), role)

    def _building(self, story: Story, role: Role, shown: Shown) -> Iterator[Story]:
        top, height = story.top(role), story.state.building_pile(role.place.pile).height
        same = self.twin if shown == top else 0.0
        if shown == top or (top == UNREAD and shown in (height, WILD)):
            yield self._with_leeway(story, role, 0, 1 if shown == WILD and self.clue.handled else 0).plus(self.idle)
        expected = (shown if is_face(shown) else None, UNREAD if is_face(shown) else None)
        yield from (back.plus(same) for back in self.taken_back(story, role) if back.top(role) in expected)
        yield from self._other_height(story, role, shown)
        yield from self._built(story.plus(same), role, shown)
        if not is_face(shown):
            yield story.placed(self.spot, None).plus(costs.SLID + 2)

    def _built(self, story: Story, role: Role, shown: Shown) -> Iterator[Story]:
        height, spare = story.state.building_pile(role.place.pile).height, self.clue.spare
        if not is_face(shown):  # completed and cleared away in one go
            runs = [(HIGHEST - 1 - height, 1.0)]
        elif isinstance(shown, int):
            hidden = (shown - 1 - height) % HIGHEST
            runs = [(0, 0.0)] + [(hidden, 3.0 * (shown <= height))] * bool(hidden)
        else:  # a wild says nothing of the height, but the time that the hand stayed does
            runs = [
                (n, min(3.0, 1.3 * abs(n - spare)) - 0.7 * costs.HIDDEN * min(n, spare))
                for n in range(min(MOST_HIDDEN, HIGHEST - 1 - height) + 1)
            ]
        for playing, seat in self.players(story) if story.cost < self.limit else ():
            for hidden, cost in runs:
                if hidden and playing.state.turn != seat and playing.cost + costs.FOUL + costs.PACKET > self.limit:
                    continue
                last = {card_of(shown)} | {
                    lift.card for lift in story.lifts if not is_face(shown) and lift.card in (HIGHEST, WILD)
                }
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
            guess = shown if isinstance(shown, int) else min(HIGHEST - 1, height + 1) if shown == WILD else 0
            patch = {"builds": [{"pile": role.place.pile + 1, "height": guess, "top": card_of(shown)}]}
            note = (
                f"I lost track of building pile {role.place.pile + 1}; I take it to need {spoken(guess % HIGHEST + 1)}."
            )
            for result in self._as_it_lies(story, role, patch, note):
                yield (
                    self._with_leeway(result, role, 0, HIGHEST) if shown == WILD else self._without_leeway(result, role)
                )

    def _other_height(self, story: Story, role: Role, shown: Shown) -> Iterator[Story]:
        """A number, or the pile's completion, settles a height that a wild had left open."""
        low, high = story.leeway.get(role, (0, 0))
        height = story.state.building_pile(role.place.pile).height
        below = shown - 1 if isinstance(shown, int) else 0 if not is_face(shown) else None
        if below is None or below == height:
            return
        if any((height + n) % HIGHEST == below for n in range(low, high + 1)):
            cost = costs.LEEWAY
        elif story.top(role) == WILD and 0 < (below - height) % HIGHEST <= high + MOST_HIDDEN:
            cost = costs.QUICK_HAND if high or low else self.packet(story)  # the wild was the top of a packet
            story = story._replace(packets=story.packets or not (high or low))
        else:
            return
        patch = {"builds": [{"pile": role.place.pile + 1, "height": below, "top": WILD}]}
        story = self._without_leeway(story, role).adjusted(patch, self.clue, cost)
        yield from self._built(story, role, shown) if is_face(shown) else [story]

    def _with_leeway(self, story: Story, role: Role, lower: int, higher: int) -> Story:
        low, high = story.leeway.get(role, (0, 0))
        higher += HIGHEST * self.clue.hazy
        return story._replace(leeway={**story.leeway, role: (low + lower, high + higher)}) if lower or higher else story

    @staticmethod
    def _without_leeway(story: Story, role: Role) -> Story:
        if role not in story.leeway:
            return story
        return story._replace(leeway={other: span for other, span in story.leeway.items() if other != role})

    def _new_pile(self, story: Story, shown: Shown) -> Iterator[Story]:
        clue, stray = self.clue, story.placed(self.spot, None)
        nearest = min(clue.zones.values())
        if not is_face(shown) or (shown == clue.before and (not clue.moved or shown in (HIGHEST, WILD))):
            yield story  # the draw pile, a completed pile, or clutter that has been paid for
        else:
            set_aside = shown in (HIGHEST, WILD) and self._being_cleared(story)
            yield stray.plus(
                1.0 if set_aside else max(0.0, costs.CLUTTER - 1.3 * nearest) * (1 if clue.handled else 0.6)
            )
        if clue.before is not None and self.spot not in story.roles:  # on top of something that is no pile
            story = story.plus(costs.FOUL if is_face(clue.before) and clue.shown != clue.before else costs.LEEWAY)
        elif shown in (HIGHEST, WILD) and any(origin.seat == CENTRE for origin in self.origins(story)):
            story = story.plus(costs.EMPTY_HANDED / 2)  # the hand comes from a building pile, so it is clearing one
        for zone, cost in sorted(clue.zones.items(), key=lambda item: item[1]):
            if story.cost + cost < self.limit and shown is not None:
                yield from self._pile_in(story.plus(cost), zone, shown)

    def _making_room(self, story: Story, in_use: list[Role]) -> Iterator[Story]:
        """Before we call a fifth pile: one of the four may have gone where we could not see."""
        for role in in_use:
            spot, number = story.spot_of(role), role.place.pile + 1
            if role.seat == CENTRE and (spot is None or spot in self.clue.busy or role in story.leeway):
                missing = (
                    HIGHEST - story.state.building_pile(role.place.pile).height - story.leeway.get(role, (0, 0))[1]
                )
                cost = costs.LANDED_COVERED + (spot is not None) * (
                    1.5 * max(0, missing) + 4 * (spot not in self.clue.busy)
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
        recent = list(islice(story.entries(), 6))
        just_completed = bool(recent) and recent[-1].before.completed < story.state.completed
        return (
            just_completed
            or any(origin.seat == CENTRE for origin in self.origins(story))
            or (self.clue.before is not None and self.spot not in story.roles)
        )

    def _pile_in(self, story: Story, zone: int, shown: Value) -> Iterator[Story]:
        state, placed = story.state, set(story.roles.values())
        if zone == CENTRE:
            roles = [Role(zone, build(n)) for n in range(len(state.builds) + 1)]
        else:
            roles = [Role(zone, discard(n)) for n in range(len(state.discards[zone]) + 1)]
            if Role(zone, STOCK) not in placed and state.stocks[zone].left:
                stock = Role(zone, STOCK)
                yield from self._stock(story.placed(self.spot, stock).plus(-costs.SLID), stock, shown, 0)
        if not is_face(shown):
            return
        in_use = [
            role for role in roles if story.top(role) is not None or any(lift.role == role for lift in story.lifts)
        ]
        for role in in_use:
            if role not in placed:  # a pile that was slid here, or started where we could not see
                yield from self._showing(story.placed(self.spot, role).plus(-2 * (story.top(role) == shown)), shown)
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
            yield from self._as_it_lies(story, role, patch, "I found a discard that I had not seen being made.")
