"""One way in which the round may have gone so far."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from companion.games import skipbo
from companion.games.core import WILD, Json, Piece
from companion.games.skipbo import STOCK, Move, Place, State
from companion.language import Logged
from companion.referee.odds import NEVER, Reading, either
from companion.referee.search import Entry, believed, entries, linked
from companion.referee.skipbo.clues import Clue
from companion.referee.skipbo.costs import costs
from companion.referee.skipbo.zones import CENTRE
from companion.tracking.looks import Value, is_face

UNREAD = "unread"  # a card lies there, but we do not trust its reading
NEARLY_OUT = 3  # cards in a stock; with more, their number has no bearing on the next moves
Shown = Value | None


class Role(NamedTuple):
    """Which of the game's piles a tracked pile is."""

    seat: int  # CENTRE for a building pile
    place: Place

    def patch(self, **fix: Any) -> Json:
        """The adjustment that sets these things about it."""
        where = {} if self.seat == CENTRE else {"seat": self.seat}
        return {f"{self.place.kind}s": [where | ({} if self.place == STOCK else {"pile": self.place.pile + 1}) | fix]}


TURN = Role(CENTRE, Place("turn"))  # stands among the uncertain roles while we do not know whose turn it is


class Lift(NamedTuple):
    """A card seen to leave its pile, and not yet seen to land. The state still has it on the pile."""

    role: Role
    card: Piece
    shown: Shown  # what that left in view
    t: float
    doubt: float  # the cost of saying that it never left
    reading: Reading = Reading()  # of that card
    plain: bool = False  # the pile shows another card now, and not only another pose
    returning: bool = False  # it was taken back, and is on its way to that pile
    followed: bool = False  # its hand was seen to stop there, so the next stop should be where it lands
    withdrawn: bool = False  # that hand left the picture instead


class Owed(NamedTuple):
    """A pile that the hypothesis has changed, though we have not yet seen it change."""

    t: float
    refund: float = 0.0
    taken: int = 0  # cards, which account for some of the `spare` time that its next clue will show
    unknown: int = 0  # of those, the ones that were never seen on top
    fetched: bool = False  # the hand was seen to come from there
    brought: tuple[int | None, ...] = ()  # for each card that went there, the pile that it came from


def card_of(shown: Shown) -> Piece:
    return None if shown in ("back", UNREAD) else shown


def source_of(move: Move) -> Role:
    return Role(move.giver, move.source)


def target_of(move: Move) -> Role:
    return Role(CENTRE if move.target.kind == "build" else move.taker, move.target)


