"""What happens between rounds of Skip-Bo: gathering, shuffling and the next deal."""

from companion.games.skipbo import State
from companion.simulation.script import Piece
from companion.simulation.skipbo.acting import face
from companion.simulation.skipbo.piles import Piles

SHUFFLES = 4
DEAL_PASSES = 2  # stocks are dealt in packets, to keep a film short


def set_out(piles: Piles, start: State) -> None:
    """The table as it is when a recording starts after the deal."""
    piles.add(piles.draw, *["back"] * 4)
    for pile, stock in zip(piles.stocks, start.stocks, strict=True):
        piles.add(pile, *["back"] * (stock.left - 1), face(stock.top))


def gather_and_deal(piles: Piles, start: State) -> None:
    stage, rng = piles.stage, piles.stage.rng
    dealer, heap = (start.turn - 1) % start.players, [stage.new_place() for _ in range(3)]
    for pile in piles.all():
        if cards := piles.cards(pile):
            place, card = rng.choice(heap), Piece(cards[-1].value, stage.scatter(45), rng.uniform(0, 360))
            stage.go(dealer, cards[-1].at)
            stage.arrange(pile.place, [])
            stage.go(dealer, card.at, [card._replace(at=0)])
            stage.put(place, card)
    for _ in range(SHUFFLES):
        stage.go(dealer, stage.scatter(60))
        for place in heap:
            stage.arrange(place, [Piece("back", stage.scatter(50), rng.uniform(0, 360)) for _ in range(4)])
        stage.wait(0.3, 0.8)
    for place in heap:
        stage.arrange(place, [])
    deck = [Piece("back", 0, stage.seats[dealer].turn)]
    stage.withdraw(deck)
    stage.wait(1, 3)
    for dealt in range(DEAL_PASSES):
        for pile, stock in zip(piles.stocks, start.stocks, strict=True):
            stage.go(dealer, pile.slot, deck)
            piles.add(pile, *["back"] * len(range(dealt, stock.left, DEAL_PASSES)))
            stage.wait(0.2, 0.5)
    stage.go(dealer, piles.draw.slot, deck)
    piles.add(piles.draw, *["back"] * 4)
    for seat in rng.sample(range(start.players), start.players):
        pile = piles.stocks[seat]
        stage.go(seat, piles.top_spot(pile))
        stage.wait(0.3, 0.6)
        piles.cards(pile).pop()
        piles.add(pile, face(start.stocks[seat].top))
    stage.withdraw()
