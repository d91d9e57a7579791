"""Learning a deck or a set of tiles from one photo of its values in order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from companion import catalog
from companion.drawing.cards import CARD_VALUES
from companion.drawing.tiles import TILE_VALUES
from companion.images import Numbers, Picture
from companion.sightings import Point, Value
from companion.vision.annotate import annotated
from companion.vision.crops import LABELS, NOTHING
from companion.vision.deck import Deck, describe
from companion.vision.models import load_models
from companion.vision.reading import Reading, name_pieces
from companion.vision.teach.finding import TURNS, Found, find_pieces
from companion.vision.teach.fitting import fit
from companion.vision.teach.order import in_rows
from companion.vision.teach.taps import with_taps
from companion.vision.teach.views import SEEN_WIDTHS, Views

VALUES = {"card": CARD_VALUES, "tile": TILE_VALUES}
LESSON_CROPS = 9000
EXAM_CROPS = 800
TRUSTED = (0.75, 0.95)  # the shipped reader has no say below this share right, and a full one above that
SURE = 0.8  # confidence at which the shipped reader's opinion of the photo counts
TURNED_BY = 4  # more values that must agree before we take the photo to be on its side
MUDDLED = 0.15  # the share of a value's views read as another, at which the report names the pair


@dataclass(frozen=True, eq=False)
class Lesson:
    deck: Deck | None  # None if the photo would not do; the report says why
    report: str
    picture: Picture  # the photo with the pieces outlined
    corners: list[Numbers]  # of each piece, in reading order
    expected: int
    accuracy: float | None = None  # on altered views of the photo that were not learned from
    accuracy_before: float | None = None  # the shipped reader on the same views

    @property
    def found(self) -> int:
        return len(self.corners)


def teach(photo: Picture, game: str, points: Sequence[Point] | None = None) -> Lesson:
    """`points` are taps: one on a missed piece adds it, and one on something wrongly outlined takes it away."""
    entry = catalog.find(game)
    kind, values = entry.piece, VALUES[entry.piece]
    pieces = in_rows(with_taps(photo, find_pieces(photo, kind, len(values)), points or ()))
    if len(pieces) != len(values):
        report = (
            f"Found {len(pieces)} {kind}{'s' * (len(pieces) != 1)}, not {len(values)}: "
            f"the photo must show 1 to {values[-3]} in rows, then the wild, then a back."
        )
        return _refusal(photo, pieces, report, len(values))
    readings = dict(zip(pieces, name_pieces(photo, [(1.0, piece.corners) for piece in pieces], kind), strict=True))
    pieces = _right_way_up(pieces, readings, values)
    if muddle := _out_of_order([readings[piece] for piece in pieces], values):
        return _refusal(photo, pieces, muddle, len(values))

    views = Views(photo, pieces, values, kind, seed=0)
    deck = _learn(entry.name, views)
    before, after, muddles = _examine(deck, views)
    result = f"Of altered views of this photo, {after:.1%} are now read right; before, {before:.1%}."
    corners = [piece.corners for piece in pieces]
    picture = annotated(photo, zip(corners, map(str, values), strict=True))
    report = " ".join([f"Learned {len(values)} {kind}s.", result, *muddles, *_advice(pieces, values, kind)])
    return Lesson(deck, report, picture, corners, len(values), after, before)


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
    if len(once) < len(plain) - 1 or len(strays) < 2:
        return None
    return f"The pieces are out of order: the {strays[0][0]} lies where the {strays[0][1]} belongs."


def _learn(game: str, views: Views) -> Deck:
    crops, parts, labels, right = views.crops(LESSON_CROPS), [], [], []
    while batch := list(islice(crops, 256)):
        odds, descriptions = describe([crop for crop, _ in batch], load_models()[1])
        parts.append(descriptions)
        labels += [LABELS.index(value) for _, value in batch]
        right += [
            LABELS[best] == value for best, (_, value) in zip(odds.argmax(1), batch, strict=True) if value != NOTHING
        ]
    head = fit(np.concatenate(parts), np.array(labels), np.random.default_rng(0))
    return Deck(game, head, trust=float(np.interp(np.mean(right), TRUSTED, (0, 1))))


def _examine(deck: Deck, views: Views) -> tuple[float, float, list[str]]:
    """The share of fresh views read right before and after, and a warning for each pair that is often confused."""
    crops, values = zip(*((crop, value) for crop, value in views.crops(EXAM_CROPS) if value != NOTHING), strict=True)
    reader = load_models()[1]
    before, after = (
        Counter(zip(values, (LABELS[best] for best in odds[:, :-1].argmax(1)), strict=True))
        for odds in (reader.odds(crops), deck.odds(crops, reader))
    )
    pairs = {
        tuple(sorted((value, seen), key=LABELS.index))
        for (value, seen), count in after.items()
        if seen != value and count > MUDDLED * values.count(value)
    }
    shares = [sum(tally[value, value] for value in set(values)) / len(values) for tally in (before, after)]
    return shares[0], shares[1], [f"The {one} and the {other} look alike." for one, other in sorted(pairs, key=str)]


def _advice(pieces: list[Found], values: Sequence[Value], kind: str) -> list[str]:
    advice = []
    if np.median([piece.width for piece in pieces]) < SEEN_WIDTHS[1]:
        advice.append(f"The {kind}s are small in this photo; a closer one would teach more.")
    shy = [str(value) for piece, value in zip(pieces, values, strict=True) if len(piece.boxes) < 0.75 * TURNS]
    if shy:
        advice.append(
            f"These are hard to find on this table, so play on one that they stand out from: {', '.join(shy)}."
        )
    return advice
