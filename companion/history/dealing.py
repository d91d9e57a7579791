"""Who sits where, and how one round follows another."""

from collections.abc import Mapping, Sequence
from typing import Any

from companion.errors import BadInput
from companion.games import written
from companion.games.core import Json
from companion.history import seating
from companion.history.journal import Journal
from companion.history.log.events import CAMERA, TABLE
from companion.history.log.rounds import Round, Step, replaced
from companion.language import phrase
from companion.shapes import for_each_seat, one_of, read, whole


class Dealer:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._rules = journal, journal.game.rules

    def begin(
        self,
        players: Sequence[str],
        rules: Mapping[str, Any] | None,
        options: Json,
        patch: Mapping[str, Any] | None,
        started_at: str | None = None,
        totals: Sequence[int] | None = None,
    ) -> None:
        """A new match's first act. `Store.new_match` calls it."""
        with self._journal.acting(TABLE):
            self._journal.backdated = started_at
            self._seat(players, written.switches(rules, self._journal.game.switches), options, totals)
            self._deal({})
            self._journal.backdated = None
            if patch:
                self._journal.rewrite(self._journal.round(), (), [Step(patch=patch)], None)

    def seat(
        self, players: Sequence[str], *, rules: Json | None = None, key: str | None = None, **options: Any
    ) -> None:
        """Players leave, join or change seats, from the next deal on; at once if nobody has played in this round.

        The options are `stock`, `teams` and `first`. Totals and stock sizes follow their players.
        The switches in `rules` change from that deal too, and the others stay. `lowest_wins` holds for the whole
        match, so changing it scores every round again.
        """
        with self._journal.acting(TABLE, key) as new:
            if new:
                self._journal.require_open()
                switches = written.switches(
                    {**self._journal.ledger.seating["setup"]["rules"], **(rules or {})}, self._journal.game.switches
                )
                self._check_way_of_scoring(switches)
                self._seat(players, switches, options)
                if self._unplayed():
                    self._deal({}, renamed=True)

    def _check_way_of_scoring(self, switches: Json) -> None:
        ledger = self._journal.ledger
        by_hand = any(ledger.standings().carried.values()) or any(
            round_.tally and round_.tally.written and round_.tally.scored for round_ in ledger.rounds
        )
        if by_hand and bool(switches.get("lowest_wins")) != bool(ledger.sheet.rules.get("lowest_wins")):
            raise BadInput(
                phrase("Points that were written down cannot be scored the other way round. Start another match.")
            )

    def rename_seats(self, players: Sequence[str], round_number: int | None = None, *, key: str | None = None) -> None:
        """The seats of a round had the wrong names. Its moves, counts, fouls and points go to these."""
        with self._journal.acting(TABLE, key) as new:
            round_ = self._journal.round(round_number)
            seated = self.enrol(for_each_seat(players, "players", len(round_.players)))
            if not new or seated == round_.players:
                return
            if round_ is self._journal.round():
                self._rename_next(round_, seated)
            setup, counts = dict(round_.setup), self._counts_given(round_)
            if sorted(seated) == sorted(round_.players):  # what was chosen for a player goes with them
                if isinstance(setup.get("stock"), list) and not round_.tally:
                    setup["stock"] = [setup["stock"][round_.players.index(player)] for player in seated]
                if not round_.played:
                    setup["first"] = seated.index(round_.players[int(setup["first"])])
            self._journal.write("deal", round=round_.number, players=seated, setup=setup, renamed=True)
            self._give_counts(round_, counts)

    def _rename_next(self, round_: Round, seated: list[str]) -> None:
        """The next deal has the right names too. Other seats that people chose for it stay."""
        old, away = self._journal.ledger.seating, self.away(round_)
        new = seating.renamed(old, replaced(round_.players, seated))
        as_now = old["players"] == [player for seat, player in enumerate(round_.players) if seat not in away]
        players = [player for seat, player in enumerate(seated) if seat not in away] if as_now else new["players"]
        self.reseat(players, new)

    def away(self, round_: Round) -> set[int]:
        return set(self._rules.view(round_.state).get("away", ()))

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
        with self._journal.acting(author, key) as new:
            if new:
                self._journal.require_open()
                if players is not None:
                    options: Json = {name: setup.pop(name) for name in ("stock", "teams") if name in setup}
                    self._seat(players, self._journal.ledger.sheet.rules, options)
                if (last := self._journal.round()).moves and not last.tally:
                    self._journal.rewrite(last, (), [Step(patch={"stuck": True}, t=t)], None)
                    self._journal.doubt(last, author == CAMERA)
                self._deal(setup, t)
            return self._journal.round().number

    def deal_next(self) -> None:
        """Within an act, after a round that is tallied."""
        self._journal.require_open()
        self._deal({})

    def reseat(self, players: list[str], old: Json | None = None) -> None:
        """Within an act: other players for the next deal. All else that people chose for it stays."""
        old = old or self._journal.ledger.seating
        if players != self._journal.ledger.seating["players"]:
            new = seating.reseated(self._rules, old, players, old["setup"]["rules"], {})
            if "first" in old and (opener := old["players"][int(old["first"])]) in players:
                new["first"] = players.index(opener)
            self._rules.start(new["setup"])
            self._journal.write("seating", **new)

    def _unplayed(self) -> bool:
        return bool(self._journal.ledger.rounds) and not self._journal.round().played

    def _seat(self, names: Sequence[str], switches: Json, options: Json, totals: Sequence[int] | None = None) -> None:
        for option in options:
            one_of(option, ("stock", "teams", "first"), "a choice for the table")
        seats, count = self._journal.game.seats, len(read(names, list[Any], "players"))
        if count not in seats:
            raise BadInput(
                phrase(
                    "{title} is for {least} to {most} players, not {count}.",
                    title=self._journal.game.title,
                    least=seats[0],
                    most=seats[-1],
                    count=count,
                )
            )
        players = self.enrol(names)
        given = {name: value for name, value in options.items() if value is not None}
        first: Json = {"first": given.pop("first")} if "first" in given else {}
        new = seating.reseated(self._rules, self._journal.ledger.seating, players, switches, given)
        self._rules.start(new["setup"] | first)
        if totals is not None:
            most = max(switches["target"] - 1, 0)
            carried = [whole(total or 0, "totals", 0, most) for total in for_each_seat(totals, "totals", count)]
            first["carried"] = dict(zip(players, carried, strict=True))
        self._journal.write("seating", **new, **first)

    def enrol(self, names: Sequence[str]) -> list[str]:
        players, people = self._journal.people.enrol(names), self._journal.people.people()
        known = {
            people[player].id: player for player in self._journal.ledger.players
        }  # perhaps under a name since merged
        return [known.get(people[player].id, player) for player in players]

    def _deal(self, given: Json, t: float | None = None, **more: bool) -> None:
        players, again = self._journal.ledger.seating["players"], self._unplayed()
        setup = self._journal.ledger.seating["setup"] | {"first": self.opener}
        setup |= {name: value for name, value in given.items() if value is not None and name != "rules"}
        self._rules.start(setup)
        counts = self._clear_for(players) if again else {}
        self._journal.write(
            "deal", t, round=len(self._journal.ledger.rounds) + (not again), players=players, setup=setup, **more
        )
        self._give_counts(round_ := self._journal.round(), counts)
        if again and self.away(round_):  # whoever had left is dealt in again
            self._journal.rewrite(round_, (), [Step(patch={"away": []})], None)

    def _counts_given(self, round_: Round) -> dict[str, int]:
        """By player, if people gave counts for a round in which no move has been recorded."""
        now, dealt = (self._rules.outcome(table).left for table in (round_.state, round_.deal))
        return {} if round_.played or now == dealt else dict(zip(round_.players, now, strict=True))

    def _give_counts(self, round_: Round, counts: Mapping[str, int]) -> None:
        if counts.keys() & round_.players:
            self._journal.rewrite(round_, (), [Step(patch={"left": list(map(counts.get, round_.players))})], None)

    def _clear_for(self, players: list[str]) -> dict[str, int]:
        """Clear a round to deal it again. What people entered stays; if they move, gives their counts to take along."""
        last = self._journal.round()
        same = last.players == players
        counts = {} if same else self._counts_given(last)
        self._journal.rewrite(last, [step.id for step in last.steps if step.author == CAMERA or not same], (), None)
        for foul, call in last.fouls.items():
            if not (same or call.closed):
                self._journal.write("close", round=last.number, event=foul, how="taken_back")
        return counts

    @property
    def opener(self) -> int:
        """The seat that would open if a round were dealt now."""
        with self._journal.reading() as ledger:
            if "first" in ledger.seating or not ledger.rounds:
                return int(ledger.seating.get("first", 0))
            return self._journal.next_opener(self._journal.round(), ledger.seating["players"])
