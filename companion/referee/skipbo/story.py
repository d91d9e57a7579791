"""One possible account of the round so far, and the clues that accounts must explain."""

from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

from companion.games import skipbo
from companion.games.core import WILD, Foul, Json, Piece
from companion.games.skipbo import Move, Place, State
from companion.referee.skipbo import costs
from companion.referee.skipbo.zones import CENTRE
from companion.sightings import Value

UNREAD = "unread"  # a card lies there, but we do not trust its reading


class Role(NamedTuple):
    """Which of the game's piles a spot holds."""

    seat: int  # CENTRE for a building pile
    place: Place


TURN = Role(CENTRE, Place("turn"))  # stands among the hazy roles while we do not know whose turn it is


class Clue(NamedTuple):
    """A change at one spot, with what was known around it. With no spot, it only says that time has passed."""

    serial: int
    when: float  # when the hand left, which orders clues
    spot: int | None = None
    shown: Value | None = None
    before: Value | None = None
    or_else: tuple[Value | None, ...] = ()  # what other readings gave, if no two agree
    doubt: float = 0.0  # the cost of disbelieving it
    misread: float = costs.LOST  # and of disbelieving `before`
    confirmed: bool = True  # two readings agree
    moved: bool = False
    handled: bool = False
    rested: bool = False  # for long enough to lay or take a card
    spare: float = 0.0  # how many more cards there was time to lay
    zones: Mapping[int, float] = {}
    along: Mapping[int, float] = {}
    arms: tuple[float, ...] = ()
    busy: frozenset[int] = frozenset()  # spots that are covered, or being read
    touched: frozenset[int] = frozenset()  # spots where a hand may have stopped since their last reading
    came_from: tuple[int, ...] = ()  # for each time that a hand came straight here from a pile, its spot
    trails: bool = False  # fingertips are being followed at this table
    visits: int = 0  # how often fingertips were seen to stop here
    began: float = 0.0  # the first of those stops
    withdrawn: frozenset[tuple[int, float]] = frozenset()  # recent changes, after which no hand stopped elsewhere
    face_down: bool = False  # this pile has shown a back before, so its cards need turning
    visited: Mapping[int, float] = {}  # by zone, when a hand last stopped where a card may lie unseen
    cleared: bool = False  # a pile with a 12 or a wild on top has just gone from its place
    hazy: bool = False  # it happened while we could not see
    built: tuple[Value | None, ...] | None = None  # then, what was built unseen, once all the centre has shown

    @property
    def laid(self) -> bool:
        """Whether fingers stopped here, and did not just pass."""
        return self.handled and bool(self.rested or self.visits)

    @property
    def zone(self) -> int:
        return min(self.zones, key=self.zones.__getitem__)

    def having_seen(self, other: "Clue") -> "Clue":
        """This clue, once a late one has told what its spot was hiding."""
        started = other.spot is not None and other.before is None
        visited = {
            zone: t for zone, t in self.visited.items() if not (started and zone == other.zone and t <= other.when)
        }
        return self._replace(touched=self.touched - {other.spot}, visited=visited)


class Entry(NamedTuple):
    """A move or an adjustment, linked to those before it so that stories share their past."""

    previous: "Entry | None"
    depth: int
    before: State
    step: Move | Json
    t: float
    serial: int
    foul: Foul | None = None
    note: str = ""

    def same_foul(self, other: "Entry") -> bool:
        """Whether both blame one seat for one change, under whatever name."""
        moves = isinstance(self.step, Move) and isinstance(other.step, Move) and self.step.seat == other.step.seat
        return bool(moves and self.foul and other.foul and self.serial == other.serial)


class Lift(NamedTuple):
    """A card seen to leave its pile, and not yet seen to land. The state still has it on the pile."""

    role: Role
    card: Piece
    shown: Value | None  # what that left in view
    t: float
    doubt: float  # the cost of saying that it never left
    misread: float = costs.LOST  # and that it is another card
    followed: bool = False  # its hand was seen to stop there, so the next stop should be where it lands
    withdrawn: bool = False  # that hand left the picture instead


class Owed(NamedTuple):
    """A pile that the story has changed, though we have not yet seen it change."""

    t: float
    refund: float
    taken: int = 0  # cards, which account for some of the `spare` time that its next clue will show
    unknown: int = 0  # of those, the ones that were never seen on top
    fetched: bool = False  # the hand was seen to come from there


def card_of(shown: Value | None) -> Piece:
    return None if shown in ("back", UNREAD) else shown


def is_face(shown: Value | None) -> bool:
    return shown not in (None, "back")


def new_top(role: Role, card: Piece) -> Json:
    """The adjustment that names the top card of a stock or a discard pile."""
    where = {"seat": role.seat, "top": card}
    return {"stocks": [where]} if role.place.kind == "stock" else {"discards": [where | {"pile": role.place.pile + 1}]}


