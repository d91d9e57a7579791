"""What a round is worth, and who opens the next."""

from companion.games.core import Outcome
from companion.games.skipbo.table import State

POINTS_FOR_WINNING = 25
POINTS_A_CARD = 5


def outcome(state: State) -> Outcome:
    left = tuple(stock.left for stock in state.stocks)
    if not state.winners:
        return Outcome(state.stuck, (), left, (0,) * state.players)
    if state.rules.lowest_wins:
        return Outcome(True, state.winners, left, *_own_leftovers(state, left))
    cards = sum(left[seat] for seat in state.in_play if seat not in state.winners)
    won = POINTS_FOR_WINNING + POINTS_A_CARD * cards
    points = tuple(won if seat in state.winners else 0 for seat in range(state.players))
    working = f"{POINTS_FOR_WINNING} + {POINTS_A_CARD} \N{MULTIPLICATION SIGN} {cards} = {won}"
    return Outcome(True, state.winners, left, points, working)


def _own_leftovers(state: State, left: tuple[int, ...]) -> tuple[tuple[int, ...], str]:
    """Each side's points for its own cards, and the working. A side that went out has none that count."""
    cards = {side: 0 if state.is_out(side[0]) else sum(left[seat] for seat in side) for side in state.sides}
    sums = (f"{POINTS_A_CARD} \N{MULTIPLICATION SIGN} {n} = {POINTS_A_CARD * n}" for n in cards.values() if n)
    return tuple(POINTS_A_CARD * cards[side] for side in state.sides), ", ".join(sums)


def next_opener(state: State, opener: int) -> int:
    return state.after(opener)
