"""Acts a round of Skip-Bo out on the stage, and writes its truth."""

from collections import deque
from collections.abc import Callable

from companion.games import core, skipbo
from companion.games.skipbo import HAND, STOCK, Move
from companion.simulation.script import Json, Piece
from companion.simulation.skipbo.bots import Draw, Play, Round
from companion.simulation.skipbo.fouls import is_plain
from companion.simulation.skipbo.habits import Habits
from companion.simulation.skipbo.piles import Pile, Piles
from companion.simulation.stage import Stage
from companion.tracking.looks import Value

RUN_SECONDS = (0.4, 0.9)  # from card to card under one hand
TOUCH_SECONDS = (0.2, 0.4)  # that fingers stay on a card
FOUL_SECONDS = (2.0, 5.0)  # until someone objects


def face(card: core.Piece) -> Value:
    assert card is not None, "bots know their cards"
    return card


class Actors:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.piles, loose = stage, Piles(stage), stage.manner.loose
        self.open_stocks = [stage.chance(loose / 2) for _ in stage.seats]  # the whole stock lies face up
        self.aside_face_up = stage.chance(loose / 2)
        self.chores: dict[int, Callable[[], None]] = {}  # flips and clearing that were put off, by place
        self.habits = Habits(self.piles)
        self.truth: Json = {}

    def act(self, played: Round, setup: Json) -> None:
        stage, events, seat = self.stage, deque(played.events), None
        self.truth = {"game": "skipbo", **setup, "began": round(stage.now, 2), "moves": [], "fouls": [], "packets": []}
        stage.wait(2.5, 4)
        while events:
            event = events.popleft()
            mover = event.seat if isinstance(event, Draw) else event.move.seat
            if mover != seat:
                self._do_chores(1)
                self._between_turns()
                self.habits.before_the_turn_of(mover)
            seat = mover
            if isinstance(event, Draw):
                self._draw(seat)
            else:
                self._play(event, self._run_after(event, events))
        outcome = skipbo.outcome(played.end)
        self.chores.clear()
        self.truth |= {key: list(getattr(outcome, key)) for key in ("winners", "left", "points")}
        stage.end_round(self.truth, self.truth["began"] + 3)

    def _between_turns(self) -> None:
        stage, rng = self.stage, self.stage.rng
        stage.withdraw()
        stage.wait(0.2, 1.8)
        if not stage.chance(stage.manner.fidgets):
            return
        seat, choice = rng.randrange(len(stage.seats)), rng.random()
        piles = [*self.piles.discards[seat], self.piles.stocks[seat], rng.choice(self.piles.builds)]
        piles = [pile for pile in piles if self.piles.cards(pile)]
        if choice < 0.45 and piles:
            pile = rng.choice(piles)
            stage.go(seat, self.piles.top_spot(pile))
            stage.wait(0.4, 1.3)
            self.piles.square_up(pile)
            stage.withdraw()
        elif choice < 0.8:
            stage.idle_hand(seat, stage.seats[seat].spot(rng.uniform(-200, 200), rng.uniform(0, 110)))
        elif choice < 0.92:
            stage.show_hand(seat, rng.randint(1, 12))
        else:
            stage.move_clutter(seat, stage.seats[0].spot(rng.choice([-1, 1]) * 350, 100))

    def _draw(self, seat: int) -> None:
        stage, pile = self.stage, self.piles.draw
        stage.go(seat, self.piles.top_spot(pile))
        stage.wait(0.4, 1.4)
        card = stage.take(pile.place)
        self.piles.add(pile, "back")
        stage.withdraw([card._replace(at=0)])
        stage.wait(0.3, 2)

    def _run_after(self, first: Play, events: deque[Play | Draw]) -> list[Play]:
        """The further cards that go down under the same hand."""
        run = [first]
        if first.move.target.kind == "build" and not (first.foul or first.taken_back):
            hurried = self.stage.chance(self.stage.manner.hurried)
            while hurried and events and not run[-1].completes and _joins(first, following := events[0]):
                assert isinstance(following, Play)
                run.append(following)
                events.popleft()
        return run[1:]

    def _play(self, play: Play, run: list[Play]) -> None:
        stage, move = self.stage, play.move
        source = None if move.source == HAND else self.piles.at(move.giver, move.source)
        target = None if move.target == HAND else self.piles.at(move.taker, move.target)
        for pile in (source, target):
            if pile and pile.place in self.chores:
                self.chores.pop(pile.place)()
        if play.foul:
            self._do_chores(1)
        if source:
            self._pick_up(move, source)
        else:
            stage.withdraw()
            stage.wait(0.1, 1.2)
        if target:
            self._lay(play, run, target)
        else:
            self._note(play, hidden=False)
            stage.withdraw([Piece(face(move.card), 0, stage.seats[move.seat].turn)])
        if play.foul or play.taken_back:
            stage.withdraw()
            stage.wait(*(FOUL_SECONDS if play.foul else (0.8, 3)))
        if play.taken_back:
            self._take_back(move, source, target)
            return
        if target and [play, *run][-1].completes:
            self._complete(move.seat, target)
        if source and move.source == STOCK and move.reveal and not self.open_stocks[move.giver]:
            self._soon(source, lambda: self._flip(self.habits.helper_of(move.seat), source, face(move.reveal)))
        self._do_chores(0.3)

    def _pick_up(self, move: Move, source: Pile) -> None:
        stage = self.stage
        stage.go(move.seat, self.piles.top_spot(source))
        stage.wait(*TOUCH_SECONDS)
        cards = self.piles.cards(source)[:-1]
        if move.reveal and self.open_stocks[move.giver]:
            cards[-1] = cards[-1]._replace(value=move.reveal)
        stage.arrange(source.place, cards)

    def _lay(self, play: Play, run: list[Play], target: Pile) -> None:
        stage = self.stage
        packet = bool(run) and play.move.source == HAND and stage.chance(stage.manner.packets)
        for n, laid in enumerate([play, *run]):
            card = self.piles.landing(target, face(laid.move.card))
            if n == 0:
                stage.go(play.move.seat, card.at, [card._replace(at=0)])
            else:
                stage.wait(*((0.01, 0.02) if packet else RUN_SECONDS))
            stage.put(target.place, card)
            self._note(laid, hidden=n < len(run) or stage.perhaps_hide(target.place))
        if packet:
            self.truth["packets"].append({"t": round(stage.now, 2), "seat": play.move.seat})
        stage.wait(*TOUCH_SECONDS)

    def _note(self, play: Play, hidden: bool) -> None:
        move = play.move
        when = {"t": round(self.stage.now, 2), "seat": move.seat}
        if play.foul:
            plain = not hidden and is_plain(play.before, move, play.foul.code)
            foul = {"code": play.foul.code, "card": move.card, "plain": plain, "standing": not play.taken_back}
            self.truth["fouls"].append(when | foul)
        if play.taken_back:
            self.truth.setdefault("taken_back", []).append(when)
        else:
            route = {"from": move.source.kind, "card": move.card, "to": move.target.kind}
            self.truth["moves"].append(when | route | ({"hidden": True} if hidden else {}))

    def _take_back(self, move: Move, source: Pile | None, target: Pile | None) -> None:
        stage, card = self.stage, Piece(face(move.card), 0, self.stage.seats[move.seat].turn)
        if target:
            stage.go(move.seat, self.piles.top_spot(target))
            stage.wait(*TOUCH_SECONDS)
            card = stage.take(target.place)._replace(at=0)
        if source:
            back = self.piles.landing(source, card.value)
            stage.go(move.seat, back.at, [card])
            stage.put(source.place, back)
            stage.wait(*TOUCH_SECONDS)
        stage.withdraw([] if source else [card])
        stage.wait(0.5, 1.5)

    def _soon(self, pile: Pile, chore: Callable[[], None]) -> None:
        if self.stage.chance(self.stage.manner.loose / 2):
            self.chores[pile.place] = chore
        else:
            chore()

    def _do_chores(self, odds: float) -> None:
        for place in list(self.chores):
            if self.stage.chance(odds):
                self.chores.pop(place)()

    def _flip(self, seat: int, stock: Pile, card: Value) -> None:
        stage = self.stage
        if stage.chance(0.4):
            stage.withdraw()
            stage.wait(0.1, 0.8)
        stage.go(seat, self.piles.top_spot(stock))
        stage.wait(0.3, 0.6)
        self.piles.cards(stock).pop()
        self.piles.add(stock, card)
        stage.perhaps_hide(stock.place)
        stage.wait(0.1, 0.25)
        if not stage.manner.hurried:  # others may play the card in the same motion
            stage.withdraw()
            stage.wait(0.3, 0.3)

    def _complete(self, seat: int, pile: Pile) -> None:
        if self.stage.chance(self.stage.manner.hurried / 2):  # the hand that laid the 12 takes the pile along
            self.truth["moves"][-1]["hidden"] = True
            self._clear(seat, pile)
        else:
            self.stage.withdraw()
            self.stage.wait(0.4, 1.5)
            self._soon(pile, lambda: self._clear(self.habits.helper_of(seat), pile))

    def _clear(self, seat: int, pile: Pile) -> None:
        stage, top = self.stage, self.piles.cards(pile)[-1]
        stage.go(seat, top.at)
        stage.wait(0.5, 1)
        stage.arrange(pile.place, [])
        stage.go(seat, self.piles.top_spot(self.piles.aside), [top._replace(at=0)])
        self.piles.add(self.piles.aside, top.value if self.aside_face_up else "back")
        stage.wait(*TOUCH_SECONDS)


def _joins(first: Play, event: Play | Draw) -> bool:
    if isinstance(event, Draw) or event.foul or event.taken_back:
        return False
    return (event.move.seat, event.move.source, event.move.target) == (first.move.seat, HAND, first.move.target)
