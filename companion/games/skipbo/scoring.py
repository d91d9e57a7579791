"""What a round is worth, and who opens the next."""

from companion.games.core import Outcome
from companion.games.scoring import Ending, Rates, score
from companion.games.skipbo.table import State

POINTS_FOR_WINNING = 25
POINTS_A_CARD = 5


def outcome(state: State, lowest_wins: bool | None = None) -> Outcome:
    left = tuple(stock.left for stock in state.stocks)
    ending = Ending(state.over, state.winners, left, state.sides, state.away, state.time_called)
    rates = Rates(POINTS_FOR_WINNING, POINTS_A_CARD)
    return score(ending, rates, state.rules.lowest_wins if lowest_wins is None else lowest_wins)


def next_opener(state: State, opener: int) -> int:
    return state.after(opener)
