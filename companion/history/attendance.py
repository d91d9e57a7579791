"""Somebody leaves or joins in mid-round, and the round goes on."""

from collections.abc import Sequence

from companion.errors import BadInput
from companion.games import written
from companion.history import seating
from companion.history.dealing import Dealer
from companion.history.journal import Journal
from companion.history.log.events import TABLE
from companion.history.log.rounds import Round
from companion.language import phrase


class Attendance:
    def __init__(self, journal: Journal, dealer: Dealer) -> None:
        self._journal, self._dealer, self._rules = journal, dealer, journal.game.rules

    def leave(self, seat: int, *, key: str | None = None) -> None:
        """Play passes the seat by, and it is not dealt in again."""
        with self._journal.acting(TABLE, key) as new:
            round_ = self._round_under_way()
            seat, away = written.seat(seat, "seat", len(round_.players)), self._dealer.away(round_)
            if new and seat not in away:
                self._set_away(round_, {*away, seat})
                staying = [player for other, player in enumerate(round_.players) if other not in {*away, seat}]
                following = [p for p in self._journal.ledger.seating["players"] if p != round_.players[seat]]
                self._dealer.reseat(following if len(following) in self._journal.game.seats else staying)

    def join(self, name: str, after: int, left: int | None = None, *, key: str | None = None) -> None:
        """They sit down after that seat, with `left` pieces or as many as whoever has most. A leaver comes back."""
        with self._journal.acting(TABLE, key) as new:
            round_ = self._round_under_way()
            (player,), away = self._dealer.enrol([name]), self._dealer.away(round_)
            if not new:
                return
            if player in round_.players:
                if round_.players.index(player) not in away:
                    raise BadInput(phrase("{name} is playing already.", name=name))
                seat = round_.players.index(player)
            else:
                seat = written.seat(after, "after", len(round_.players)) + 1
                left = max(self._rules.outcome(round_.state).left) if left is None else left
                self._make_room(round_, player, seat, left)
            counts = [left if other == seat else None for other in range(len(round_.players))]
            self._set_away(round_, self._dealer.away(round_) - {seat}, **({} if left is None else {"left": counts}))
            following = self._journal.ledger.seating
            if player not in following["players"] and len(following["players"]) + 1 in self._journal.game.seats:
                self._dealer.reseat(seating.with_player(following, player, round_.players[:seat]))

    def _round_under_way(self) -> Round:
        self._journal.require_open()
        if self._journal.round().tally:
            raise BadInput(phrase("This round is over. Change the seats for the next one."))
        return self._journal.round()

    def _make_room(self, round_: Round, player: str, seat: int, count: int) -> None:
        """Deal the round again with one more seat, which has been empty so far."""
        setup, seats = dict(round_.setup), len(round_.players)
        if setup.get("teams") or seats == self._journal.game.seats[-1]:
            raise BadInput(phrase("There is no room in this round. Change the seats for the next one."))
        setup |= {"players": seats + 1, "first": setup["first"] + (setup["first"] >= seat)}
        setup["away"] = [seat, *(other + (other >= seat) for other in setup.get("away", ()))]
        if self._rules.choices(seats)["stock"]:
            setup["stock"] = _with(self._rules.outcome(round_.deal).left, seat, count)
        if setup.get("stock_tops"):
            setup["stock_tops"] = _with(setup["stock_tops"], seat, None)
        self._rules.start(setup)
        self._journal.write(
            "deal", round=round_.number, players=_with(round_.players, seat, player), setup=setup, joined=seat
        )

    def _set_away(self, round_: Round, away: set[int], **more: object) -> None:
        patch = {"away": sorted(away), **more}
        table = self._rules.adjust(round_.state, patch)
        if self._rules.outcome(table).over:
            raise BadInput(phrase("Whoever joins needs at least one card or tile."))
        present = set(range(len(round_.players))) - away
        if any(present <= set(team) for team in self._rules.view(table).get("teams") or ()):
            raise BadInput(phrase("A round needs two teams. End it instead."))
        self._journal.write("step", round=round_.number, patch=patch)


def _with(entries: Sequence[object], seat: int, entry: object) -> list[object]:
    return [*entries[:seat], entry, *entries[seat:]]
