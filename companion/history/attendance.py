"""Somebody leaves or joins in mid-round, and the round goes on."""

from collections.abc import Sequence

from companion.errors import BadInput
from companion.games import written
from companion.history.dealing import Dealer
from companion.history.events import TABLE
from companion.history.journal import Journal
from companion.history.rounds import Round
from companion.language import phrase


class Attendance:
    def __init__(self, journal: Journal, dealer: Dealer) -> None:
        self._journal, self._dealer, self._rules = journal, dealer, journal.game.rules

    def leave(self, seat: int, *, key: str | None = None) -> None:
        """Play passes the seat by, and it is not dealt in again."""
        with self._journal.acting(TABLE, key) as new:
            round_ = self._round_under_way()
            seat, away = written.seat(seat, "seat", len(round_.players)), self._away(round_)
            if new and seat not in away:
                self._set_away(round_, {*away, seat})

    def join(self, name: str, after: int, left: int | None = None, *, key: str | None = None) -> None:
        """They sit down after that seat, with `left` pieces or as many as whoever has most. A leaver comes back."""
        with self._journal.acting(TABLE, key) as new:
            round_ = self._round_under_way()
            (player,), away = self._dealer.enrol([name]), self._away(round_)
            if not new:
                return
            if player in round_.players:
                if round_.players.index(player) not in away:
                    raise BadInput(phrase("{name} is playing already.", name=name))
                return self._set_away(round_, away - {round_.players.index(player)})
            seat = written.seat(after, "after", len(round_.players)) + 1
            count = max(self._rules.outcome(round_.state).left) if left is None else left
            self._make_room(round_, player, seat, count)
            counts = [count if other == seat else None for other in range(len(round_.players))]
            self._set_away(round_, self._away(round_) - {seat}, left=counts)

    def _round_under_way(self) -> Round:
        self._journal.require_open()
        if self._journal.round().tally:
            raise BadInput(phrase("This round is over. Change the seats for the next one."))
        return self._journal.round()

    def _away(self, round_: Round) -> set[int]:
        return set(self._rules.view(round_.state)["away"])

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
        self._rules.adjust(round_.state, patch)
        self._journal.write("step", round=round_.number, patch=patch)
        people = self._journal.people.people()
        staying = [people[player].name for seat, player in enumerate(round_.players) if seat not in away]
        self._dealer.reseat(staying)


def _with(entries: Sequence[object], seat: int, entry: object) -> list[object]:
    return [*entries[:seat], entry, *entries[seat:]]
