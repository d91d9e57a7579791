"""The foul that docs/changing.md follows through the files."""

from companion.referee.search import probability
from companion.referee.skipbo.costs import costs
from tests.referee.skipbo_table import Table, build, discard


def test_a_nine_on_a_one_is_called_as_the_manual_says_and_clears_when_taken_back():
    table = Table()
    table.lay(0, 1, build())
    table.lay(0, 5, discard(0))
    table.reach(1, (build(), 9))
    assert round(costs.FOUL, 1) == 6.8
    assert probability(table.referee.findings.hypotheses, lambda hyp: hyp.latest().standing) > 0.95
    assert [foul["reason"] for foul in table.match.report()["fouls"]] == ["That pile needs a 2, not a 9."]
    table.reach(1, (build(), 1))
    assert table.fouls == [(1, "out_of_sequence", "taken_back")]
