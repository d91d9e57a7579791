"""What families do between their moves is no move and no foul, and loses nothing of the table."""

from dataclasses import replace

import pytest

from companion.simulation.scoring import score
from companion.simulation.script import CALM
from companion.simulation.skipbo import HABITS
from companion.simulation.trials import trial

FAMILIES = [tuple(sorted(HABITS)[n::4]) for n in range(4)]


@pytest.mark.slow
@pytest.mark.parametrize("habits", FAMILIES, ids=map(", ".join, FAMILIES))
def test_a_family_with_these_habits_is_followed(habits):
    one = score(*trial("skipbo", 1, manner=replace(CALM, habits=habits, habitual=0.5), players=2, stock=4))
    assert (one.exact, one.false_alarms, one.wrong_moves) == (True, [], 0)
