"""What the changes of the piles mean for tiles: one has landed, was pushed, was turned over or has gone."""

import math
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from companion.games.core import WILD
from companion.referee.breakers.costs import costs
from companion.referee.odds import OTHER_VALUES, Reading, weighed
from companion.tracking.blackouts import Blackouts
from companion.tracking.geometry import in_line
from companion.tracking.hands import Hands
from companion.tracking.looks import Look, Value, is_face
from companion.tracking.piles import MOST_READINGS, Change, Odds, Pile, Piles

SAME_PLACE_WIDTHS = 0.55  # tiles in a row lie one width apart
OVERLAP_WIDTHS, SIDE_BY_SIDE_WIDTHS = 0.8, 1.2
NUDGE_WIDTHS = 2.5  # a tile that leaves one place and is found this near, at the same time, was only pushed
SAME_SPOT_WIDTHS, UNSEEN_SECONDS = 0.15, 12.0  # nobody lays a tile this exactly where its twin has just lain
LONE_WIDTHS = 5.0  # nobody puts down one tile face down this far from the others
EVEN = 2.5  # a value that costs less than this is as good a reading as the likeliest
FAINT = 0.7  # a reading
GUESS: Odds = {WILD: 0.3}  # for a back where a face must be: it is the one face that looks like a back
BRUSH_SECONDS = 0.25  # a hand that only passes over
READ_SECONDS = 1.7  # from fingers leaving a place to its being read, unless it stays covered
ABOUT_SECONDS = 3.0  # and at the most, from the last hand going
GLIMPSE_SECONDS = 6.0  # a tile that nobody laid may vanish by itself for this long; later only a hand takes one
SWEPT_SECONDS = 4.0  # a place where a tile has just been turned over is not played on
STIR_SECONDS = 20.0  # for which face-down tiles count as freshly moved


@dataclass(eq=False)
class Tile:
    """A tile that lay face up."""

    pile: Pile
    at: complex
    angle: float
    seen: float
    last_touched: float  # when the fingers left it or, with no `touch`, when it was seen
    landed: float  # the same, until it turns out to have lain there hidden
    touch: float
    arm: complex | None
    unwatched: bool
    value: Value
    odds: tuple[Odds, ...] = ()
    reading: Reading = field(default_factory=Reading)
    likely: tuple[Value, ...] = ()  # its value, and any that is about as likely: an unmarked 6 may be a 9
    borne_out: bool = False  # by a second reading
    gone: float | None = None
    taker: complex | None = None  # the arm that took it
    turned_over: bool = False

    @property
    def support(self) -> float:
        """The cost of its being none of those."""
        return max(0.0, self.reading.other - math.log(OTHER_VALUES))

    @property
    def is_a_guess(self) -> bool:
        return self.odds == (GUESS,)

    @property
    def covered_at(self) -> float:
        return self.pile.covered[1]

    def read_as(self, odds: tuple[Odds, ...]) -> None:
        if faces := tuple(one for one in odds if is_face(next(iter(one)))):
            self.odds = (self.odds + faces)[-MOST_READINGS:]
            self.reading = weighed(self.odds, costs)
            likely = (value for value, cost in self.reading.named.items() if value and is_face(value) and cost < EVEN)
            self.likely = tuple(likely) or (self.value,)
            self.value, self.borne_out = self.likely[0], sum(next(iter(one)) in self.likely for one in self.odds) > 1


class Handling(NamedTuple):
    t: float
    at: complex
    tile: Tile | None  # that the hand laid or nudged; none if it took one or turned one over


