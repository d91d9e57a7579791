"""Learning a deck or a set of tiles from one photo of its values in order."""

import logging
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from companion import memory
from companion.drawing.cards import CARD_VALUES
from companion.drawing.tiles import TILE_VALUES
from companion.errors import BadInput
from companion.games import catalog
from companion.images import Numbers, Picture
from companion.language import joined, phrase
from companion.teaching.finding import Found, find_pieces
from companion.teaching.fitting import learn_to_find, learn_to_read
from companion.teaching.order import in_rows
from companion.teaching.scenes import SEEN_WIDTHS, Scene, Scenes, faces_of
from companion.teaching.taps import with_taps
from companion.tracking.looks import Point, Value
from companion.vision.annotate import annotated
from companion.vision.reading.deck import Deck, Outdated
from companion.vision.reading.readings import Reading, name_pieces, read_window

PLURALS = {"card": phrase("cards"), "tile": phrase("tiles")}
VALUES = {"card": CARD_VALUES, "tile": TILE_VALUES}
THINNEST = 25  # length over width; one row of all the pieces is about 12
LESSON_SCENES = 600
EXAM_SCENES = 50
BETTER_BY = 0.01  # of the pieces in the exam
SURE = 0.8  # confidence at which the shipped reader's opinion of the photo counts
TURNED_BY = 4  # more values that must agree before we take the photo to be on its side
MUDDLED = 0.15  # the share of a value's views read as another, at which the report names the pair
Marks = Counter[tuple[Value, Value | None]]  # how often each value was read as each, or overlooked
log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Lesson:
    deck: Deck | None  # None if the photo would not do; the report says why
    report: str
    picture: Picture  # the photo with the pieces outlined
    corners: list[Numbers]  # of each piece, in reading order
    expected: int
    accuracy: float | None = None  # on simulated tables that were not learned from
    accuracy_before: float | None = None  # the shipped models on the same tables

    @property
    def found(self) -> int:
        return len(self.corners)


def teach(photo: Picture, game: str, points: Sequence[Point] | None = None) -> Lesson:
    """`points` are taps: one on a missed piece adds it, and one on something wrongly outlined takes it away."""
    if max(photo.shape[:2]) > THINNEST * min(photo.shape[:2]):
        raise BadInput(phrase("That picture is too long and thin to show a deck. Lay the pieces in two or three rows."))
    entry = catalog.find(game)
    kind, values = entry.piece, VALUES[entry.piece]
    pieces = in_rows(with_taps(photo, find_pieces(photo, kind, len(values)), points or ()))
    if len(pieces) != len(values):
        report = phrase(
            "Found {found}, not {wanted}: the photo must show 1 to {highest} in rows, then the wild, then a back.",
            found=_counted(len(pieces), kind),
            wanted=len(values),
            highest=values[-3],
        )
        return _refusal(photo, pieces, report, len(values))
    readings = dict(zip(pieces, name_pieces(photo, [(1.0, piece.corners) for piece in pieces], kind), strict=True))
    pieces = _right_way_up(pieces, readings, values)
    if muddle := _out_of_order([readings[piece] for piece in pieces], values):
        return _refusal(photo, pieces, muddle, len(values))

    deck, before, after = _learn(faces_of(photo, pieces), entry.name)
    shares = _share_right(after), _share_right(before)
    now, then = (f"{share:.1%}" for share in shares)
    result = phrase(
        "On simulated tables, {after} of them are now read right; before, {before}.", after=now, before=then
    )
    report = joined(
        [phrase("Learned {pieces}.", pieces=_counted(len(values), kind)), result, *_advice(after, pieces, kind)]
    )
    corners = [piece.corners for piece in pieces]
    picture = annotated(photo, zip(corners, map(str, values), strict=True))
    return Lesson(deck, report, picture, corners, len(values), *shares)


def load_deck(path: Path, game: str | None = None) -> Deck:
    """One that was taught with earlier weights is fitted to today's first, which takes as long as teaching did."""
    try:
        return Deck.load(path, game)
    except Outdated as old:
        if len(old.faces) != len(VALUES[catalog.find(old.game).piece]):
            raise
        log.warning("Fitting %s to this version's models. This happens once.", path)
        deck = _learn(old.faces, old.game)[0]
    with suppress(OSError):  # where it cannot be kept, it is fitted again next time
        deck.save(path)
    return deck


