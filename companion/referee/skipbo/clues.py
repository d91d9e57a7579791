"""Turns changes into clues: whose part of the table it is, whose arm, where the hand came from, what was hidden."""

from collections import Counter, deque
from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from companion.games.core import WILD
from companion.referee.odds import Reading, weighed
from companion.referee.seating import Seating
from companion.referee.skipbo import zones
from companion.referee.skipbo.costs import costs
from companion.referee.skipbo.unseen import Built, Run
from companion.referee.skipbo.zones import CENTRE
from companion.tracking.blackouts import OLD_NEWS_SECONDS, Blackouts
from companion.tracking.geometry import Mark
from companion.tracking.handling import Handlings
from companion.tracking.hands import Hand, Stop
from companion.tracking.looks import Look, Value, is_face
from companion.tracking.piles import Change, Pile, Piles
from companion.tracking.visits import NEAR_WIDTHS, RECENT, Visits

CARRIED_SECONDS = 5.0  # a pile that a hand came to this lately may have yet to show its card
UNREAD_SECONDS = 10.0  # a card that a hand left has shown by then
IDLE_SECONDS = 1.0  # a hand that stays this long is resting, not laying a card
ONE_REACH_SECONDS = 1.0  # changes this close together may be the two ends of one short move
FETCH_SECONDS = 1.0  # a card that lands this soon after a blackout was picked up unseen


class Clue(NamedTuple):
    """A change at one pile, with what was known around it. With no pile, it only says that time has passed."""

    number: int
    when: float  # when the hand left, which orders clues
    pile: int = 0
    shown: Value | None = None
    before: Value | None = None
    reading: Reading = Reading()
    earlier: Reading = Reading()  # of what it showed before
    moved: bool = False
    handled: bool = False
    rested: bool = False  # for long enough to lay or take a card
    spare: float = 0.0  # how many more cards there was time to lay
    glimpsed: tuple[Value, ...] = ()  # those of them that showed between the fingers
    zones: Mapping[int, float] = {}
    along: Mapping[int, float] = {}
    arms: tuple[float, ...] = ()  # the cost of its being each seat's
    busy: frozenset[int] = frozenset()  # piles that are covered, or being read
    touched: frozenset[int] = frozenset()  # piles where a hand may have stopped since their last reading
    came_from: tuple[int, ...] = ()  # for each time that a hand came straight here from a pile, that pile
    tracked: bool = False  # hands are being tracked at this table, so a missing stop means something
    visits: int = 0  # how often fingertips were seen to stop here
    began: float = 0.0  # the first of those stops
    stops: frozenset[Stop] = frozenset()  # all of them, if the pile has moved
    loose_origins: frozenset[Stop] = frozenset()  # where the hand came from, if that was between piles
    withdrawn: frozenset[tuple[int, float]] = frozenset()  # recent changes, from which the hand left the picture
    face_down: bool = False  # this pile has shown a back before, so its cards need turning
    face_up: bool = False  # it has not, and one card has shown under another
    visited: Mapping[int, float] = {}  # by zone, when a hand last stopped where a card may lie unseen
    cleared: bool = False  # a pile with a 12 or a wild on top has just gone from its place
    unseen: bool = False  # it happened in a blackout
    built: Built | None = None  # then, what was built unseen, once all the centre has shown

    @property
    def laid(self) -> bool:
        """Whether fingers stopped here, and did not just pass."""
        return self.handled and bool(self.rested or self.visits)

    @property
    def is_a_draw(self) -> bool:
        """If the pile is nobody's stock."""
        return self.before == self.shown == "back" and self.rested and self.visits > 0 and not self.came_from

    @property
    def zone(self) -> int:
        return min(self.zones, key=self.zones.__getitem__)

    @property
    def idle(self) -> float:
        """For a pile that shows the same value as before, the cost of its being the same card."""
        return (costs.TIDIED if self.rested else costs.BRUSHED) if self.moved and self.handled else 0.0

    @property
    def twin(self) -> float:
        """And of its being another."""
        if self.moved and self.handled:
            return costs.TWIN if self.rested else costs.BRUSHED_TWIN
        passed_over = self.tracked and not self.visits and not self.unseen
        return costs.SAME_POSE + costs.TWIN_IN_PASSING * (not self.rested) + costs.TWIN_UNVISITED * passed_over

    def without_trips(self, piles: Sequence[int | None]) -> "Clue":
        """Less the trips from these piles and their time, which cards that landed unseen account for."""
        came_from = tuple((Counter(self.came_from) - Counter(filter(None, piles))).elements())
        return self._replace(came_from=came_from, spare=max(0.0, self.spare - len(piles))) if piles else self

    def having_seen(self, late: "Clue") -> "Clue":
        """This clue, once a late one has told what its pile was hiding."""
        started = late.zone if late.pile and late.before is None else None
        visited = {zone: t for zone, t in self.visited.items() if zone != started or t > late.when}
        kept_its_card = is_face(late.shown) and late.before == late.shown != self.shown and not late.moved
        came_from = tuple(pile for pile in self.came_from if not (kept_its_card and pile == late.pile))
        came_from += (late.pile,) * len(late.stops & self.loose_origins)
        if late.stops & self.stops and self.shown == self.before and late.shown != late.before:  # the stop was for that
            came_from = ()
        return self._replace(touched=self.touched - {late.pile}, visited=visited, came_from=came_from)


