"""What a round is worth, and who opens the next."""

from companion.games.core import Outcome
from companion.games.skipbo.table import State

POINTS_FOR_WINNING = 25
POINTS_A_CARD = 5


def outcome(state: State) -> Outcome:
    left = tuple(stock.left for stock in state.stocks)
    if not state.winners:
        return Outcome(state.stuck, (), left, (0,) * state.players)
    cards = sum(count for seat, count in enumerate(left) if seat not in state.winners)
    won = POINTS_FOR_WINNING + POINTS_A_CARD * cards
    points = tuple(won if seat in state.winners else 0 for seat in range(state.players))
    working = f"{POINTS_FOR_WINNING} + {POINTS_A_CARD} \N{MULTIPLICATION SIGN} {cards} = {won}"
    return Outcome(True, state.winners, left, points, working)


def next_opener(state: State, opener: int) -> int:
    return state.after(opener)
