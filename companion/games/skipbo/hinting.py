"""Help for a newcomer, from nothing but what lies open on the table."""

from companion.games.core import Json, spoken
from companion.games.skipbo.checking import check
from companion.games.skipbo.table import STOCK, Move, State, build
from companion.language import tr, translated


def hint(state: State) -> Json | None:
    """That the stock card of the player to move fits, and where. A pile that is there comes before a new one."""
    card = state.stocks[state.turn].top
    if card is None:
        return None
    fitting = [
        pile for pile in range(len(state.builds)) if not check(state, Move(state.turn, STOCK, card, build(pile)))
    ]
    if not fitting:
        return None
    pile = max(fitting, key=lambda pile: state.builds[pile].height)
    words = {"card": translated(spoken(card)), "pile": pile + 1}
    if state.builds[pile].height:
        text = tr("The stock shows {card}, which fits pile {pile}.", **words)
    else:
        text = tr("The stock shows {card}, which can start a new pile.", **words)
    return {"seat": state.turn, "card": card, "pile": pile + 1, "text": text}
