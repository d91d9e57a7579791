"""The shapes of what an export holds: players, matches, and each kind of event."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType, field

from companion.errors import BadInput
from companion.history.log.events import Event
from companion.shapes import Count, Object, Shape, Text, one_of, read, shown

MOST_EVENTS = 200_000  # in one match; a long one has some thousands
LARGEST_NUMBER = 10**9
YEARS = range(1970, 3000)  # from a computer whose clock was never set, to the last that Windows can show
A_TIME = "a time like 2026-01-31T19:30:00.000Z"

Id = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{1,64}\Z", description="up to 64 letters, digits, - and _")]
Time = Annotated[str, Meta(pattern=r"(?a)\A\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z\Z", description=A_TIME)]
Seconds = Annotated[float, Meta(ge=-10 * LARGEST_NUMBER, le=10 * LARGEST_NUMBER)]


class Message(Shape):
    id: Id
    values: "dict[str, int | Text | Message | list[int | Text | Message]]" = field(default_factory=dict)


Words = Text | Message


class Player(Shape):
    id: Id
    name: Text
    merged_into: Text | None
    merged_via: Text | UnsetType = UNSET


class Match(Shape):
    id: Id
    game: Text
    deleted_at: Time | None
    events: list[Any]


class Head(Shape, forbid_unknown_fields=False):
    format: Count
    players: list[Player]
    matches: list[Any]


class WrittenEvent(Shape, kw_only=True):
    id: int
    act: int
    at: Time
    t: Seconds | None = None
    author: Literal["camera", "table"]
    kind: Text
    key: Text | None = None
    data: Object


class Plan(Shape):
    players: list[Id]
    setup: Object


class Seating(Plan):
    planned: Plan | UnsetType = UNSET
    first: Count = UNSET
    carried: dict[str, Count] = field(default_factory=dict)


class InRound(Shape):
    round: int


class Deal(InRound):
    players: list[Id]
    setup: Object
    joined: int = 0
    renamed: bool = False


class AnyStep(Shape, kw_only=True):
    move: Object | UnsetType = UNSET
    patch: Object | UnsetType = UNSET
    standing: bool = False


class Step(AnyStep, kw_only=True):
    round: int
    before: int | UnsetType = UNSET
    final: bool = False
    counted: list[int] = field(default_factory=list)


class OfferedStep(AnyStep, kw_only=True):
    t: Seconds | None


class Retract(InRound):
    steps: Annotated[list[int], Meta(min_length=1, description="a list of steps")]


class Foul(InRound):
    move: Object
    code: Text
    reason: Words


class Option(Shape):
    label: Words
    retract: list[Annotated[int, Meta(ge=0, le=MOST_EVENTS)]]
    add: list[OfferedStep]
    settles: bool
    left: int | UnsetType = UNSET


class Question(InRound):
    text: Words
    options: list[Option]
    seat: int | UnsetType = UNSET
    likeliest: int | UnsetType = UNSET
    winners: list[Id] = field(default_factory=list)


class Close(InRound):
    event: int
    how: Text
    option: int | UnsetType = UNSET


class Note(InRound):
    text: Words
    seat: int | None


class Doubt(InRound):
    unsure: bool


class Counted(InRound):
    seat: int
    left: int


class Points(Shape):
    winners: list[Count]
    left: list[Count]
    points: list[Count]
    working: Words
    unsure: bool
    checked: bool = False
    lowest_wins: bool = False
    written: bool = False
    time: bool = False
    away: list[int] = field(default_factory=list)
    to_count: list[int] = field(default_factory=list)
    reckoned: list[int] = field(default_factory=list)


class Tally(InRound):
    tally: Points | None


class Pause(Shape):
    paused: bool


class Finish(Shape):
    winners: list[Id] = field(default_factory=list)


class Source(Shape):
    kind: Literal["sheet", "paper", "app", "csv"]
    file: Text
    started_at: Time
    day_only: bool
    players: dict[str, Id]
    carried: dict[str, int]
    scores: Annotated[list[dict[str, int]], Meta(min_length=1, description="a list of rounds")]
    rounds: list[Text]
    ending: Text


class Revisit(Shape):
    act: int


KINDS: dict[str, type[Shape]] = {
    **{
        kind.__name__.lower(): kind
        for kind in (Seating, Deal, Step, Retract, Foul, Question, Close, Note, Doubt, Source)
    },
    **{"count": Counted, "tally": Tally, "pause": Pause, "finish": Finish, "undo": Revisit, "redo": Revisit},
}


def read_event(written: Any) -> Event:
    event = read(written, WrittenEvent, "event")
    check_time(event.at, "at")
    read(event.data, KINDS[one_of(event.kind, KINDS, "a kind of event")], "data")
    return as_event(written)


def as_event(written: Mapping[str, Any]) -> Event:
    return Event._make(map(written.get, Event._fields))


def check_time(time: str, name: str) -> None:
    try:
        if datetime.fromisoformat(time).year in YEARS:
            return
    except ValueError:
        pass
    raise BadInput(f'"{name}" must be {A_TIME}, not {shown(time)}.')
