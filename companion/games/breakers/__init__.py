"""Skip-Bo Breakers, as far as it can be seen on the table: hands are only counted."""

from companion.games.breakers.adjusting import adjust, follows_from
from companion.games.breakers.checking import check, excuse
from companion.games.breakers.playing import let_stand, next_opener, outcome, play
from companion.games.breakers.records import MOVE_KEYS, choices, pieces_in, read_move, shown_in, start, write_move
from companion.games.breakers.sets import Reading, readings
from companion.games.breakers.showing import describe, describe_patch, remedy, view
from companion.games.breakers.table import SEATS, SWITCHES, Move, State

__all__ = [
    "MOVE_KEYS", "SEATS", "SWITCHES", "Move", "Reading", "State",
    "adjust", "check", "choices", "describe", "describe_patch", "excuse", "follows_from", "let_stand", "next_opener",
    "outcome", "pieces_in", "play", "read_move", "readings", "remedy", "shown_in", "start",
    "view", "write_move",
]  # fmt: skip
