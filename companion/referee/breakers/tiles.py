"""Follows each tile from its landing until it leaves, by readings that bear each other out."""

import math
from collections import Counter, deque
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from companion.games.core import WILD
from companion.referee.breakers.hands import Hands
from companion.sightings import Look, Sighting, Value

SAME_PLACE_WIDTHS = 0.55  # tiles in a row lie one width apart
OVERLAP_WIDTHS = 0.8
ROW_DEGREES = 15.0  # by which tiles in a row may be turned against each other
VOTE_SECONDS = 0.3  # how long to wait for a further reading
NUDGE_WIDTHS = 2.5  # a tile that leaves one place and is found this near, at the same time, was only pushed
NUDGE_SECONDS = 1.5
OPENING_SECONDS = 1.0  # whatever is sighted this soon after the lens comes clear was laid unwatched
FURTHER_READINGS = 0.6  # their weight: readings of one picture tend to make the same mistake
SUREST_READING = 4.0  # in log odds; no model is as sure as it says
GLIMPSE_SECONDS = 6.0  # a tile that nobody laid may vanish by itself for this long; later only a hand takes one
BRUSH_SECONDS = 0.25  # a hand that only passes over
FAINTEST = 0.3  # the confidence of a guess
LONE_WIDTHS = 5.0  # nobody puts down one tile face down this far from the others
MOST_VOTES = 6
READ_SECONDS = 1.5  # from fingers leaving a place to its reading, unless it stays covered
SWEPT_SECONDS = 4.0  # a place where a tile has just been turned over is not played on
STIR_SECONDS = 20.0  # for which face-down tiles count as freshly moved
Vote = tuple[Value, float]  # and its confidence


@dataclass(eq=False)
class Tile:
    """A tile that lay face up."""

    at: complex
    angle: float
    seen: float
    landed: float
    touch: float  # if any, `landed` is when the fingers left it, and not just when it was first seen
    arm: complex | None
    unwatched: bool
    value: Value
    support: dict[Value, float] = field(default_factory=dict)  # log odds for each value read, the likeliest first
    votes: list[Vote] = field(default_factory=list)
    gone: float | None = None
    taker: complex | None = None  # the arm that took it
    turned_over: bool = False
    covered: bool = False
    covered_at: float = -math.inf
    last_touched: float = field(init=False)  # as sighted, whereas `landed` may turn out to be earlier

    def __post_init__(self) -> None:
        self.last_touched = self.landed

    @property
    def touched(self) -> bool:
        return self.touch > 0

    @property
    def borne_out(self) -> bool:
        return sum(value == self.value for value, _ in self.votes) > 1

    def read_as(self, votes: list[Vote]) -> None:
        self.votes = [*self.votes, *votes][-MOST_VOTES:]
        weights: dict[Value, list[float]] = {}
        for value, confidence in self.votes:
            weights.setdefault(value, []).append(min(SUREST_READING, -math.log(1.001 - confidence)))
        odds = {value: max(each) + FURTHER_READINGS * (sum(each) - max(each)) for value, each in weights.items()}
        ranked = sorted(odds, key=lambda value: (-len(weights[value]), -odds[value]))
        self.value, self.support = ranked[0], {value: round(odds[value], 1) for value in ranked}


class Change(NamedTuple):
    """Something that a hand did."""

    t: float
    at: complex
    tile: Tile | None  # that it laid or nudged; none if it took one or turned one over


@dataclass(eq=False)
class _Place:
    at: complex
    tile: Tile | None = None
    back_since: float | None = None
    readings: list[Sighting] = field(default_factory=list)
    first_read: float = 0.0
    last_read: float = 0.0
    covered_at: float = -math.inf
    covered_since: float = math.inf
    covered: bool = False


