"""A table on the simulator's stage at which a test lays sets by hand, seen without faults."""

from contextlib import contextmanager
from random import Random

from companion.history import Store
from companion.referee.referee import Referee
from companion.simulation.breakers.acting import Actors
from companion.simulation.breakers.rows import TILE_MM, any_seating, free_row
from companion.simulation.eye import FLAWLESS, areas_of, looks_of
from companion.simulation.script import CALM, Script, Span
from companion.simulation.stage import Stage
from companion.simulation.trials import NAMES


class Table:
    def __init__(self, players=3, with_areas=True, in_the_middle=False, **options):
        rng = Random(4)
        self.stage = Stage(rng, Script("tile", TILE_MM, any_seating(rng, players)), CALM)
        self.actors, self.rows, self.in_the_middle = Actors(self.stage), [], in_the_middle
        self.match = Store().new_match("breakers", NAMES[:players], **options)
        self.areas = areas_of(self.stage.script) if with_areas else None
        self.referee, self.watched, self.meddle = Referee(self.match, self.areas), -1.0, lambda look: look
        self.stage.wait(3, 3)

    def lay(self, seat, *tiles, one_by_one=False, row=None):
        row = row or free_row(self.stage, seat, tiles, self.in_the_middle)
        self.rows.append(self.actors.lay(seat, row, one_by_one))
        self.stage.wait(0.3, 0.3)
        self.stage.withdraw()
        self.stage.wait(1, 1)

    def take_back(self, seat):
        self.stage.withdraw(self.actors.pick_up(seat, self.rows.pop()))

    def sweep(self, seat, keep=0):
        self.actors.finished, self.rows = self.rows[: len(self.rows) - keep], self.rows[len(self.rows) - keep :]
        self.actors.sweep(seat)

    @contextmanager
    def blocked_lens(self):
        start = self.stage.now
        yield
        self.stage.script.blind.append(Span(start, self.stage.now))

    def watch(self, seconds=4):
        """Let some time pass, and referee all that is new."""
        self.stage.wait(seconds, seconds)
        for look in looks_of(self.stage.finish(), faults=FLAWLESS):
            if look.t > self.watched:
                self.referee.follow(self.meddle(look))
                self.watched = look.t
        return self.match.state

    @property
    def sets(self):
        moves = self.match.report()["moves"]
        return [(move["seat"], sorted(move["tiles"], key=str)) for move in moves if move["tiles"]]

    @property
    def fouls(self):
        return [(foul["seat"], foul["code"], foul["status"]) for foul in self.match.report()["fouls"]]