class Story(NamedTuple):
    cost: float
    state: State
    roles: Mapping[int, Role]
    last: Entry | None = None
    lifts: tuple[Lift, ...] = ()
    owed: Mapping[Role, Owed] = {}
    leeway: Mapping[Role, tuple[int, int]] = {}  # how much lower or higher a pile under a wild may be
    hazy: frozenset[Role] = frozenset()  # piles that may not be as the state has them
    guessed: frozenset[int] = frozenset()  # seats whose stock may be another of their piles
    slid: Mapping[int, Role] = {}  # spots that a stock seemed to leave
    doubts: frozenset[int] = frozenset()  # seats whose stock count rests on a guess
    packets: bool = False  # this table lays several cards in one touch
    returned: int = 0  # the serial of the last move that was taken back
    led: float = 0.0  # when it last parted from the best, or first counted a stock differently
    disputes: bool = False  # it has done the latter

    def key(self) -> Hashable:
        """Stories with one key have much the same future, so only the cheapest is kept."""
        state, latest = self.state, self.latest_move()
        ending = latest and isinstance(latest.step, Move) and (latest.step.source, latest.serial, latest.foul is None)
        piles = frozenset(
            (
                spot,
                state.building_pile(place.pile)
                if seat == CENTRE
                else (seat, place.kind == "stock" or state.discard_pile(seat, place.pile)[-2:]),
            )
            for spot, (seat, place) in self.roles.items()
        )
        in_use = sorted(pile.height for pile in state.builds)
        return state.turn, state.stocks, piles, tuple(in_use), self.lifts, frozenset(self.owed), ending

    def plus(self, cost: float) -> "Story":
        return self._replace(cost=self.cost + cost) if cost else self

    def entries(self) -> Iterator[Entry]:
        entry = self.last
        while entry:
            yield entry
            entry = entry.previous

    def latest_move(self) -> Entry | None:
        entry = self.last
        while entry and not isinstance(entry.step, Move):
            entry = entry.previous
        return entry

    def spot_of(self, role: Role) -> int | None:
        return next((spot for spot, held in self.roles.items() if held == role), None)

    def placed(self, spot: int, role: Role | None) -> "Story":
        if self.roles.get(spot) == role:
            return self
        roles = {other: held for other, held in self.roles.items() if other != spot and held != role}
        return self._replace(roles={**roles, spot: role} if role else roles)

    def owing(self, role: Role, owed: Owed | None) -> "Story":
        rest = {other: debt for other, debt in self.owed.items() if other != role}
        return self._replace(owed={**rest, role: owed} if owed else rest)

    def without(self, lift: Lift) -> "Story":
        return self._replace(lifts=tuple(other for other in self.lifts if other is not lift))

    def doubting(self, seat: int) -> "Story":
        return self._replace(doubts=self.doubts | {seat})

    def _added(self, step: Move | Json, state: State, clue: Clue, cost: float, foul: Foul | None, note: str) -> "Story":
        entry = Entry(
            self.last, self.last.depth + 1 if self.last else 0, self.state, step, clue.when, clue.serial, foul, note
        )
        return self._replace(cost=self.cost + cost, state=state, last=entry)

    def adjusted(self, patch: Json, clue: Clue, cost: float = 0.0, note: str = "") -> "Story":
        return self._added(patch, skipbo.adjust(self.state, patch), clue, cost, None, note)

    def after(self, move: Move, clue: Clue, cost: float = 0.0) -> "Story":
        """The story with this move made. A foul is made too, at a price: the card does lie there."""
        foul, latest = skipbo.check(self.state, move), self.latest_move()
        if foul:
            cost += costs.FOUL + costs.NO_HAND * (not clue.laid) + costs.LOST * clue.hazy
            if foul.code == "out_of_turn" and skipbo.check(self.state._replace(turn=move.seat), move):
                cost += costs.SECOND_FAULT
            cost += costs.SECOND_FAULT * (move.owner is not None and move.onto is not None)  # neither pile is theirs
            cost += costs.NO_ARM * (foul.code == "not_your_pile" and not any(clue.arms))
        if latest and latest.foul:
            cost += costs.JUMP_STANDS if is_jump(latest) else costs.STANDS
        return self._added(move, skipbo.let_stand(self.state, move), clue, cost, foul, "")

    def can_build(self, card: Piece) -> bool:
        """Whether this card fits a building pile. An unknown one may."""
        return card in (None, WILD) or any(pile.needs == card for pile in self.state.builds)

    @property
    def full(self) -> int:
        """The card that completes a building pile."""
        return self.state.rules.piles_end_at

    def top(self, role: Role) -> Value | None:
        """What the story expects to see on a pile."""
        lifted = [lift for lift in self.lifts if lift.role == role]
        if lifted:
            return lifted[-1].shown
        if role.place.kind == "stock":
            stock = self.state.stocks[role.seat]
            return (stock.top or "back") if stock.left else None
        if role.place.kind == "discard":
            cards = self.state.discard_pile(role.seat, role.place.pile)
            return (cards[-1] or UNREAD) if cards else None
        pile = self.state.building_pile(role.place.pile)
        return (pile.top or UNREAD) if pile.height else None

    def below(self, role: Role) -> Value | None:
        """What it expects to see once the top card is off a stock or a discard pile."""
        lifted = sum(lift.role == role for lift in self.lifts)
        if role.place.kind == "stock":
            return "back" if self.state.stocks[role.seat].left - lifted > 1 else None
        cards = self.state.discard_pile(role.seat, role.place.pile)[: -lifted - 1]
        return (cards[-1] or UNREAD) if cards else None


def is_jump(entry: Entry) -> bool:
    """Whether a foul looks just like a packet of cards laid in one touch."""
    move = entry.step
    if not (
        isinstance(move, Move) and entry.foul and entry.foul.code == "out_of_sequence" and isinstance(move.card, int)
    ):
        return False
    return 0 < move.card - entry.before.building_pile(move.target.pile).needs < skipbo.table.HAND_SIZE


def source_of(move: Move) -> Role:
    return Role(move.giver, move.source)


def target_of(move: Move) -> Role:
    return Role(CENTRE if move.target.kind == "build" else move.taker, move.target)