class Tiles:
    def __init__(self, hands: Hands) -> None:
        self.hands = hands
        self.back_moves: deque[float] = deque(maxlen=400)  # when face-down tiles were put down or handled
        self.changes: deque[Change] = deque(maxlen=100)
        self.clear_since: float | None = None  # None: the lens is blocked, or nothing has been seen yet
        self.changed = -math.inf
        self._places: list[_Place] = []
        self._left: deque[Tile] = deque(maxlen=64)
        self._sighted: deque[tuple[float, complex]] = deque(maxlen=200)

    @property
    def lying(self) -> list[Tile]:
        return [place.tile for place in self._places if place.tile]

    def backs(self, since: float = -math.inf) -> list[complex]:
        return [place.at for place in self._places if place.back_since is not None and place.back_since > since]

    def stirred(self, t: float) -> int:
        return len(self.backs(t - STIR_SECONDS))

    def cleared(self, t: float) -> int:
        """Tiles that lay face up a moment ago, and may be among the stirred ones."""
        return sum(tile.gone is not None and t - tile.gone < STIR_SECONDS + READ_SECONDS for tile in self._left)

    def was_sighted(self, at: complex, widths: float, since: float, until: float = math.inf) -> bool:
        return any(since < t < until and abs(spot - at) < widths for t, spot in self._sighted)

    def being_read(self) -> list[complex]:
        return [place.at for place in self._places if place.readings]

    def see(self, look: Look) -> list[Tile]:
        """Gives the tiles that are new."""
        if look.blind:
            self.clear_since = None
            return []
        if self.clear_since is None:
            self.clear_since = look.t
        covered = {self._place_at(complex(*point)) for point in look.covered}
        for place in self._places:
            if place in covered:
                place.covered_at, place.covered_since = look.t, place.covered_since if place.covered else look.t
            place.covered = place in covered
            if place.tile:
                place.tile.covered, place.tile.covered_at = place.covered, place.covered_at
        for sighting in look.sightings:
            self._note(sighting, look.t)
        return self.settle(look.t)

    def settle(self, t: float) -> list[Tile]:
        due = [place for place in self._places if place.readings and _is_due(place, t)]
        if not due:
            return []
        self.changed = t
        arrived = []
        for place in due:
            first, tile = place.readings[0], self._count(place)
            arrived += [tile] if tile else []
            if first.moved and first.touched_at is not None:
                self.changes.append(Change(first.touched_at, place.at, place.tile))
        for tile in arrived:
            self._displace(tile)
        arrived = [tile for tile in arrived if not self._was_pushed(tile)]
        self._places = [place for place in self._places if place.tile or place.readings or place.back_since is not None]
        return arrived

    def _place_at(self, at: complex) -> _Place | None:
        nearest = min(self._places, key=lambda place: abs(place.at - at), default=None)
        return nearest if nearest and abs(nearest.at - at) < SAME_PLACE_WIDTHS else None

    def _note(self, sighting: Sighting, t: float) -> None:
        place = self._place_at(complex(*sighting.at))
        if place is None:
            self._places.append(place := _Place(complex(*sighting.at)))
        if (
            place.readings
            and not sighting.again
            and (sighting.touch or place.readings[0].value is None or sighting.value is None)
        ):
            sighting = replace(sighting, moved=sighting.moved or place.readings[0].moved)
            place.readings = []  # the place has changed again already
        if not place.readings:
            place.first_read = t
            self._sighted.append((t, place.at))
        place.readings.append(sighting)
        place.last_read = t

    def _count(self, place: _Place) -> Tile | None:
        """Act on a place's readings, and give the tile that has arrived there, if any."""
        readings, place.readings, old = place.readings, [], place.tile
        first, when = readings[0], _when(place, readings[0])
        unwatched = self._was_unwatched(place, first)
        shown, votes = self._elect(place, readings, unwatched)
        place.at = complex(*first.at)
        if old and shown == old.value:
            old.read_as(votes if first.moved or first.again or first.value != shown or not old.borne_out else [])
            old.at = place.at
            return None
        if old:
            old.gone, old.taker, old.turned_over, old.covered = when, _arm(first), shown == "back", False
            self._left.append(old)
        if shown != "back":
            place.back_since = None
        elif first.moved or place.back_since is None:
            if first.moved and (first.touched_at or unwatched):  # else it was only found now
                self.back_moves.append(when)
            place.back_since = when
        place.tile = None
        if shown is None or shown == "back":
            return None
        witnessed = when == first.touched_at and (first.touch > BRUSH_SECONDS or not unwatched)
        if not old and self._is_stale(place, when):
            witnessed, when = False, place.first_read  # those fingers took away the tiles that lay here before
        touch, arm = (max(first.touch, 0.01), _arm(first)) if witnessed else (0.0, None)
        place.tile = Tile(place.at, first.angle, place.first_read, when, touch, arm, unwatched, shown)
        place.tile.read_as(votes)
        return place.tile

    def _was_unwatched(self, place: _Place, first: Sighting) -> bool:
        """Whether it changed behind a blocked lens, and has shown as soon as the arms allowed."""
        if self.clear_since is None or place.first_read - self.clear_since < OPENING_SECONDS:
            return True
        untouched = first.touch < BRUSH_SECONDS and place.first_read - self.clear_since < GLIMPSE_SECONDS
        return untouched and self.hands.stayed(self.clear_since, place.first_read - OPENING_SECONDS / 2)

    def _is_stale(self, place: _Place, when: float) -> bool:
        if place.first_read - when < READ_SECONDS:
            return False
        taken = (tile for tile in self._left if tile.gone is not None and abs(tile.gone - when) < NUDGE_SECONDS)
        bare_since = self.was_sighted(place.at, 1, when, place.first_read - READ_SECONDS)
        return bare_since or any(abs(tile.at - place.at) < LONE_WIDTHS for tile in taken)

    def _elect(self, place: _Place, readings: list[Sighting], unwatched: bool) -> tuple[Value | None, list[Vote]]:
        """What lies there now. A tile changes only by a hand, whatever the readings say."""
        tally, old, first = Counter[Value | None](), place.tile, readings[0]
        for reading in readings:
            tally[reading.value] += 100 + round(50 * reading.confidence)
        shown = tally.most_common(1)[0][0]
        votes = [(r.value, r.confidence) for r in readings if r.value is not None and r.value != "back"]
        agreed = sum(reading.value == shown for reading in readings) > 1
        is_face = shown not in (None, "back")
        if old is None and place.back_since is not None:
            being_swept = place.first_read - place.back_since < SWEPT_SECONDS
            if is_face and (being_swept or not (agreed and first.moved)):
                return None if first.moved else "back", []  # a face-down tile is not turned up on so little
            return shown, votes
        if old is None:
            alone = first.touch > BRUSH_SECONDS and all(abs(place.at - at) > LONE_WIDTHS for at in self.backs())
            alone &= not any(other.readings and abs(other.at - place.at) < LONE_WIDTHS for other in self._places)
            if shown == "back" and ((alone and not agreed) or self._is_in_a_new_row(place, first)):
                return WILD, [(WILD, FAINTEST)]  # the one face that looks like a back
            if not (agreed or is_face) and first.value not in (None, "back") and len(votes) > 1:
                return votes[0][0], votes  # a tile, though its readings differ
            return shown, votes
        nudged = abs(complex(*first.at) - old.at) < SAME_PLACE_WIDTHS / 2 and in_line(first.angle, old.angle)
        if shown == WILD != old.value and nudged and first.moved and ("back" in tally or self._is_beside_a_back(place)):
            return "back", []  # it is being turned over
        if is_face and ((nudged and not old.borne_out) or not first.moved):
            return old.value, votes  # the same tile, read again
        handled = unwatched or first.touch > 0 or self.hands.were_about(place.first_read, place.covered_at)
        handled |= not old.touched and place.first_read - old.seen < GLIMPSE_SECONDS
        if handled and is_face and shown != old.value and first.value is None:
            return None, votes
        if handled and agreed:
            return shown, votes
        if (
            handled
            and (first.moved or (first.again and shown is None))
            and all(reading.value != old.value for reading in readings)
        ):
            return shown if shown == "back" else None, votes  # something happened to it, and most often it has gone
        return old.value, votes

    def _is_beside_a_back(self, place: _Place) -> bool:
        beside = (other for other in self._places if 0 < abs(other.at - place.at) < 1.5 * OVERLAP_WIDTHS)
        return any(o.back_since is not None or any(seen.value == "back" for seen in o.readings) for o in beside)

    def _is_in_a_new_row(self, place: _Place, first: Sighting) -> bool:
        """Nobody lays a tile face down in line with ones that they lay face up."""

        def is_new_face(other: _Place) -> bool:
            faces = [seen for seen in other.readings if seen.value not in (None, "back")]
            if tile := other.tile:
                is_new, angle = abs(tile.seen - place.first_read) < READ_SECONDS and tile.borne_out, tile.angle
            else:
                is_new = other.back_since is None and 2 * len(faces) > len(other.readings)
                angle = faces[0].angle if faces else 0
            return is_new and in_line(angle, first.angle)

        beside = (other for other in self._places if OVERLAP_WIDTHS < abs(other.at - place.at) < 1.5 * OVERLAP_WIDTHS)
        return any(map(is_new_face, beside))

    def _displace(self, new: Tile) -> None:
        """Tiles do not lie on each other, so one that the new one overlaps has gone."""
        for place in self._places:
            if (old := place.tile) and old.seen < new.seen and abs(old.at - new.at) < OVERLAP_WIDTHS:
                old.gone, old.covered, place.tile = new.landed - VOTE_SECONDS, False, None
                self._left.append(old)

    def _was_pushed(self, new: Tile) -> bool:
        """If a tile that has just gone is this one, it takes the new one's place."""
        same = [old for old in self._left if self.is_pushed(old, new)]
        if not same:
            return False
        self.merge(min(same, key=lambda old: abs(old.at - new.at)), new)
        return True

    def is_pushed(self, old: Tile, new: Tile) -> bool:
        if old.gone is None or new.unwatched or old.value != new.value or abs(old.at - new.at) > NUDGE_WIDTHS:
            return False
        start, end = sorted((old.gone, new.landed))
        if start < (self.clear_since or 0) + OPENING_SECONDS:
            return False
        return end - start < NUDGE_SECONDS and (
            end - start < VOTE_SECONDS or self.hands.stayed(start, end - VOTE_SECONDS)
        )

    def forget(self, tile: Tile, gone: float) -> None:
        """Its set has gone, so we must have missed its going."""
        tile.gone = gone
        for place in self._places:
            place.tile = None if place.tile is tile else place.tile

    def merge(self, old: Tile, new: Tile) -> None:
        for place in self._places:
            place.tile = old if place.tile is new else place.tile
        old.at, old.angle, old.gone, old.taker, old.turned_over = new.at, new.angle, None, None, False


def in_line(angle: float, other: float) -> bool:
    return abs((angle - other + 90) % 180 - 90) < ROW_DEGREES


def _when(place: _Place, first: Sighting) -> float:
    """When the change was made. Fingers that brushed a tile some time ago have nothing to do with its going."""
    earliest = place.first_read - READ_SECONDS
    if place.first_read - place.covered_at < READ_SECONDS:
        earliest = min(earliest, place.covered_since)
    if first.touched_at is None or (place.tile and first.touched_at < earliest):
        return place.first_read
    return first.touched_at


def _is_due(place: _Place, t: float) -> bool:
    values = [reading.value for reading in place.readings]
    return len(set(values)) < len(values) or len(values) > 2 or t - place.last_read > VOTE_SECONDS


def _arm(sighting: Sighting) -> complex | None:
    return complex(*sighting.arm) if sighting.arm else None
