from typing import Annotated

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from msgspec import Meta

from companion.errors import BadInput
from companion.games.skipbo.adjusting import Patch
from companion.history.exchange.export_shapes import KINDS
from companion.server.routes.commands import COMMANDS
from companion.server.routes.teaching import Taps
from companion.shapes import Shape, Text, read


class Pile(Shape):
    EACH_KEY = "part of a pile"
    name: Text
    cards: list[Annotated[int, Meta(ge=1, le=12)]] | None = None


@pytest.mark.parametrize(
    ("piles", "said"),
    [
        (7, '"piles" must be a list, not 7.'),
        ([[]], '"piles" must be an object, not [].'),
        ([{}], '"name" is missing.'),
        ([{"name": "a", "top - at `$[9]`": 1}], '"top - at `$[9]`" is not part of a pile; there are name, cards.'),
        ([{"name": "a"}, {"name": "b", "cards": [4, 13]}], '"cards" must be a whole number from 1 to 12, not 13.'),
        ([{"name": "\ud800"}], '"name" must be text, not "\\ud800".'),
    ],
)
def test_a_refusal_is_one_line_that_names_the_key(piles, said):
    with pytest.raises(BadInput) as refusal:
        read(piles, list[Pile], "piles")
    assert str(refusal.value) == said


SHAPES = [Patch, Taps, *KINDS.values(), *COMMANDS.values()]
KEYS = sorted({key for shape in SHAPES for key in shape.__struct_encode_fields__} | {"x - at `$.y`", "\ud800"})
JSON = st.recursive(
    st.sampled_from([None, True, 0, 1.5, 10**30, float("nan"), "", "a", "\ud800"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2),
    max_leaves=5,
)


@pytest.mark.slow
@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(st.data())
def test_any_json_is_taken_or_refused_in_one_line(data):
    shape = data.draw(st.sampled_from(SHAPES))
    value = data.draw(st.dictionaries(st.sampled_from([*shape.__struct_encode_fields__, *KEYS[-2:]]), JSON))
    try:
        assert isinstance(read(value, shape, "body"), shape)
    except BadInput as refusal:
        assert "\n" not in str(refusal) and str(refusal).startswith('"')
