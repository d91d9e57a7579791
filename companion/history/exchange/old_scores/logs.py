"""Writes an old match as a log like any other. A change in its file is added to that log, so nothing is lost."""

from companion.games import written
from companion.games.core import NO_TARGET, Json
from companion.history.exchange.old_scores.matches import OldMatch, OldRound
from companion.history.exchange.old_scores.sources import ending_of, round_digests, scores_of, tag
from companion.history.log.events import CAMERA, TABLE, Event, now, read_events, write_events
from companion.history.log.ledger import Ledger
from companion.history.log.results import as_written
from companion.history.store import Store
from companion.history.summaries import save_summary


class LogWriter:
    """Use it once, within a transaction."""

    def __init__(self, store: Store, match_id: str, match: OldMatch) -> None:
        self._store, self._id, self._match = store, match_id, match
        self._events: list[Event] = []
        self._saved, self._at = 0, match.started_at
        self._players: dict[str, str] = {}  # ids, by name
        self._rules: Json = {}  # that differ from the match's own, for the rounds as they were dealt

    def add(self, kind: str, file: str) -> None:
        self._store.add_row(self._id, self._match.game.name)
        self._write_from({"kind": kind, "file": file, "players": {}, "rounds": [], "carried": {}})

    def update(self, source: Json) -> None:
        """Rounds that the file has not changed stay as they are, with any corrections that people made here."""
        ledger = self._open()
        if any(round_.moves for round_ in ledger.rounds):  # it has been played on here meanwhile
            return
        for act in reversed(ledger.undoable):
            events = list(ledger.act(act))
            if any(event.kind == "finish" or event.data.get("round", 0) > len(self._match.rounds) for event in events):
                self._act(("undo", {"act": act}))
        self._write_from(source | {"rounds": source["rounds"][: len(ledger.rounds)]})

    def move(self, source: Json) -> None:
        """To another place among the matches of its day."""
        self._open()
        self._save(source)

    def _open(self) -> Ledger:
        self._events = read_events(self._store.db, self._store.find(self._id)[0])
        self._saved, self._at = len(self._events), now()
        return self._ledger()

    def _ledger(self) -> Ledger:
        return Ledger(self._match.game, self._events)

    def _act(self, *entries: tuple[str, Json], author: str = TABLE) -> None:
        first = len(self._events) + 1
        self._events += [
            Event(n, first, self._at, None, author, kind, None, data) for n, (kind, data) in enumerate(entries, first)
        ]

    def _write_from(self, source: Json) -> None:
        match, names, start = self._match, list(self._match.totals), len(self._events)
        self._enrol(names, source["players"])
        digests, carried = round_digests(match), {tag(name): total for name, total in match.carried.items()}
        self._write_rounds([n for n, new in enumerate(digests) if [new] != source["rounds"][n : n + 1]])
        if match.over is False and self._ledger().over:  # its target was lowered, from the end of the round in play
            del self._events[start:]
            self._rules = {"target": NO_TARGET, "rounds": 0}
            last = match.rounds[-1]
            self._match = match._replace(rounds=[*match.rounds, *[last._replace(tallied=False)] * last.tallied])
            self._write_rounds(list(range(len(self._match.rounds))))
        if self._rules or (self._saved and carried != source["carried"]):
            self._rules = {}
            self._act(("seating", self._seating(match.rounds[-1]) | self._carried()))
        if match.over:
            totals = {self._players[name]: total for name, total in match.totals.items()}
            corrected = self._saved and self._ledger().race()[-1] != totals  # then the totals here decide
            self._act(("finish", {} if corrected else {"winners": [self._players[name] for name in match.won_by]}))
        players = {tag(name): player for name, player in self._players.items()}
        told = {"scores": scores_of(match), "rounds": digests, "ending": ending_of(match), "carried": carried}
        self._save(source | told | {"players": players})

    def _enrol(self, names: list[str], known: dict[str, str]) -> None:
        """A name stands for whom it stood for last time, though they may have been renamed since."""
        people = self._store.players.people() if known else {}
        known = {name: player for name, player in known.items() if player in people}
        new = [name for name in names if tag(name) not in known]
        ids = dict(zip(new, self._store.players.enrol(new), strict=True))
        self._players = {name: ids.get(name) or known[tag(name)] for name in names}
        people = self._store.players.people() if known else {}
        if known and len({people[player].id for player in self._players.values()}) < len(names):
            self._players = dict(zip(names, self._store.players.enrol(names), strict=True))

    def _write_rounds(self, places: list[int]) -> None:
        dealt = self._ledger().rounds if self._events else []
        for place in places:
            round_, entries = self._match.rounds[place], list[tuple[str, Json]]()
            seating = self._seating(round_)
            deal = {"round": place + 1, "players": seating["players"], "setup": seating["setup"] | {"first": 0}}
            if place >= len(dealt) or (dealt[place].players, dealt[place].setup) != (deal["players"], deal["setup"]):
                entries += [("seating", seating | (self._carried() if self._match.carried else {})), ("deal", deal)]
            if round_.tallied:
                entries.append(("tally", {"round": place + 1, "tally": self._tally(round_)}))
            self._act(*entries)

    def _seating(self, round_: OldRound) -> Json:
        setup = self._match.setup(round_)
        setup["rules"] = written.switches(setup["rules"] | self._rules, self._match.game.switches)
        return {"players": [self._players[name] for name in round_.results], "setup": setup}

    def _carried(self) -> Json:
        return {"carried": {self._players[name]: total for name, total in self._match.carried.items()}}

    def _tally(self, round_: OldRound) -> Json:
        results, match = list(round_.results.values()), self._match
        away = [seat for seat, result in enumerate(results) if result.away]
        lowest_wins = match.lowest_wins if round_.lowest_wins is None else round_.lowest_wins
        tally = as_written(
            [r.points for r in results], match.round_winners(round_), [r.left for r in results], lowest_wins, away
        )
        return tally._replace(checked=tally.checked and round_.checked, unsure=round_.unsure).stored()

    def _save(self, source: Json) -> None:
        when = {"started_at": self._match.started_at, "day_only": self._match.day_only}
        self._act(("source", source | when), author=CAMERA)  # not by people, so it is no correction and is never undone
        number, ledger = self._store.find(self._id)[0], self._ledger()
        write_events(self._store.db, number, self._events[self._saved :])
        save_summary(self._store.db, number, ledger.summary(), ledger.started_at)
