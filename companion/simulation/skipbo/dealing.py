"""What happens between rounds of Skip-Bo: counting, gathering, shuffling and the next deal."""

from itertools import accumulate

from companion.games.skipbo import State
from companion.simulation.counting import lay_out
from companion.simulation.script import Change, Piece
from companion.simulation.skipbo.acting import face
from companion.simulation.skipbo.piles import Pile, Piles
from companion.tracking.looks import Value

ROW_MM, WIDEST_GAP_MM = 360.0, 30.0  # of a stock that is spread out
SHUFFLES = 4
DEAL_PASSES = 2  # stocks are dealt in packets, to keep a film short


def set_out(piles: Piles, start: State) -> None:
    """The table as it is when a recording starts after the deal."""
    piles.add(piles.draw, *["back"] * 4)
    for pile, stock in zip(piles.stocks, start.stocks, strict=True):
        piles.add(pile, *["back"] * (stock.left - 1), face(stock.top))


def count_stock(piles: Piles, seat: int, left: int) -> None:
    """The discards are put aside, and the stock is spread or dealt where they lay."""
    stage, rng = piles.stage, piles.stage.rng
    for pile in (*piles.discards[seat], piles.stocks[seat]):
        if cards := piles.cards(pile):
            stage.go(seat, cards[-1].at)
            stage.wait(0.15, 0.35)
            stage.arrange(pile.place, [])
            if pile is not piles.stocks[seat]:
                stage.go(seat, piles.aside.slot, [cards[-1]._replace(at=0)])
                piles.add(piles.aside, "back")
    values: list[Value] = [*rng.choices(range(1, 13), k=left)] if stage.chance(0.5) else ["back"] * left
    stage.withdraw([Piece("back", 0, stage.seats[seat].turn)])
    (_deal_out if left > 1 and stage.chance(0.5) else _spread)(piles, seat, piles.counted[seat], values)


def _spread(piles: Piles, seat: int, row: Pile, values: list[Value]) -> None:
    stage, rng = piles.stage, piles.stage.rng
    gap = min(WIDEST_GAP_MM, ROW_MM / len(values)) * rng.choice([-1, 1])
    places = list(accumulate(gap * rng.uniform(0.55, 1.45) for _ in values))
    cards = [
        Piece(value, row.seat.spot(right - places[-1] / 2, rng.gauss(0, 3)), row.seat.turn + rng.gauss(0, 4))
        for value, right in zip(values, places, strict=True)
    ]
    stage.go(seat, cards[0].at, [cards[0]._replace(at=0)])
    began = stage.now
    stage.go(seat, cards[-1].at)
    for laid in range(1, len(cards) + 1):
        stage.script.changes.append(
            Change(began + (stage.now - began) * laid / len(cards), row.place, (*cards[:laid],))
        )
    stage.piles[row.place] = cards
    lay_out(stage, cards)


def _deal_out(piles: Piles, seat: int, heap: Pile, values: list[Value]) -> None:
    stage, fetch = piles.stage, piles.stage.rng.uniform(0.1, 0.5)
    for value in values:
        stage.go(seat, heap.seat.spot(-60, 140))
        stage.wait(*((1, 2) if stage.chance(0.02) else (0.8 * fetch, 1.2 * fetch)))
        card = Piece(value, heap.slot + stage.scatter(6), heap.seat.turn + stage.rng.gauss(0, 9))
        stage.go(seat, card.at, [card._replace(at=0)])
        stage.put(heap.place, card)
        stage.wait(0.08, 0.3)
    if stage.chance(stage.manner.fidgets):
        stage.withdraw()
        stage.wait(0.3, 2)
        stage.go(seat, heap.slot)
        stage.wait(0.4, 1.3)
        piles.square_up(heap)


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