class Tiles:
    def __init__(self) -> None:
        self.piles, self.hands = Piles("tile"), Hands("tile")
        self.blackouts = Blackouts(self.piles)
        self.lying: list[Tile] = []
        self.back_moves: deque[float] = deque(maxlen=400)  # when face-down tiles were put down or handled
        self.handlings: deque[Handling] = deque(maxlen=100)
        self.changed, self._started = -math.inf, math.inf
        self._backs: dict[Pile, float] = {}  # since when
        self._left: deque[Tile] = deque(maxlen=64)
        self._sighted: deque[tuple[float, complex]] = deque(maxlen=200)

    @property
    def clear_since(self) -> float:
        return max(self._started, self.blackouts.ended)

    def backs(self, since: float = -math.inf) -> list[complex]:
        return [pile.at for pile, turned in self._backs.items() if turned > since]

    def stirred(self, t: float) -> int:
        return len(self.backs(t - STIR_SECONDS))

    def cleared(self, t: float) -> int:
        """Tiles that lay face up a moment ago, and may be among the stirred ones."""
        return sum(tile.gone is not None and t - tile.gone < STIR_SECONDS + READ_SECONDS for tile in self._left)

    def was_sighted(self, at: complex, widths: float, since: float, until: float = math.inf) -> bool:
        return any(since < t < until and abs(spot - at) < widths for t, spot in self._sighted)

    def update(self, look: Look) -> list[Tile]:
        """Gives the tiles that are new."""
        self._started = min(self._started, look.t)
        self.blackouts.update(look)
        self.hands.update(look, [tile.pile for tile in self.lying])
        self._sighted.extend((look.t, complex(*seen.at)) for seen in look.sightings if not seen.again)
        return self.apply(self.piles.update(look))

    def apply(self, changes: list[Change]) -> list[Tile]:
        if not changes:
            return []
        self.changed = changes[-1].t
        # Faces first: a back is judged by its neighbours.
        ordered = sorted(changes, key=lambda change: change.shown == "back")
        arrived = [tile for change in ordered if (tile := self._apply(change))]
        self.piles.forget_bare()
        for new in arrived:  # tiles do not lie on each other
            for old in [old for old in self.lying if old.seen < new.seen and abs(old.at - new.at) < OVERLAP_WIDTHS]:
                self.remove(old, new.landed - BRUSH_SECONDS)
        return [tile for tile in arrived if not self.merge_if_pushed(tile)]

    def _apply(self, change: Change) -> Tile | None:
        pile, unwatched = change.pile, self.blackouts.hid(change) or change.t - self._started < READ_SECONDS
        old = next((t for t in self.lying if t.pile is pile or abs(t.at - pile.at) < SAME_PLACE_WIDTHS), None)
        shown = self._in_place_of(old, change, unwatched) if old else self._on_the_table(change)
        stays, new = old if old and shown == old.value else None, None
        if stays:
            stays.read_as(change.odds if change.moved or change.shown != shown or not stays.borne_out else ())
            stays.pile, stays.at = pile, pile.at
        elif old:
            self.remove(old, self._when_taken(change))
            old.taker, old.turned_over = change.arm, shown == "back"
        self._note_back(change, shown == "back", self._when_taken(change) if old else change.when, unwatched)
        if shown and shown != "back" and not stays:
            self.lying.append(new := self._landed(change, shown, unwatched, on_bare_table=not old))
        if change.moved and change.touched_at is not None:
            self.handlings.append(Handling(change.touched_at, pile.at, stays or new))
        return new

    def _note_back(self, change: Change, is_back: bool, when: float, unwatched: bool) -> None:
        if not is_back:
            self._backs.pop(change.pile, None)
        elif not change.moved:
            self._backs.setdefault(change.pile, when - STIR_SECONDS)
        else:
            self._backs[change.pile] = when
            put_down = change.touched_at and change.touch < ABOUT_SECONDS  # not only found, nor under a resting hand
            self.back_moves.extend([when] if put_down or unwatched else [])

    def _landed(self, change: Change, shown: Value, unwatched: bool, on_bare_table: bool) -> Tile:
        pile, when = change.pile, change.when if on_bare_table else self._when_taken(change)
        witnessed = when == change.touched_at and (change.touch > BRUSH_SECONDS or not unwatched)
        if on_bare_table and self._is_stale(change):
            witnessed, when = False, change.t
        touch, arm = (max(change.touch, 0.01), change.arm) if witnessed else (0.0, None)
        tile = Tile(pile, pile.at, pile.angle, change.t, when, when, touch, arm, unwatched, shown)
        tile.read_as(change.odds if shown == change.shown else (GUESS,))
        return tile

    def _is_stale(self, change: Change) -> bool:
        """Whether its touch is that of the fingers that took away what lay here before."""
        at, when = change.pile.at, change.when
        taken = (tile for tile in self._left if tile.gone is not None and abs(tile.gone - when) < READ_SECONDS)
        bare_since = self.was_sighted(at, 1, when, change.t - READ_SECONDS)
        return change.t - when > READ_SECONDS and (bare_since or any(abs(tile.at - at) < LONE_WIDTHS for tile in taken))

    def _on_the_table(self, change: Change) -> Value | None:
        """What has come to a place where no face lay."""
        pile = change.pile
        if pile in self._backs and is_face(change.shown):
            faint = all(odds.get("back", 0) < FAINT for odds in change.earlier)  # so it may never have been a back
            turned_up = change.confirmed and change.moved and (faint or change.t - self._backs[pile] > SWEPT_SECONDS)
            return change.shown if turned_up else None if change.moved else "back"
        return WILD if pile not in self._backs and change.shown == "back" and self._is_laid(change) else change.shown

    def _is_laid(self, change: Change) -> bool:
        """Nobody lays a tile face down by itself, or in line with ones that they lay face up."""
        at = change.pile.at
        others = [p for p in self.piles.all if p is not change.pile and (p.readings or p.shown == "back")]
        if change.touch > BRUSH_SECONDS and not change.confirmed and all(abs(p.at - at) > LONE_WIDTHS for p in others):
            return True
        faces = [tile.pile for tile in self.lying if change.t - tile.seen < READ_SECONDS and tile.borne_out]
        faces += [pile for pile in others if pile.shown is None and all(is_face(seen.value) for seen in pile.readings)]
        return any(abs(p.at - at) < SIDE_BY_SIDE_WIDTHS and in_line(p.angle, change.pile.angle) for p in faces)

    def _in_place_of(self, old: Tile, change: Change, unwatched: bool) -> Value | None:
        """A tile changes only by a hand, whatever the readings say."""
        pile, values = change.pile, [next(iter(odds)) for odds in change.odds]
        nudged = abs(pile.at - old.at) < SAME_PLACE_WIDTHS / 2 and in_line(pile.angle, old.angle)
        if change.shown == WILD != old.value and nudged and change.moved:
            return "back"  # it is being turned over
        alike = change.shown in old.likely or (nudged and not old.borne_out)
        if is_face(change.shown) and (alike or not change.moved):
            return old.value  # the same tile, read again
        handled = unwatched or change.touch or change.t - max(self.hands.last_seen, old.covered_at) < ABOUT_SECONDS
        if not (handled or (not old.touch and change.t - old.seen < GLIMPSE_SECONDS)):
            return old.value
        if change.confirmed:
            return change.shown
        return old.value if old.value in values else "back" if change.shown == "back" else None

    def _when_taken(self, change: Change) -> float:
        """Fingers that brushed a tile some time ago have nothing to do with its going, unless they took others."""
        (start, end), earliest = change.pile.covered, change.t - READ_SECONDS
        recent = change.when >= (min(start, earliest) if end > earliest else earliest)
        with_others = change.shown is None and any(tile.gone == change.when for tile in self._left)
        return change.when if recent or with_others else change.t

    def remove(self, tile: Tile, gone: float) -> None:
        tile.gone = gone
        self.lying.remove(tile)
        self._left.append(tile)

    def merge_if_pushed(self, new: Tile) -> bool:
        """If a tile that has just gone is this one, it takes the new one's place."""
        same = [old for old in self._left if self._is_pushed(old, new)] if new in self.lying else []
        if old := min(same, key=lambda old: abs(old.at - new.at), default=None):
            self.lying[self.lying.index(new)] = old
            old.pile, old.at, old.angle, old.gone, old.taker = new.pile, new.at, new.angle, None, None
            old.turned_over = False
        return bool(old)

    def _is_pushed(self, old: Tile, new: Tile) -> bool:
        alike = old.value in new.likely and abs(old.at - new.at) <= NUDGE_WIDTHS
        if old.gone is None or old.seen >= new.seen or not alike:
            return False
        if abs(old.at - new.at) < SAME_SPOT_WIDTHS and new.seen - old.gone < UNSEEN_SECONDS and not new.unwatched:
            return True  # it never left, though we lost sight of it
        start, end = sorted((old.gone, new.landed))
        watched = not new.unwatched and start > self.clear_since + READ_SECONDS
        return watched and end - start < READ_SECONDS and self.hands.stayed(start, end - 2 * BRUSH_SECONDS)