def _learn(faces: Sequence[Picture], game: str) -> tuple[Deck, Marks, Marks]:
    """The deck, and its exam's marks before and after."""
    kind = catalog.find(game).piece
    scenes = Scenes(faces, VALUES[kind], kind)
    with ThreadPoolExecutor(2) as pool:  # OpenCV, ONNX Runtime and numpy all let go of Python's lock
        drawn = list(pool.map(scenes.draw, (f"lesson {number}" for number in range(LESSON_SCENES))))
        finding = pool.submit(learn_to_find, drawn)
        deck = Deck(game, *learn_to_read(drawn), finding.result(), faces)
        exam = list(pool.map(scenes.draw, (f"exam {number}" for number in range(EXAM_SCENES))))
        reading_only = replace(deck, finding=None)
        before, after, plainer = pool.map(partial(_examine, exam, kind), (None, deck, reading_only))
    # The shipped finder has seen far more of the world, so it stays unless the new one is clearly better.
    if _share_right(plainer) > _share_right(after) - BETTER_BY:
        deck, after = reading_only, plainer
    del drawn, exam
    memory.trim()
    return deck, before, after


def _counted(number: int, kind: str) -> str:
    if number == 1:
        return phrase("1 card") if kind == "card" else phrase("1 tile")
    return phrase("{number} cards", number=number) if kind == "card" else phrase("{number} tiles", number=number)


def _refusal(photo: Picture, pieces: list[Found], report: str, expected: int) -> Lesson:
    corners = [piece.corners for piece in pieces]
    return Lesson(
        None, report, annotated(photo, ((box, f"#{n}") for n, box in enumerate(corners, 1))), corners, expected
    )


def _right_way_up(pieces: list[Found], readings: dict[Found, Reading], values: Sequence[Value]) -> list[Found]:
    """A phone held flat over a table cannot tell which way is up, but the numerals may."""

    def agreeing(order: list[Found]) -> int:
        return sum(readings[piece].value == value for piece, value in zip(order, values, strict=True))

    turned = max((in_rows(pieces, quarters) for quarters in (1, 2, 3)), key=agreeing)
    return turned if agreeing(turned) >= agreeing(pieces) + TURNED_BY else pieces


def _out_of_order(readings: list[Reading], values: Sequence[Value]) -> str | None:
    """Only a reader that surely sees nearly every number, once each, may contradict the person who laid them."""
    plain = {value for value in values if isinstance(value, int)} - {6, 9}  # those two can be each other's twin
    sure = [reading.value if reading.confidence > SURE and reading.value in plain else None for reading in readings]
    once = {value for value in plain if sure.count(value) == 1}
    strays = [(seen, value) for seen, value in zip(sure, values, strict=True) if seen in once and seen != value]
    if len(once) < len(plain) - 1:
        return None
    if [reading.value for reading in readings[-2:] if reading.confidence > SURE] == ["back", "W"]:
        return phrase("The wild and the back are swapped: lay the wild first, and the back last.")
    if len(strays) < 2:
        return None
    return phrase(
        "The pieces are out of order: the {seen} lies where the {value} belongs.", seen=strays[0][0], value=strays[0][1]
    )


def _examine(scenes: Sequence[Scene], kind: str, deck: Deck | None) -> Marks:
    marks: Marks = Counter()
    for picture, width, pieces, _ in scenes:
        readings = read_window(picture, kind, width, deck=deck)
        for value, corners in pieces:
            near = (reading.value for reading in readings if math.dist(reading.middle, corners.mean(0)) < width / 2)
            marks[value, next(near, None)] += 1
    return marks


def _share_right(marks: Marks) -> float:
    return sum(count for (value, seen), count in marks.items() if value == seen) / marks.total()


def _advice(marks: Marks, pieces: list[Found], kind: str) -> Iterator[str]:
    if np.median([piece.width for piece in pieces]) < SEEN_WIDTHS[1]:
        yield phrase("The {pieces} are small in this photo; a closer one would teach more.", pieces=PLURALS[kind])
    for (value, seen), count in marks.most_common():
        shown = sum(times for (other, _), times in marks.items() if other == value)
        if seen != value and count > max(2, MUDDLED * shown):
            yield (
                phrase("The {value} is often taken for the {seen}.", value=value, seen=seen)
                if seen
                else phrase("The {value} is often overlooked.", value=value)
            )
