"""Short ways to write a table and its moves."""

from companion.games import breakers, skipbo


class Table:
    """A round in progress. Its `play` must be legal; `foul` only asks."""

    def __init__(self, rules, /, **setup):
        self.rules, self.state = rules, rules.start(setup)

    def verdict(self, move):
        return self.rules.check(self.state, self.rules.read_move(move, self.state))

    def foul(self, move):
        verdict = self.verdict(move)
        return verdict and verdict.code

    def play(self, *moves):
        for move in moves:
            self.state = self.rules.play(self.state, self.rules.read_move(move, self.state))
        return self

    def let_stand(self, move):
        assert self.foul(move)
        self.state = self.rules.let_stand(self.state, self.rules.read_move(move, self.state))
        return self

    def adjust(self, **patch):
        self.state = self.rules.adjust(self.state, patch)
        return self

    @property
    def outcome(self):
        return self.rules.outcome(self.state)


def cards(players=2, **setup):
    return Table(skipbo, players=players, **setup)


def tiles(players=2, **setup):
    return Table(breakers, players=players, **setup)


def build(card, pile=1, seat=0, source="hand", **more):
    return {"seat": seat, "from": source, "card": card, "to": f"build{pile}", **more}


def discard(card, pile=1, seat=0, source="hand", **more):
    return {"seat": seat, "from": source, "card": card, "to": f"discard{pile}", **more}


def lay(seat, *laid):
    """With no tiles, a pass."""
    return {"seat": seat, "tiles": list(laid)}