class Hypothesis(Struct, frozen=True, eq=False):
    cost: float
    state: State
    roles: Mapping[int, Role]  # by the tracked pile's number
    last: Entry | None = None
    lifts: tuple[Lift, ...] = ()
    owed: Mapping[Role, Owed] = {}
    leeway: Mapping[Role, tuple[int, int]] = {}  # how much lower or higher a pile under a wild may be
    uncertain: frozenset[Role] = frozenset()  # piles that may not be as the state has them
    guessed: frozenset[int] = frozenset()  # seats whose stock may be another of their piles
    slid: Mapping[int, Role] = {}  # piles that a stock seemed to leave
    doubts: Mapping[int, float] = {}  # by seat, the cost of its stock having another count than the state's
    undiscarded: frozenset[int] = frozenset()  # seats whose last turn ended with no discard that we saw
    packets: bool = False  # this table lays several cards in one touch
    deposit: tuple[int, float] = 0, 0.0  # the clue of the last such packet, and what comes back once play goes on
    returned: float | None = None  # the time of the last move that was taken back
    led: float = 0.0  # when it was last the best, or parted from it

    def key(self) -> Hashable:
        state, latest = self.state, self.latest()
        piles = frozenset(
            (pile, state.building_pile(place.pile))
            if seat == CENTRE
            else (pile, seat, place == STOCK or state.discard_pile(seat, place.pile)[-2:])
            for pile, (seat, place) in self.roles.items()
        )
        ending = latest and (latest.move.source, latest.clue, latest.standing)
        in_use = tuple(sorted(pile.height for pile in state.builds))
        stocks = tuple((min(left, NEARLY_OUT), top) for left, top in state.stocks)
        lifts = tuple((*lift[:4], lift.returning) for lift in self.lifts)
        return state.turn, stocks, piles, in_use, lifts, frozenset(self.owed), ending, bool(self.deposit[1])

    def with_rivals(self, rivals: Sequence["Hypothesis"]) -> "Hypothesis":
        """What they say about the counts lives on in its doubts."""
        together, doubts = (self, *rivals), dict(self.doubts)
        for seat in range(self.state.players):
            left, doubt = self.state.stocks[seat].left, doubts.get(seat)
            if any(rival.doubts.get(seat) is not doubt or rival.state.stocks[seat].left != left for rival in rivals):
                doubts[seat] = doubt_of(together, seat)
        return replace(self, cost=either(*(hyp.cost for hyp in together)), doubts=doubts)

    def claims(self) -> Iterator[tuple[float, Move, bool]]:
        return ((entry.t, entry.move, entry.standing) for entry in self.moves())

    def plus(self, cost: float) -> "Hypothesis":
        return replace(self, cost=self.cost + cost) if cost else self

    def latest(self) -> Entry | None:
        """The last move, if it moved a card."""
        entry = self.last
        while entry and not entry.move:
            entry = entry.previous
        return entry if entry and isinstance(entry.move, Move) else None

    def moves(self, clue: Clue | None = None) -> Iterator[Entry]:
        """The latest first; or only those made of this clue so far."""
        for entry in entries(self.last):
            if clue and entry.clue != clue.number:
                return
            if isinstance(entry.move, Move):
                yield entry

    def pile_of(self, role: Role) -> int | None:
        return next((pile for pile, held in self.roles.items() if held == role), None)

    def placed(self, pile: int, role: Role | None) -> "Hypothesis":
        if self.roles.get(pile) == role:
            return self
        roles = {other: held for other, held in self.roles.items() if other != pile and held != role}
        return replace(self, roles={**roles, pile: role} if role else roles)

    def owing(self, role: Role, owed: Owed | None) -> "Hypothesis":
        rest = {other: debt for other, debt in self.owed.items() if other != role}
        return replace(self, owed={**rest, role: owed} if owed else rest)

    def lifted(self, role: Role) -> list[Lift]:
        return [lift for lift in self.lifts if lift.role == role]

    def swapped(self, lift: Lift, new: Lift | None = None) -> "Hypothesis":
        """With another card in the air in place of this one, or none."""
        return replace(self, lifts=tuple(kept for old in self.lifts if (kept := new if old is lift else old)))

    def doubting(self, cost: float, *seats: int) -> "Hypothesis":
        """With one more way in which these counts may be wrong."""
        more = {seat: max(0.0, either(cost, self.doubts.get(seat, NEVER))) for seat in seats}
        return replace(self, doubts={**self.doubts, **more}) if more else self

    def unsure_of(self, role: Role) -> "Hypothesis":
        return replace(self, uncertain=self.uncertain | {role})

    def with_leeway(self, role: Role, lower: int, higher: int) -> "Hypothesis":
        low, high = self.leeway.get(role, (0, 0))
        return replace(self, leeway={**self.leeway, role: (low + lower, high + higher)}) if lower or higher else self

    def without_leeway(self, role: Role) -> "Hypothesis":
        return replace(self, leeway={**self.leeway, role: (0, 0)}) if role in self.leeway else self

    def adjusted(self, patch: Json, clue: Clue, cost: float = 0.0, note: Logged | None = None) -> "Hypothesis":
        entry = linked(self.last, self.state, clue.when, patch=patch, note=note, clue=clue.number)
        return replace(self, cost=self.cost + cost, state=skipbo.adjust(self.state, patch), last=entry)

    def after(self, move: Move, clue: Clue, cost: float = 0.0) -> "Hypothesis":
        """With this move made. A foul is made too, at a price: the card does lie there."""
        foul, latest = skipbo.check(self.state, move), self.latest()
        if foul:
            kinds = {"out_of_turn": costs.OUT_OF_TURN, "taken_into_hand": costs.KEPT}
            cost += kinds.get(foul.code, costs.WRONGLY_DISCARDED if foul.code.endswith("_to_discard") else costs.FOUL)
            cost += costs.NO_HAND * (not (clue.laid and move.card)) + costs.FOUL_UNSEEN * clue.unseen
            if foul.code == "out_of_turn" and skipbo.check(self.state._replace(turn=move.seat), move):
                cost += costs.SECOND_FAULT
            cost += costs.NEITHER_PILE * (move.owner is not None and move.onto is not None)
            cost += costs.NO_ARM * (foul.code == "not_your_pile" and not any(clue.arms))
        cost += costs.STANDS * bool(latest and latest.foul) + (0.0 if foul else self._passing_over(move))
        seen = foul if move.target.kind == "hand" or is_face(clue.shown) else None  # nobody is accused of a guess
        entry = linked(self.last, self.state, clue.when, move=move, standing=bool(foul), foul=seen, clue=clue.number)
        hyp = self.playing_on(clue)
        return replace(hyp, cost=hyp.cost + cost, state=skipbo.let_stand(self.state, move), last=entry)

    def playing_on(self, clue: Clue) -> "Hypothesis":
        paid_at, deposit = self.deposit
        return replace(self, cost=self.cost - deposit, deposit=(0, 0.0)) if deposit and paid_at != clue.number else self

    def _passing_over(self, move: Move) -> float:
        """The stock is what wins, so a card of it that fits is played before any other."""
        top = self.state.stocks[move.seat].top
        if move.source == STOCK or not top or self.lifted(Role(move.seat, STOCK)):
            return 0.0
        if move.target.kind == "build":
            return costs.PASSED_OVER * (top == self.state.building_pile(move.target.pile).needs)
        return costs.PASSED_OVER * (move.seat == self.state.turn and self.can_build(top))

    def can_build(self, card: Piece) -> bool:
        """Whether this card fits a building pile. An unknown one may."""
        return card in (None, WILD) or any(pile.needs == card for pile in self.state.builds)

    @property
    def knows_the_turn(self) -> bool:
        return TURN not in self.uncertain

    @property
    def full(self) -> int:
        """The card that completes a building pile."""
        return self.state.rules.piles_end_at

    def height(self, role: Role) -> int:
        return self.state.building_pile(role.place.pile).height

    def discards(self, role: Role) -> tuple[Piece, ...]:
        """Less those that are in the air."""
        cards = self.state.discard_pile(role.seat, role.place.pile)
        return cards[: len(cards) - len(self.lifted(role))] if self.lifts else cards

    def top(self, role: Role) -> Shown:
        """What it expects to see on a pile."""
        if self.lifts and (lifted := self.lifted(role)):
            return lifted[-1].shown
        if role.place == STOCK:
            stock = self.state.stocks[role.seat]
            return (stock.top or "back") if stock.left else None
        if role.seat == CENTRE:
            pile = self.state.building_pile(role.place.pile)
            return (pile.top or UNREAD) if pile.height else None
        return (cards[-1] or UNREAD) if (cards := self.discards(role)) else None

    def below(self, role: Role) -> Shown:
        """What it expects to see once the top card is off a stock or a discard pile."""
        if role.place == STOCK:
            return "back" if self.state.stocks[role.seat].left - len(self.lifted(role)) > 1 else None
        return (cards[-1] or UNREAD) if (cards := self.discards(role)[:-1]) else None

    def is_in_use(self, role: Role) -> bool:
        return self.top(role) is not None or bool(self.lifted(role))


def doubt_of(hypotheses: Sequence[Hypothesis], seat: int) -> float:
    """The cost of that stock having another count than the first of these gives it."""
    left = hypotheses[0].state.stocks[seat].left
    return believed(hypotheses, lambda hyp: hyp.doubts.get(seat, NEVER) if hyp.state.stocks[seat].left == left else 0.0)
