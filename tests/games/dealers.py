"""Whole decks in the hands of simple bots. They keep their own piles, to check the rules' against."""

import random
from collections import Counter
from typing import ClassVar

from companion.games import breakers, skipbo

STUCK_TURNS = 300  # without a stock card played


class SkipBoDealer:
    DECK: ClassVar = Counter({**dict.fromkeys(range(1, 13), 12), "W": 18})

    def __init__(self, rng: random.Random, state: skipbo.State):
        self.rng = rng
        self.draw = list(self.DECK.elements())
        rng.shuffle(self.draw)
        self.stocks = [[self.draw.pop() for _ in range(stock.left)] for stock in state.stocks]
        self.hands = [[] for _ in self.stocks]
        self.discards = [[[] for _ in range(4)] for _ in self.stocks]
        self.builds = [[] for _ in range(4)]
        self.deal = {"stocks": [{"seat": seat, "top": stock[-1]} for seat, stock in enumerate(self.stocks)]}
        self._drawn, self._idle = False, 0

    def pieces(self):
        piles = [self.draw, *self.stocks, *self.hands, *self.builds, *(pile for own in self.discards for pile in own)]
        return Counter(card for pile in piles for card in pile)

    def move(self, state):
        """Make a legal move with real cards, and give it as it is written. None: the round is stuck."""
        seat, hand = state.turn, self.hands[state.turn]
        if not self._drawn or not hand:
            hand += [self.draw.pop() for _ in range(min(5 - len(hand), len(self.draw)))]
        self._drawn = True
        sources = [("stock", owner, self.stocks[owner], -1) for owner in state.sides[seat]]
        sources += [("hand", seat, hand, place) for place in range(len(hand))]
        sources += [(f"discard{n + 1}", own, self.discards[own][n], -1) for own in state.sides[seat] for n in range(4)]
        for name, owner, cards, place in sources:
            for number, pile in enumerate(self.builds, 1):
                if cards and self._fits(state.rules, cards[place], pile):
                    pile.append(card := cards.pop(place))
                    if len(pile) == state.rules.piles_end_at:
                        self.draw[:0] = self.rng.sample(pile, len(pile))
                        pile.clear()
                    self._idle *= name != "stock"
                    reveal = cards[-1] if name == "stock" and cards else None
                    route = {"from": name, "card": card, "to": f"build{number}"}
                    return {"seat": seat, **route, "reveal": reveal, "owner": owner}
        self._drawn, self._idle = False, self._idle + 1
        if self._idle > STUCK_TURNS:
            return None
        allowed = [card for card in hand if card != "W" or state.rules.discard_wilds]
        if not allowed or state.uncovered:  # these bots do not plan, so they may be left with no legal discard
            return {"seat": seat, "pass": True}
        card, pile = self.rng.choice(allowed), self.rng.randrange(4)
        hand.remove(card)
        self.discards[seat][pile].append(card)
        return {"seat": seat, "from": "hand", "card": card, "to": f"discard{pile + 1}"}

    @staticmethod
    def _fits(rules, card, pile):
        if card != "W":
            return card == len(pile) + 1
        completes = len(pile) + 1 == rules.piles_end_at
        return (rules.wild_on_wild or pile[-1:] != ["W"]) and (rules.wild_as_twelve or not completes)

    def blunder(self, state):
        """Any move at all; most are fouls."""
        rng, places = self.rng, ["stock", *(f"{kind}{n}" for kind in ("discard", "build") for n in range(1, 6))]
        seats = {
            key: rng.choice([state.turn] * 3 + [rng.randrange(state.players)]) for key in ("seat", "owner", "onto")
        }
        source = rng.choice(["hand", rng.choice(places)])
        target = rng.choice(places + ["hand"] * (source != "hand"))
        return seats | {"from": source, "card": rng.choice(list(self.DECK)), "to": target}

    def agrees_with(self, state):
        return (
            [(len(stock), stock[-1] if stock else None) for stock in self.stocks] == list(state.stocks)
            and [(len(pile), pile[-1] if pile else None) for pile in self.builds] == list(state.builds)
            and self.discards == [[list(pile) for pile in own] for own in state.discards]
        )


class BreakersDealer:
    DECK: ClassVar = Counter(dict.fromkeys([*range(1, 16), "W"], 4))

    def __init__(self, rng: random.Random, state: breakers.State):
        self.rng = rng
        self.box = list(self.DECK.elements())
        rng.shuffle(self.box)
        self.hands = [[self.box.pop() for _ in range(count)] for count in state.left]
        self.laid = []
        self.deal = {}

    def pieces(self):
        return Counter(tile for pile in (self.box, self.laid, *self.hands) for tile in pile)

    def move(self, state):
        hand, rng = self.hands[state.turn], self.rng
        tries = [rng.sample(hand, min(len(hand), rng.choice([2, 2, 3, 3, 4]))) for _ in range(40)] + [
            [rng.choice(hand)]
        ]
        tiles = next((t for t in tries if not breakers.check(state, breakers.Move(state.turn, tuple(t)))), [])
        for tile in tiles:
            hand.remove(tile)
        self.laid += tiles
        return {"seat": state.turn, "tiles": tiles}

    def blunder(self, state):
        seat = self.rng.choice([state.turn, self.rng.randrange(state.players)])
        return {"seat": seat, "tiles": self.rng.choices(list(self.DECK), k=self.rng.randrange(5))}

    def agrees_with(self, state):
        counted = Counter({"W" if rank == 16 else rank: copies for rank, copies in enumerate(state.laid)})
        return [len(hand) for hand in self.hands] == list(state.left) and +counted == Counter(self.laid)


DEALERS = {"skipbo": SkipBoDealer, "breakers": BreakersDealer}
