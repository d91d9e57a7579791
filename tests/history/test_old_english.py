"""The English that formats 1 and 2 stored becomes ids and values, once."""

import pytest

from companion.history.storage import old_english
from companion.history.storage.old_english import upgraded
from companion.language import for_log, logged
from companion.language.messages import TEMPLATES

FIVE, EIGHT = logged.A_NUMBER(piece=5), logged.AN_NUMBER(piece=8)
STRAIGHT, PAIRS = logged.A_STRAIGHT(size=4), logged.RUNNING_PAIRS(pairs=2)


@pytest.mark.parametrize(
    ("english", "message"),
    [
        ("That pile needs a 5, not an 8.", logged.PILE_NEEDS(needs=FIVE, card=EIGHT)),
        (
            "That is a straight of 4 up to a 5, and it has to match or beat a straight of 4 up to an 8.",
            logged.MATCH_OR_BEAT(
                new=logged.UP_TO(shape=STRAIGHT, top=FIVE), last=logged.UP_TO(shape=STRAIGHT, top=EIGHT)
            ),
        ),
        (
            "This trick needs a straight of 4 or 2 running pairs, not a pair.",
            logged.TRICK_NEEDS(wanted=logged.EITHER(one=STRAIGHT, other=PAIRS), laid=logged.A_PAIR()),
        ),
        (
            "I took a wild's set to be 3, wild, a tile: one tile was hard to read.",
            logged.MISREAD_TILE(name="a wild", tiles=[3, logged.WILD(), logged.A_TILE()]),
        ),
        ("That makes a fifth wild in this round, and there are only four.", logged.FIFTH_WILD()),
        ("I took that for a 3.", "I took that for a 3."),
        ("That pile needs a nap, not an 8.", "That pile needs a nap, not an 8."),
    ],
)
def test_old_english_becomes_the_message_that_would_be_stored_today(english, message):
    note = upgraded("note", {"round": 1, "text": english, "seat": None})
    assert note == {"round": 1, "text": for_log(message), "seat": None}
    assert upgraded("note", note) == note


def test_every_old_message_can_still_be_worded():
    """So none may be removed from `logged`, or be given a new blank."""
    wordings = old_english.SENTENCES | old_english.PARTS
    wordings |= {message_id: "" for message_id in (*old_english.ANSWERS.values(), *old_english.TILES.values())}
    for message_id, wording in wordings.items():
        assert TEMPLATES[message_id](**{name: 1 for name, _ in old_english.BLANK.findall(wording)})


@pytest.mark.parametrize(
    ("question", "last", "answer"),
    [
        ("The cards have been gathered. Who won that round?", "Nobody", "nobody"),
        ("Who played 7, 7?", "Nobody, or it was taken back", "nobody_or_taken_back"),
    ],
)
def test_a_player_called_nobody_keeps_the_name(question, last, answer):
    asked = upgraded("question", {"text": question, "options": [{"label": "Nobody"}, {"label": last}]})
    assert asked["options"] == [{"label": "Nobody"}, {"label": {"id": answer}}]


@pytest.mark.parametrize(
    "data", [None, {"tally": None}, {"text": 3, "options": 4}, {"reason": ["Yes"], "options": [1]}]
)
def test_damaged_data_is_left_as_it_is(data):
    assert all(upgraded(kind, data) == data for kind in old_english.KINDS)
