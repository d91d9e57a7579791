"""What physically happens at a simulated table, and the truth about the game played on it.

A spot is a complex number of millimetres from the middle of the picture: real to the right, imaginary down.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from companion.tracking.looks import Value

Spot = complex
Json = dict[str, Any]
CLUTTER = "clutter"  # the value of a mug, a phone or anything else that is no piece


class Piece(NamedTuple):
    value: Value
    at: Spot
    turn: float  # degrees clockwise from upright in the picture


class Change(NamedTuple):
    """From `t` on, these are the uppermost pieces of one place, top last."""

    t: float
    place: int
    pieces: tuple[Piece, ...]


class Pose(NamedTuple):
    t: float
    tip: Spot
    holds: tuple[Piece, ...] = ()  # carried on the way here; their spots count from the fingertips


class Reach(NamedTuple):
    """One arm, from coming into the picture until it has left."""

    seat: int
    shoulder: Spot
    poses: list[Pose]

    def pose_at(self, t: float) -> Pose:
        before = self.poses[0]
        for after in self.poses:
            if after.t > t:
                share = max(0.0, t - before.t) / max(after.t - before.t, 1e-9)
                eased = share * share * (3 - 2 * share)
                return Pose(t, before.tip + (after.tip - before.tip) * eased, after.holds)
            before = after
        return before


@dataclass
class Span:
    start: float
    end: float


class Seat(NamedTuple):
    at: Spot  # the middle of this player's piles or sets
    out: Spot  # of length one, from the table towards the player
    turn: float  # degrees by which a piece is turned to face them
    edge: Spot  # where they sit at the picture's edge

    def spot(self, right: float, back: float = 0) -> Spot:
        """Millimetres to the player's right, and back towards them."""
        return self.at + self.out * complex(back, -right)


@dataclass(frozen=True)
class Seating:
    size: Spot  # of all that the camera sees
    seats: tuple[Seat, ...]
    areas: tuple[tuple[Spot, ...], ...]
    centre: tuple[Spot, ...] | None

    def entry(self, inside: Spot, outside: Spot) -> Spot:
        """Where the line between two spots leaves the picture."""
        step = outside - inside
        shares = [
            (half - start if along > 0 else -half - start) / along
            for start, along, half in (
                (inside.real, step.real, self.size.real / 2),
                (inside.imag, step.imag, self.size.imag / 2),
            )
            if along
        ]
        return inside + step * min(shares)


@dataclass
class Script:
    """One or more rounds. Each truth has the form of a check film's truth file; docs/simulation.md lists its extras."""

    kind: str  # "card" or "tile"
    piece_width: float
    seating: Seating
    changes: list[Change] = field(default_factory=list)
    reaches: list[Reach] = field(default_factory=list)
    veils: list[tuple[int, Span]] = field(default_factory=list)  # places that are hidden after a landing
    rows: list[tuple[float, tuple[Piece, ...]]] = field(default_factory=list)  # laid out to be counted, with when
    blind: list[Span] = field(default_factory=list)
    truths: list[Json] = field(default_factory=list)
    seconds: float = 0.0

    def reaches_target(self, target: int) -> bool:
        return bool(max(map(sum, zip(*(truth["points"] for truth in self.truths), strict=True))) >= target)


@dataclass(frozen=True)
class Manner:
    """How a table behaves. Each figure is a chance; every table draws its own habits from them."""

    fouls: float = 1.0  # times the game's usual rate: about three a round
    standing: float = 0.3  # that a foul is not taken back
    take_backs: float = 0.01  # of a legal play
    hidden: float = 0.05  # that a landing is not seen until later
    hurried: float = 0.5  # that a run goes down under one hand, or a set tile by tile
    packets: float = 0.2  # that a hurried run goes down in one touch
    loose: float = 0.5  # of untidy habits: fanned discards, late flips, sets in the middle, leads before the sweep
    fidgets: float = 0.15  # a turn, of an idle hand, a tidied pile or clutter
    blocked: float = 0.25  # a round, that the lens is blocked for some seconds
    miscounts: float = 0.0  # a deal, that somebody gets a piece too many or too few
    counts: float = 0.0  # a round, that the losers count what they have left on the table
    habits: tuple[str, ...] = ()  # the names of the game's further habits that this family has
    habitual: float = 0.1  # a turn, of each of them


NATURAL = Manner()
COUNTING = Manner(miscounts=0.1, counts=1)
CALM = Manner(fouls=0, standing=0, take_backs=0, hidden=0, hurried=0, loose=0, fidgets=0, blocked=0)
