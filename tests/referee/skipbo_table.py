"""A two-seat table at which a test lays cards by hand, one sighting at a time."""

from companion.history import Store
from companion.referee.referee import Referee
from companion.tracking.looks import Areas, Look, Sighting

ROWS = {0: 7.2, 1: 2.8}
EDGES = {0: 11.0, 1: -1.0}
AREAS = Areas(
    seats=(((6, 6.2), (15, 6.2), (15, 10), (6, 10)), ((6, 0), (15, 0), (15, 3.8), (6, 3.8))),
    centre=((5, 4), (16, 4), (16, 6), (5, 6)),
)
HIDDEN = object()
ASIDE = (14.5, 5.0)


def stock(seat):
    return (13.2 if seat == 0 else 7.6), ROWS[seat]


def discard(seat, pile=0):
    return (7.6 + 1.4 * pile if seat == 0 else 13.2 - 1.4 * pile), ROWS[seat]


def build(pile=0):
    return 7.6 + 1.4 * pile, 5.0


class Table:
    def __init__(self, tops=(7, 9), areas=AREAS, lying=(), **setup):
        self.match = Store().new_match("skipbo", ["Ann", "Bo"], **{"stock": 5, **setup})
        self.referee, self.t, self.arm = Referee(self.match, areas), 0.0, None
        self.deal(tops, lying)

    def deal(self, tops, lying=()):
        for at, value in [*((stock(seat), top) for seat, top in enumerate(tops)), *lying]:
            self.show(at, value)
        self.wait(4)

    def look(self, *sightings, seconds=0.1, **more):
        self.t += seconds
        arms = (self.arm,) * len(more.get("hands", ()))
        self.referee.follow(Look(self.t, sightings, arms=arms, **more))

    def wait(self, seconds, **more):
        for _ in range(round(seconds / 0.2)):
            self.look(seconds=0.2, **more)

    def show(self, at, value, by=None, touch=0.4, moved=True, first=None, glimpsed=()):
        """A place comes clear, after the hand of seat `by`. `first` is a wrong first reading."""
        hand = {} if by is None else {"touch": touch, "touched_at": self.t, "arm": (at[0], EDGES[by])}
        self.look(Sighting(at, first or value, moved=moved, glimpsed=glimpsed, **hand))
        for _ in range(2 if first else 1):
            self.look(Sighting(at, value, moved=False, again=True))

    def lay(self, seat, value, at, **how):
        self.show(at, value, seat, **how)
        self.wait(1.5)

    def move(self, seat, value, source, target, leaving):
        self.show(source, leaving, seat)
        self.wait(0.4)
        self.lay(seat, value, target)

    def reach(self, seat, *stops, covered=(), unmoved=(), seconds=0.35):
        """A hand comes in, stops at each (place, value) and leaves. A place shows its value unless that is HIDDEN."""
        self.arm = edge = (stops[0][0][0], EDGES[seat])
        tip, left = edge, None
        for at, value in (*stops, (edge, HIDDEN)):
            for step in range(1, 6):
                way = tuple(start + (end - start) * step / 5 for start, end in zip(tip, at, strict=True))
                self.look(seconds=0.08, hands=(way,), covered=covered)
            tip, hands = at, () if at == edge else (at,)
            if left:
                self.look(left, seconds=0.08, hands=hands, covered=covered)
                self.look(Sighting(left.at, left.value, moved=False, again=True), hands=hands, covered=covered)
            else:
                self.wait(0.2, hands=hands, covered=covered)
            self.look(hands=hands, covered=covered)
            how = {"moved": at not in unmoved, "touch": seconds, "touched_at": self.t, "arm": edge}
            left = None if value is HIDDEN else Sighting(at, value, **how)
        self.wait(1, covered=covered)

    @property
    def moves(self):
        """Such as "0 stock 7 build"."""
        parts = ((m["seat"], m["from"], m["card"], m["to"]) for m in self.match.report()["moves"])
        return [f"{seat} {source.rstrip('12345')} {card} {to.rstrip('12345')}" for seat, source, card, to in parts]

    @property
    def fouls(self):
        return [(foul["seat"], foul["code"], foul["status"]) for foul in self.match.report()["fouls"]]

    @property
    def heights(self):
        return sorted(pile.height for pile in self.match.state.builds if pile.height)

    @property
    def left(self):
        return self.match.report()["left"]


def built_up_to(table, height, seat=0, pile=0):
    for number in range(1, height + 1):
        table.lay(seat, number, build(pile))
