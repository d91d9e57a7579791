"""A foul says what to do."""

import pytest

from companion.history import Store
from tests.games.tables import lay


def card(value, source="hand", to="build1", seat=0):
    return {"seat": seat, "from": source, "card": value, "to": to}


BUILT = [card(1), card(2), card("W")]


@pytest.mark.parametrize(
    ("game", "moves", "todo", "why"),
    [
        ("skipbo", [*BUILT, card(9)], "Take the 9 back", "That pile needs a 4."),
        ("skipbo", [card(8, "stock")], "Put the 8 back on the stock", "A new pile starts with a 1, not an 8."),
        ("skipbo", [card("W", seat=1)], "Take the wild back", "It is someone else's turn just now."),
        ("skipbo", [card(None, "discard1")], "Put that card back on its pile", "That discard pile is empty."),
        ("skipbo", [{"seat": 1, "pass": True}], "Wait a moment", "It is someone else's turn just now."),
        ("breakers", [lay(0)], "Lay a set", "The lead lays a set, and may not pass."),
        ("breakers", [lay(0, 7, 7), lay(1, 9)], "Take that tile back", "This trick needs a pair, not a single."),
        ("breakers", [lay(0, 7), lay(1, 9, 9)], "Take those tiles back", "This trick needs a single, not a pair."),
    ],
)
def test_a_foul_says_what_to_do_and_why(game, moves, todo, why):
    with Store() as store:
        match = store.new_match(game, ["Ann", "Bo"])
        for move in moves:
            match.enter(move)
        assert [foul["remedy"] for foul in match.snapshot()["fouls"]] == [{"todo": todo, "why": why}]
