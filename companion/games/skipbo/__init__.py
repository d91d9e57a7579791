"""Skip-Bo, as far as it can be seen on the table: hands are never known."""

from companion.games.skipbo.adjusting import adjust, follows_from
from companion.games.skipbo.checking import check, excuse
from companion.games.skipbo.playing import let_stand, play
from companion.games.skipbo.records import MOVE_KEYS, choices, pieces_in, read_move, shown_in, start, write_move
from companion.games.skipbo.scoring import next_opener, outcome
from companion.games.skipbo.showing import describe, describe_patch, remedy, view
from companion.games.skipbo.table import (
    HAND,
    NO_PILE,
    PILES,
    SEATS,
    STOCK,
    SWITCHES,
    Action,
    BuildingPile,
    Move,
    Pass,
    Penalty,
    Place,
    State,
    Stock,
    build,
    discard,
)

__all__ = [
    "HAND", "MOVE_KEYS", "NO_PILE", "PILES", "SEATS", "STOCK", "SWITCHES",
    "Action", "BuildingPile", "Move", "Pass", "Penalty", "Place", "State", "Stock",
    "adjust", "build", "check", "choices", "describe", "describe_patch", "discard", "excuse", "follows_from",
    "let_stand", "next_opener", "outcome", "pieces_in", "play", "read_move", "remedy", "shown_in", "start",
    "view", "write_move",
]  # fmt: skip
