"""Who sits where, and how one round follows another."""

from collections.abc import Mapping, Sequence
from typing import Any

from companion.errors import BadInput
from companion.games import fields
from companion.games.core import Json
from companion.history.events import CAMERA, TABLE
from companion.history.journal import Journal
from companion.history.rounds import Step


class Dealing(Journal):
    def begin(
        self, players: Sequence[str], rules: Mapping[str, Any] | None, options: Json, patch: Mapping[str, Any] | None
    ) -> None:
        """A new match's first act. `Store.new_match` calls it."""
        with self._acting(TABLE):
            self._seat(players, fields.switches(rules, self.game.switches), options)
            self._deal({})
            if patch:
                self._rewrite(self._round(), (), [Step(patch=patch)], None)

    def seat(self, players: Sequence[str], *, key: str | None = None, **options: Any) -> None:
        """Players leave, join or change seats, from the next deal on; at once if nobody has played in this round.

        The options are `stock`, `teams` and `first`. Totals and stock sizes follow their players.
        """
        with self._acting(TABLE, key) as new:
            if new:
                self._require_open()
                self._seat(players, self._ledger.seating["setup"]["rules"], options)
                if self._unplayed():
                    self._deal({})

    def deal(
        self,
        *,
        author: str = CAMERA,
        t: float | None = None,
        key: str | None = None,
        players: Sequence[str] | None = None,
        **setup: Any,
    ) -> int:
        """Start the next round, and give its number. `setup` may hold `first`, and a record's keys like `stock_tops`.

        A round in which nobody has played is dealt again. One that was left unfinished ends unscored.
        With `players`, they are seated first, and `stock` and `teams` hold for later rounds too.
        """
        with self._acting(author, key) as new:
            if new:
                self._require_open()
                if players is not None:
                    options: Json = {name: setup.pop(name) for name in ("stock", "teams") if name in setup}
                    self._seat(players, self._ledger.seating["setup"]["rules"], options)
                if (last := self._round()).moves and not last.tally:
                    self._rewrite(last, (), [Step(patch={"stuck": True}, t=t)], None)
                    self._doubt(last, author == CAMERA)
                self._deal(setup, t)
            return self._round().number

    def _require_open(self) -> None:
        if self._ledger.over:
            raise BadInput("This match is over.")

    def _unplayed(self) -> bool:
        return bool(self._ledger.rounds) and not self._round().moves and not self._round().tally

    def _seat(self, names: Sequence[str], switches: Json, options: Json) -> None:
        fields.only(options, ("stock", "teams", "first"), "a choice for the table")
        seats, count = self.game.seats, len(fields.listed(names, "players"))
        if count not in seats:
            raise BadInput(f"{self.game.title} is for {seats[0]} to {seats[-1]} players, not {count}.")
        players, people = self._people.enrol(names), self._people.people()
        known = {people[player].id: player for player in self._ledger.players}  # perhaps under a name since merged
        players = [known.get(people[player].id, player) for player in players]
        given = {name: value for name, value in options.items() if value is not None}
        first = {"first": given.pop("first")} if "first" in given else {}
        setup = {"players": count, "rules": switches} | self._carried_over(players) | given
        self.game.rules.start(setup | first)
        self._write("seating", players=players, setup=setup, **first)

    def _carried_over(self, players: list[str]) -> Json:
        """The stocks and teams that a new seating keeps, as far as a table of its size can have them."""
        choices, setup = self.game.rules.choices(len(players)), self._ledger.seating.get("setup", {})
        kept: Json = {"teams": choices["teams"]} if setup.get("teams") and choices.get("teams") else {}
        if choices.get("stock"):
            usual, stock = choices["stock"]["default"], setup.get("stock")
            if isinstance(stock, list):
                sizes = dict(zip(self._ledger.seating["players"], stock, strict=True))
                kept["stock"] = [min(usual, sizes.get(player, max(stock))) for player in players]
            elif stock is None or stock == self.game.rules.choices(setup["players"])["stock"]["default"]:
                kept["stock"] = usual
            else:
                kept["stock"] = stock if len(players) == setup["players"] else min(stock, usual)
        return kept

    def _deal(self, given: Json, t: float | None = None) -> None:
        seating, again = self._ledger.seating, self._unplayed()
        setup = seating["setup"] | {"first": self.opener}
        setup |= {name: value for name, value in given.items() if value is not None and name != "rules"}
        self.game.rules.start(setup)
        if again:  # counts that people gave for this table stay
            last = self._round()
            same = last.players == seating["players"]
            self._rewrite(last, [step.id for step in last.steps if step.author == CAMERA or not same], (), None)
        self._write("deal", t, round=len(self._ledger.rounds) + (not again), players=seating["players"], setup=setup)

    @property
    def opener(self) -> int:
        """The seat that would open if a round were dealt now. If that player has left, it is their neighbour."""
        with self.reading() as ledger:
            if "first" in ledger.seating or not ledger.rounds:
                return int(ledger.seating.get("first", 0))
            last, seated = self._round(), ledger.seating["players"]
            seat = int(last.setup["first"])
            if not self._unplayed():
                seat = self.game.rules.next_opener(last.state, seat)
            in_turn = last.players[seat:] + last.players[:seat]
            return next((seated.index(player) for player in in_turn if player in seated), 0)
