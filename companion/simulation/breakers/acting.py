"""Acts a round of Breakers out on the stage, and writes its truth."""

from collections.abc import Sequence

from companion.games import breakers, core
from companion.simulation.breakers.bots import Play, Round
from companion.simulation.breakers.rows import free_row, tile_at
from companion.simulation.script import Json, Piece, Spot
from companion.simulation.seating import facing
from companion.simulation.stage import Stage
from companion.tracking.looks import Value

TOUCH_SECONDS = (0.2, 0.5)
PASS_SECONDS = (0.5, 2.0)
FOUL_SECONDS = (2.5, 6.0)  # until someone objects
FETCH_SECONDS = (0.1, 1.0)  # out of the picture, for the next tile of a set
HEAP_PLACES = 6  # swept tiles lie on top of each other, so few show whole
Row = list[int]  # the places of one set's tiles


def faces(tiles: Sequence[core.Piece]) -> list[Value]:
    return [tile for tile in tiles if tile is not None]


class Actors:
    def __init__(self, stage: Stage) -> None:
        self.stage, manner, corner = stage, stage.manner, stage.script.seating.size * 0.38
        self.in_the_middle = stage.chance(manner.loose)
        self.turns_over = stage.chance(manner.loose)  # tiles are turned face down before they are moved aside
        self.one_by_one = [manner.hurried * stage.rng.choice([0, 0.3, 1.6]) for _ in stage.seats]
        self.heap_at = complex(corner.real * stage.rng.choice([-1, 1]), corner.imag * stage.rng.choice([-1, 1]))
        self.heap = [stage.new_place() for _ in range(HEAP_PLACES)]
        self.trick: list[Row] = []
        self.finished: list[Row] = []  # of earlier tricks, not yet swept
        self.truth: Json = {}

    def act(self, played: Round, setup: Json) -> None:
        stage = self.stage
        self.truth = {"game": "breakers", **setup, "began": round(stage.now, 2), "moves": [], "fouls": []}
        self.trick, self.finished = [], []
        stage.wait(2, 3)
        for play in played.plays:
            if play.before.holder is None:
                self.finished, self.trick = self.finished + self.trick, []
            late = not self.trick and not play.foul and stage.chance(stage.manner.loose * 0.4)
            if self.finished and not late:
                self.sweep(play.before.turn if stage.chance(0.7) else stage.rng.randrange(len(stage.seats)))
            self._fidget()
            if play.move.tiles:
                self._play(play)
            else:
                stage.wait(*PASS_SECONDS)
        outcome = breakers.outcome(played.end)
        self.truth |= {key: list(getattr(outcome, key)) for key in ("winners", "left", "points")}
        stage.end_round(self.truth, self.truth["began"] + 2)

    def lay(self, seat: int, row: Sequence[Piece], one_by_one: bool = False) -> Row:
        """Leaves the hand on the last tile."""
        stage, places = self.stage, [self.stage.new_place() for _ in row]
        fetches, laid = stage.chance(0.7), 0
        while laid < len(row):
            if laid:
                stage.wait(*TOUCH_SECONDS)
                if fetches:
                    stage.withdraw()
                    stage.wait(*FETCH_SECONDS)
            tiles = row[laid : laid + stage.rng.choice([1, 1, 1, 2])] if one_by_one else row
            middle = _middle(tiles)
            stage.go(seat, middle, [tile._replace(at=tile.at - middle) for tile in tiles])
            for tile in tiles:
                stage.put(places[laid], tile)
                laid += 1
        return places

    def _play(self, play: Play) -> None:
        stage, seat, tiles = self.stage, play.move.seat, faces(play.move.tiles)
        stage.wait(0.3, 2)
        adds = seat == play.before.holder
        if adds:
            stage.wait(2, 4)
        if stage.chance(stage.manner.loose * 0.3):
            stage.rng.shuffle(tiles)
        row = self.beside(self.trick[-1], tiles[0]) if adds else free_row(stage, seat, tiles, self.in_the_middle)
        places = self.lay(seat, row, stage.chance(self.one_by_one[seat]))
        hidden, when = stage.perhaps_hide(*places), {"t": round(stage.now, 2), "seat": seat, "tiles": tiles}
        if play.foul:
            slow_set = adds and breakers.readings((*play.before.to_beat, *tiles), play.before.rules)
            foul = {"code": play.foul.code, "plain": not (hidden or slow_set), "standing": not play.taken_back}
            self.truth["fouls"].append(when | foul)
        stage.wait(*TOUCH_SECONDS)
        stage.withdraw()
        if play.foul or play.taken_back:
            stage.wait(*(FOUL_SECONDS if play.foul else (0.8, 3)))
        if play.taken_back:
            stage.withdraw(self.pick_up(seat, places))
            self.truth.setdefault("taken_back", []).append(when)
        else:
            self.truth["moves"].append(when)
            self.trick.append(places)

    def beside(self, row: Row, value: Value) -> list[Piece]:
        """One more tile at whichever end of a row has more room."""
        stage, tiles = self.stage, [self.stage.piles[place][-1] for place in row]
        others = [pile[-1].at for place, pile in stage.piles.items() if pile and place not in row]
        step = tiles[1].at - tiles[0].at if len(tiles) > 1 else stage.script.piece_width * 1.05 * _right(tiles[0])
        ends = tiles[-1].at + step, tiles[0].at - step
        spot = max(ends, key=lambda end: min((abs(end - other) for other in others), default=0))
        return [tile_at(stage, value, spot, tiles[0].turn)]

    def pick_up(self, seat: int, places: Row) -> list[Piece]:
        stage, tiles = self.stage, [self.stage.piles[place][-1] for place in places]
        middle = _middle(tiles)
        stage.go(seat, middle)
        stage.wait(0.3, 0.6)
        for place in places:
            stage.take(place)
        return [tile._replace(at=tile.at - middle) for tile in tiles]

    def sweep(self, seat: int) -> None:
        stage, rows, self.finished = self.stage, self.finished, []
        stage.unveil()  # a hidden set is seen, however briefly, before it goes
        stage.wait(0.8, 2)
        for row in rows if self.turns_over else []:
            stage.go(seat, _middle([stage.piles[place][-1] for place in row]))
            stage.wait(0.3, 0.7)
            for place in row:
                tile = stage.piles[place][-1]
                stage.arrange(place, [tile._replace(value="back", at=tile.at + stage.scatter(1.5))])
        held: list[Piece] = []
        for row in rows:
            held += self.pick_up(seat, row)
            if row is rows[-1] or stage.chance(0.3):
                stage.go(seat, self.heap_at, [tile._replace(value="back") for tile in held[-4:]])
                for _ in held[:HEAP_PLACES]:
                    tile = Piece("back", self.heap_at + stage.scatter(22), stage.rng.uniform(0, 360))
                    stage.put(stage.rng.choice(self.heap), tile)
                stage.wait(*TOUCH_SECONDS)
                held = []
        stage.withdraw()

    def _fidget(self) -> None:
        stage, rng = self.stage, self.stage.rng
        if not stage.chance(stage.manner.fidgets):
            return
        seat, choice = rng.randrange(len(stage.seats)), rng.random()
        if choice < 0.3 and self.trick:  # a set is nudged straight
            row, shift = rng.choice(self.trick), stage.scatter(2.5)
            stage.go(seat, _middle([stage.piles[place][-1] for place in row]))
            stage.wait(0.3, 0.9)
            for place in row:
                tile = stage.piles[place][-1]
                stage.arrange(place, [tile._replace(at=tile.at + shift)])
            stage.withdraw()
        elif choice < 0.75:
            stage.idle_hand(seat, stage.seats[seat].spot(rng.uniform(-150, 150), rng.uniform(40, 180)))
        elif choice < 0.9:
            stage.show_hand(seat, rng.randint(1, 15))
        else:
            stage.move_clutter(seat, -self.heap_at)


def _middle(tiles: Sequence[Piece]) -> Spot:
    return sum(tile.at for tile in tiles) / len(tiles)


def _right(tile: Piece) -> Spot:
    return facing(tile.turn) * -1j