def inserted(clues: list[Clue], clue: Clue) -> list[Clue]:
    """A pile that comes clear late takes its place in the past."""
    place = len(clues)
    for n, other in reversed(list(enumerate(clues))):
        if clue.pile != other.pile and _comes_before(clue, other):
            place = n
        elif other.pile or clue.when - other.when > ONE_REACH_SECONDS:  # a recent lull is no bar
            break
    return [*clues[:place], clue, *(later.having_seen(clue) for later in clues[place:])]


def _comes_before(clue: Clue, other: Clue) -> bool:
    """Times within one short reach are unsure, but a card leaves one pile before it lands on another."""

    def feeds(source: Clue, target: Clue) -> bool:
        passed = is_face(source.before) and source.shown != source.before == target.shown != target.before
        return passed and ("back" in (source.shown, target.before) or source.shown is target.before is None)

    if abs(clue.when - other.when) < ONE_REACH_SECONDS and (feeds(clue, other) or feeds(other, clue)):
        return feeds(clue, other)
    return clue.when < other.when


class Clues:
    def __init__(self, piles: Piles, seating: Seating, full: int) -> None:
        self.witnessed: dict[int, tuple[Mark, complex | None]] = {}  # by clue, its pile and the arm
        self._piles, self._seating, self._full = piles, seating, full
        self._blackouts, self._visits = Blackouts(piles), Visits(piles)
        self._handlings, self._numbers = Handlings(piles, self._visits), count(1)
        self._t, self._cleared_at = 0.0, -CARRIED_SECONDS
        self._in_zones: deque[tuple[Stop, int]] = deque(maxlen=RECENT)  # where a card could go unnoticed

    @property
    def hands(self) -> list[Hand]:
        return self._visits.hands.present

    def update(self, look: Look) -> list[Change]:
        """Gives the changes that a blackout may have left no trace of."""
        self._t = look.t
        self._blackouts.update(look)
        for stop, pile in self._visits.update(look):
            bare = all(abs(other.at - stop.at) > NEAR_WIDTHS for other in self._piles.all if other.shown)
            if bare and (zone := zones.room_at(self._seating, stop.at)) is not None:
                self._in_zones.append((stop, zone))
            if pile and (zone := zones.zone_of(self._seating, pile.mark)) is not None and zone != CENTRE:
                self._in_zones.append((stop, zone))
        return self._blackouts.backs(look.t)

    def lull(self, t: float) -> Clue:
        unseen = t - self._blackouts.ended < 2 * OLD_NEWS_SECONDS
        return self._around(t, [])._replace(came_from=self._visits.carried_since(t - CARRIED_SECONDS), unseen=unseen)

    def _around(self, when: float, voting: list[Pile]) -> Clue:
        """What was known of the rest of the table."""
        busy, visits = frozenset(pile.number for pile in (*self._handlings.hidden(self._t), *voting)), self._visits
        touched = visits.touched(when) if visits.tracked else busy
        recent = ((s, zone) for s, zone in self._in_zones if when - UNREAD_SECONDS < s.start < when < s.read)
        visited = {zone: s.end for s, zone in recent if zone == CENTRE or s.end - s.start < IDLE_SECONDS}
        clue = Clue(next(self._numbers), when, busy=busy, touched=touched, tracked=visits.tracked)
        return clue._replace(withdrawn=visits.withdrawn(), visited=visited)

    def about(self, change: Change) -> Clue:
        pile, found = change.pile, zones.weighed(self._seating, change.pile.mark)
        if self._seating.given:  # an area reaches to where people hold their hand, or lay it open
            found = {z: c + costs.HELD * zones.behind_row(self._seating, z, pile.base) for z, c in found.items()}
        hand = self._handlings.of(change, self._t, may_be_a_run=isinstance(change.shown, int) and found[CENTRE] < 1)
        under, visits = _on_the_way(change, self._full) if found[CENTRE] < 1 else (), hand.stops
        glimpsed = tuple(filter(under.__contains__, change.glimpsed))  # any other was only held there
        numbers = isinstance(change.before, int) and change.shown != WILD  # else only the time tells of hidden cards
        brought, unseen = (change.shown, *under * (numbers or hand.lingered)), self._blackouts.hid(change)
        if change.before in (self._full, WILD) and not pile.face_up and found[CENTRE] == min(found.values()):
            self._cleared_at = hand.when
        around = self._around(hand.when, self._piles.voting)
        self.witnessed[around.number] = pile.mark, hand.arm
        return around._replace(
            touched=around.touched - {pile.number},
            pile=pile.number,
            shown=change.shown,
            before=change.before,
            reading=weighed(change.odds, costs),
            earlier=weighed(change.earlier, costs),
            moved=change.moved,
            handled=change.touched_at is not None,
            rested=hand.rested,
            spare=max(hand.spare, len(glimpsed)),
            glimpsed=glimpsed,
            zones=found,
            along={zone: zones.along(self._seating, zone, pile.base) for zone in found},
            arms=tuple(map(min, zip(*(arm_costs(self._seating, pile.at, arm) for arm in hand.arms), strict=True))),
            came_from=tuple(n for n in self._visits.origins(visits, brought) if n != pile.number),
            face_down=pile in self._handlings.turned,
            face_up=self._handlings.lies_face_up(pile),
            visits=len(visits) or int(unseen and change.touch > 0 and change.when > self._blackouts.ended),
            stops=frozenset(visits if change.moved else ()),
            loose_origins=self._visits.loose_origins(visits, brought),
            began=visits[0].start if visits else 0.0,
            cleared=hand.when - self._cleared_at < CARRIED_SECONDS,
            unseen=unseen,
        )

    def with_unseen_builds(self, clues: list[Clue]) -> list[Clue]:
        """A stock's count is in doubt only if cards were built in a blackout, which shows once all the centre has."""
        blackout = self._blackouts.all[-1:]
        since = [c for last in blackout for c in clues if c.unseen and c.pile and c.when > last.start - 5]
        waiting = [clue for clue in since if clue.built is None and clue.zone != CENTRE]
        if not waiting or self._t - self._blackouts.ended <= OLD_NEWS_SECONDS:
            return clues
        if any(zones.zone_of(self._seating, pile.mark) == CENTRE for pile in self._blackouts.unseen):
            return clues
        return [clue._replace(built=self._built(clue, since)) if clue in waiting else clue for clue in clues]

    def _built(self, about: Clue, clues: list[Clue]) -> Built:
        runs = (Run(c.before, c.shown) for c in clues if c.zone == CENTRE and self._was_built_unseen(c))
        lost = (c.before for c in clues if c.pile != about.pile and c.zone != CENTRE and c.shown != c.before)
        return Built(tuple(runs), tuple(filter(is_face, lost)))

    def _was_built_unseen(self, clue: Clue) -> bool:
        if clue.shown == "back" or (clue.shown is None and clue.before in (self._full, "back")):
            return False
        fetched_unseen = 0 <= clue.began - self._blackouts.ended < FETCH_SECONDS
        watched = clue.came_from or (clue.visits and clue.rested and not fetched_unseen)
        one_card = Run(clue.before, clue.shown).size(self._full) == 1 and clue.before != WILD
        return (clue.shown != clue.before or (clue.moved and clue.shown == WILD)) and not (watched and one_card)


def _on_the_way(change: Change, full: int) -> tuple[Value, ...]:
    """The cards that may have been built under the one that shows."""
    low, high = (v if isinstance(v, int) else end for v, end in ((change.before, 0), (change.shown, full + 1)))
    return (*range(low + 1, high), WILD) if low + 1 < high else ()


def arm_costs(seating: Seating, at: complex, arm: complex | None) -> tuple[float, ...]:
    if arm is None:
        return (0.0,) * len(seating.seats)
    trust, off = min(1, max(0, seating.length(at, arm) - 0.3)), seating.degrees_off(at, arm)
    return tuple(costs.WRONG_ARM * (trust * min(1, max(0, (degrees - min(off) - 10) / 30))) for degrees in off)
