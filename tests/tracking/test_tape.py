"""What a round's tape starts with when it is cut."""

from companion.tracking.looks import Look, Sighting
from companion.tracking.tape import cut

TAPE = [
    Look(1, (Sighting((0, 0), 8), Sighting((3, 0), "back"), Sighting((6, 0), 2))),
    Look(2, (Sighting((6, 0), None),)),
    Look(9, (Sighting((9, 0), 5),)),
    Look(12, (Sighting((9, 0), 6),)),
]


def values(tape):
    return [(look.t, [seen.value for seen in look.sightings if not seen.again]) for look in tape]


def test_it_starts_with_what_lay_there():
    assert values(cut(TAPE, 10)) == [(10, [8, "back", 5]), (12, [6])]


def test_no_face_outlasts_a_shuffle():
    assert values(cut(TAPE, 10, shuffled=7)) == [(10, ["back", 5]), (12, [6])]
