"""The one owner of what may be seen while people hold cards, in pixels and in readings alike.

Whatever the camera sees counts as somebody's hand until the referee has named its place as a pile in play. Screens,
reports and stored pictures get such piles and nothing else, and the whole picture is sharp only while no round can be
under way. The server gives out no picture that is not `Cleared` here.
"""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from companion.games.core import Json
from companion.history import Match
from companion.images import Picture
from companion.referee.interpreter import Label
from companion.tracking.looks import Look, Sighting, Value, is_face
from companion.tracking.tape import remapped
from companion.vision import views
from companion.vision.views import Cutting, Window

ON_A_PILE_WIDTHS = 0.35  # from a named place to the middle of its top piece
SAME_PLACE_WIDTHS = 0.5  # between two readings of one piece
KEPT_READINGS = 20_000  # those of several long rounds
VIEW_WIDTH, GLIMPSE_WIDTH, LESSON_WIDTH = 1280, 320, 1600  # pixels
AIMING_DETAIL = 96  # pixels across the whole picture: enough to aim by, and too few to make out a card
FROSTED_DETAIL = 20  # behind the piles, where nothing needs to be made out
VIEW_SECONDS = 0.3  # one drawing of the piles serves every screen for this long


class Cleared(bytes):
    """A JPEG in which no hand can be made out."""


class Pile(NamedTuple):
    """The top piece of a pile in play."""

    cutting: Cutting
    label: Label


class Scene(NamedTuple):
    """What a camera has before it. Its frame shows hands and all, so it goes nowhere but to `Privacy`."""

    frame: Picture
    piles: Sequence[Pile] = ()
    close_up: Window | None = None  # of the part in which piles have lain

    @property
    def cuttings(self) -> list[Cutting]:
        return [pile.cutting for pile in self.piles]


@dataclass
class Read:
    """One reading of a face."""

    t: float
    at: complex
    sighting: Sighting
    in_play: bool = False


class InPlay:
    """Tells one camera's readings of piles from its readings of hands."""

    def __init__(self) -> None:
        self._all: deque[Read] = deque(maxlen=KEPT_READINGS)
        self._held: list[Read] = []  # what still lies, or is held, at a place that has no name

    def add(self, look: Look) -> None:
        for read in self._all if look.remap else ():
            read.at = remapped(read.at, look.remap)
        for seen in look.sightings:
            at = complex(*seen.at)
            if not seen.again:
                gone = (r for r in self._held if abs(r.at - at) < SAME_PLACE_WIDTHS and r.sighting.value != seen.value)
                self._let_go(list(gone))
            if is_face(seen.value):
                self._all.append(read := Read(look.t, at, seen))
                self._held.append(read)

    def name(self, places: Sequence[complex]) -> list[Read]:
        """The referee says that these places are in play. Gives the readings that this has cleared."""
        cleared = [read for read in self._held if any(abs(read.at - at) < SAME_PLACE_WIDTHS for at in places)]
        for read in cleared:
            read.in_play = True
        self._let_go(cleared)
        return cleared

    def _let_go(self, reads: list[Read]) -> None:
        if reads:
            self._held = [read for read in self._held if not any(read is other for other in reads)]

    def cleared(self, looks: Iterable[Look]) -> Iterator[Look]:
        """The same looks, without a reading of any face that was never in play."""
        later: deque[Read] = deque(self._all)
        earlier: defaultdict[Value | None, list[Read]] = defaultdict(list)

        def in_play(seen: Sighting) -> bool:
            there = (r for r in reversed(earlier[seen.value]) if abs(r.at - complex(*seen.at)) < SAME_PLACE_WIDTHS)
            return next((read.in_play for read in there), False)

        for look in looks:
            while later and later[0].t <= look.t:
                earlier[later[0].sighting.value].append(later.popleft())
            # The odds of a back or a bare place may name the face that it nearly was.
            blank = (seen if is_face(seen.value) else replace(seen, odds=()) for seen in look.sightings)
            kept = (seen for seen in blank if not is_face(seen.value) or in_play(seen))
            yield replace(look, sightings=tuple(replace(seen, glimpsed=()) for seen in kept))  # some were only held


def piles_among(cuttings: Iterable[tuple[complex, Cutting]], labels: Sequence[Label]) -> list[Pile]:
    """Of these pieces, each with its place on the table, those that lie on a pile in play."""
    return [
        Pile(cutting, label) for at, cutting in cuttings for label in labels if abs(at - label.at) < ON_A_PILE_WIDTHS
    ]


def drawn_on_frosted(scene: Scene, draw: Callable[[Picture], Picture]) -> Cleared:
    """`draw` gets the piles on a frosted frame of full size, and adds lines and words to it."""
    ground = views.blurred(scene.frame, FROSTED_DETAIL, max(scene.frame.shape))
    return _cleared(views.shrunk(draw(views.pasted(ground, Window.whole(scene.frame), scene.cuttings)), VIEW_WIDTH))


class Privacy:
    """Makes every picture of the table that the server gives out."""

    def __init__(self, match: Callable[[], Match | None], refereeing: Callable[[], bool]) -> None:
        self._match, self._refereeing = match, refereeing
        self._view: tuple[Cleared, float] | None = None

    @property
    def hands_hidden(self) -> bool:
        """Cards are dealt before anyone knows of it: before the first move, and before the referee sees a stock."""
        if self._refereeing():
            return True
        if (match := self._match()) is None:
            return False
        with match.reading() as ledger:
            return not (ledger.over or ledger.rounds[-1].tally)

    def whole(self, scene: Scene) -> Cleared:
        if not self._refereeing():
            return self._as_sharp_as_may_be(scene.frame, VIEW_WIDTH)
        ground = views.blurred(scene.frame, FROSTED_DETAIL, VIEW_WIDTH)
        return _cleared(views.labelled(ground, Window.whole(scene.frame), scene.cuttings))

    def glimpse(self, frame: Picture) -> Cleared:
        """For telling one camera from another."""
        return self._as_sharp_as_may_be(frame, GLIMPSE_WIDTH)

    def _as_sharp_as_may_be(self, frame: Picture, widest: int) -> Cleared:
        hidden = self.hands_hidden
        return _cleared(views.blurred(frame, AIMING_DETAIL, widest) if hidden else views.shrunk(frame, widest))

    def piles(self, scene: Callable[[], Scene | None]) -> Cleared | None:
        if not self._refereeing():
            return None
        if (view := self._view) and time.monotonic() - view[1] < VIEW_SECONDS:
            return view[0]
        if not (now := scene()):
            return None
        window = now.close_up or Window.whole(now.frame)
        picture = _cleared(views.labelled(views.plain(window, VIEW_WIDTH), window, now.cuttings))
        self._view = picture, time.monotonic()
        return picture

    def readings(self, scene: Scene) -> list[Json]:
        return [
            {"corners": cutting.reading.corners.round().tolist(), "value": cutting.reading.value}
            | {"label": label.text, "stock_of": label.stock_of}
            for cutting, label in scene.piles
        ]

    def to_teach_from(self, scene: Scene | None) -> Picture | None:
        return scene.frame if scene and not self.hands_hidden else None

    def lesson(self, picture: Picture, from_camera: bool) -> Cleared | None:
        """A photo is its sender's own. The camera's picture may date from just after a deal that we knew nothing of."""
        return None if from_camera and self.hands_hidden else _cleared(views.shrunk(picture, LESSON_WIDTH))


def _cleared(picture: Picture) -> Cleared:
    return Cleared(views.jpeg(picture))
