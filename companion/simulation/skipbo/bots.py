"""Bots that play a round of Skip-Bo from a shuffled deck, with the odd foul and second thought."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from companion.games import skipbo
from companion.games.core import WILD, Foul, Json, Piece
from companion.games.skipbo import HAND, STOCK, Move, Pass, State, build, discard
from companion.games.skipbo.table import HAND_SIZE, HIGHEST
from companion.simulation.script import Manner
from companion.simulation.skipbo.fouls import any_foul

DECK: tuple[Piece, ...] = (*range(1, HIGHEST + 1),) * 12 + (WILD,) * 18
FOULS_A_MOVE = 0.01
FORGOTTEN_DISCARDS = 0.5  # times the chance of a take-back
CASUAL_BUILDS = 0.75  # the chance of building a card that does not lead to the stock's
MOST_MOVES = 1500  # a round this long has run out of cards


class Play(NamedTuple):
    move: Move
    before: State
    foul: Foul | None = None
    taken_back: bool = False
    completes: bool = False


class Draw(NamedTuple):
    seat: int


class Round(NamedTuple):
    start: State
    events: list[Play | Draw]
    end: State


def play_round(rng: Random, setup: Json, manner: Manner) -> Round:
    """Deals again if a round gets stuck, so every round has a winner."""
    while True:
        bots = _Bots(rng, setup, manner)
        start, events = bots.state, list(bots.events())
        if bots.state.winners:
            return Round(start, events, bots.state)


class _Bots:
    def __init__(self, rng: Random, setup: Json, manner: Manner) -> None:
        self.rng, self.manner = rng, manner
        deck = [card for card in DECK if not isinstance(card, int) or card <= skipbo.start(setup).rules.piles_end_at]
        self.pile = rng.sample(deck, len(deck))
        self.stocks = [[self.pile.pop() for _ in range(stock.left)] for stock in skipbo.start(setup).stocks]
        self.state = skipbo.start({**setup, "stock_tops": [stock[-1] for stock in self.stocks]})
        self.hands: list[list[Piece]] = [[] for _ in self.stocks]
        self.built: defaultdict[int, list[Piece]] = defaultdict(list)
        self.spent: list[Piece] = []

    def events(self) -> Iterator[Play | Draw]:
        drew, fresh = None, True
        for _ in range(MOST_MOVES):
            state, seat = self.state, self.state.turn
            if state.over:
                return
            if (seat != drew or not self.hands[seat]) and self._draw(seat):
                yield Draw(seat)
            drew = seat
            if fresh and self.rng.random() < FOULS_A_MOVE * self.manner.fouls and (foul := self._foul()):
                fresh = False  # never two mishaps in a row
                yield foul
            elif (move := self._choose(seat)) is None:
                self.state = skipbo.play(state, Pass(seat))
            elif move.target.kind == "discard" and state.built and self._slips(FORGOTTEN_DISCARDS):
                self.state = skipbo.adjust(state, {"turn": state.next_seat})
            elif fresh and self._slips(1) and not skipbo.play(state, move).over:
                fresh = False
                yield Play(move, state, taken_back=True)
            else:
                fresh = True
                yield self._make(move)

    def _slips(self, times: float) -> bool:
        return self.rng.random() < self.manner.take_backs * times

    def _draw(self, seat: int) -> bool:
        hand, held = self.hands[seat], len(self.hands[seat])
        while len(hand) < HAND_SIZE and (self.pile or self.spent):
            if not self.pile:
                self.pile, self.spent = self.rng.sample(self.spent, len(self.spent)), []
            hand.append(self.pile.pop())
        return len(hand) > held

    def _foul(self) -> Play | None:
        move = any_foul(self.rng, self.state, self.hands)
        if move is None:
            return None
        move = self._revealing(move)
        if self.rng.random() < self.manner.standing:
            return self._make(move)
        return Play(move, self.state, skipbo.check(self.state, move), taken_back=True)

    def _revealing(self, move: Move) -> Move:
        stock = self.stocks[move.giver]
        return move._replace(reveal=stock[-2]) if move.source == STOCK and len(stock) > 1 else move

    def _make(self, move: Move) -> Play:
        before, self.state = self.state, skipbo.let_stand(self.state, move)
        if move.source == HAND:
            self.hands[move.seat].remove(move.card)
        elif move.source == STOCK:
            self.stocks[move.giver].pop()
        if move.target == HAND:
            self.hands[move.seat].append(move.card)
        elif move.target.kind == "build":
            self.built[move.target.pile].append(move.card)
        completes = self.state.completed > before.completed
        if completes:
            self.spent += self.built.pop(move.target.pile)
        return Play(move, before, skipbo.check(before, move), completes=completes)

    def _choose(self, seat: int) -> Move | None:
        state, rng = self.state, self.rng
        side = [(owner, None if owner == seat else owner) for owner in state.sides[seat]]
        stocks = [Move(seat, STOCK, state.stocks[o].top, HAND, owner=named) for o, named in side if self.stocks[o]]
        others = [Move(seat, HAND, card, HAND) for card in self.hands[seat]]
        for owner, named in side:
            tops = ((n, pile[-1]) for n, pile in enumerate(state.discards[owner]) if pile)
            others += [Move(seat, discard(n), card, HAND, owner=named) for n, card in tops]
        piles = sorted(range(len(state.builds)), key=lambda pile: -state.builds[pile].height)
        for pile in state.uncovered:
            if cover := next((m for m in (*stocks, *others) if m.card == state.builds[pile].needs), None):
                return self._revealing(cover._replace(target=build(pile)))
        for goal in stocks:
            for pile in piles:
                first = _first_step(state.builds[pile].needs, goal, others)
                if first and self._may_build(move := first._replace(target=build(pile)), [*stocks, *others]):
                    return self._revealing(move)
        for pile in piles:
            fits = next((m for m in others if m.card == state.builds[pile].needs), None) or _spare_wild(others)
            if fits and rng.random() < CASUAL_BUILDS and self._may_build(fits._replace(target=build(pile)), others):
                return fits._replace(target=build(pile))
        return self._discard(seat)

    def _may_build(self, move: Move, within_reach: list[Move]) -> bool:
        """Where a wild must be covered, only with the number for it at hand."""
        if skipbo.check(self.state, move):
            return False
        after = skipbo.let_stand(self.state, move)
        return after.over or all(any(m.card == after.builds[n].needs for m in within_reach) for n in after.uncovered)

    def _discard(self, seat: int) -> Move | None:
        def appeal(move: Move) -> float:
            pile = self.state.discard_pile(seat, move.target.pile)
            if move.card == WILD or not pile:
                return self.rng.random() + (-3 if move.card == WILD else 1)
            below = isinstance(move.card, int) and pile[-1] == move.card + 1
            return self.rng.random() + 2 * (pile[-1] == move.card) + below

        piles = range(len(self.state.discards[seat]))
        moves = [Move(seat, HAND, card, discard(pile)) for card in self.hands[seat] for pile in piles]
        return max((move for move in moves if not skipbo.check(self.state, move)), key=appeal, default=None)


def _first_step(needs: int, goal: Move, others: list[Move]) -> Move | None:
    """The card to build now, if the cards within reach lead this pile up to the stock's card."""
    if not isinstance(goal.card, int) or goal.card == needs:
        return goal
    wilds = [move for move in others if move.card == WILD]
    steps = [next((move for move in others if move.card == n), None) for n in range(needs, goal.card)]
    return (steps[0] or wilds[0]) if steps and steps.count(None) <= len(wilds) else None


def _spare_wild(others: list[Move]) -> Move | None:
    wilds = [move for move in others if move.card == WILD]
    return wilds[0] if len(wilds) > 1 else None
