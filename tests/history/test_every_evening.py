"""Every command and every switch, mixed at random, against a second scorekeeper that also says what must be refused.

Each evening has its own seed, and a failure lists what was done. `EVENINGS=10000 pytest FILE` runs more of them.
"""

import csv
import os
import pickle
import random
from collections import Counter, defaultdict

import pytest

from companion.errors import BadInput
from companion.games import catalog
from companion.history import Step, Store
from companion.history.exchange import exporting, own_csv
from companion.history.exchange.settings import settings_in
from companion.history.stats import leaderboard, statistics
from companion.history.storage.backups import back_up
from companion.history.views import reviewing
from companion.server.routes.commands import COMMANDS
from companion.shapes import read
from tests.history.evenings import bring
from tests.history.scorepad import MOST_PLAYERS, Refused, Scorepad, Table, require

EVENINGS = int(os.environ.get("EVENINGS", "150"))
IN_ONE_HISTORY = 50
STEPS = 16
NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"]
TARGETS = {"skipbo": [0, 60, 120, 200, 500], "breakers": [0, 10, 25, 50, 100]}
ODDS = {
    "tap": 5, "camera": 3, "foul": 1, "adjust": 2, "win": 7, "unscored": 1, "bedtime": 2, "points": 1,
    "count": 3, "deal": 4, "seat": 2, "rules": 2, "names": 2, "leave": 3, "join": 3, "finish": 0.5, "pause": 0.3,
    "confirm": 1, "undo": 2, "redo": 2,
}  # fmt: skip


class Evening:
    def __init__(self, store, seed, tried):
        self.rng, self.store, self.tried = random.Random(seed), store, tried
        self.game = self.rng.choice(["skipbo", "skipbo", "breakers"])
        switches = catalog.find(self.game).switches
        table, rules = self.any_table(possible=True), self.any_rules(switches)
        carried = {name: self.rng.randrange(rules["target"] or 1) for name in table.players if self.maybe(0.08)}
        setup = self.as_asked(table) | {"rules": rules, "totals": [carried.get(name, 0) for name in table.players]}
        self.match, self.pad = store.new_match(self.game, **setup), Scorepad(self.game, table, rules, carried)
        self.done = [f"evening {seed}: {self.game} {setup}"]
        self.undoable, self.redoable = [], []  # the scorepad before each act
        self.has_been_won, self.offered = False, {}
        self.look()

    def maybe(self, odds):
        return self.rng.random() < odds

    def any_table(self, possible):
        size = self.rng.choice([2, 2, 3, 3, 4, 4, 4, 5, 6])
        players = self.rng.sample(NAMES, min(size, MOST_PLAYERS[self.game]) if possible else size)
        if self.game == "breakers":
            return Table(players, dict.fromkeys(players, 0), False)
        even = self.maybe(0.5) and self.rng.randint(1, 6)
        teams = self.maybe(0.6 if len(players) in (4, 6) else 0.1 * (not possible))
        return Table(players, {name: even or self.rng.randint(1, 6) for name in players}, teams)

    def as_asked(self, table):
        stocks = {"stock": [table.stocks[name] for name in table.players], "teams": table.teams}
        return {"players": table.players} | (stocks if self.game == "skipbo" else {})

    def any_rules(self, switches):
        numbers = {"target": TARGETS[self.game], "rounds": [0, 0, 0, 1, 2, 3]}
        return {
            switch.name: self.maybe(0.4)
            if isinstance(switch.default, bool)
            else self.rng.choice(numbers.get(switch.name, range(switch.least, switch.most + 1)))
            for switch in switches
        }

    def send(self, command, on_the_pad, **asked):
        """The scorepad says whether it must be taken, and a refusal must change nothing."""
        self.done.append(f"{command} {asked}")
        before, version = pickle.dumps(self.pad), self.match.version
        try:
            on_the_pad()
            expected = True
        except Refused:
            self.pad, expected = pickle.loads(before), False
        try:
            read(asked, COMMANDS[command], "body").carry_out(self.match, None)
            assert expected, "it should have been refused"
        except BadInput:
            if expected:
                raise
            assert self.match.version == version
        self.tried[command, expected] += 1
        if self.match.version > version and command not in ("undo", "redo", "pause"):
            self.undoable, self.redoable = [*self.undoable, before], []
        if expected:
            self.look()

    def by_camera(self, what):
        self.done.append(f"camera: {what}")
        self.undoable, self.redoable = [], []  # undo beneath the camera's acts is test_corrections.py's
        self.look()

    def move(self, seat, foul=False):
        """It lays one piece of those that count, or two that form no set."""
        if self.game == "breakers":
            return {"seat": seat, "tiles": [3, 9] if foul else [None]}
        return {"seat": seat, "from": "stock", "card": self.match.state.builds[0].needs, "to": f"build{1 + 4 * foul}"}

    def mover(self):
        seat = self.shown["view"]["turn"]
        return seat if not self.pad.now.over and self.pad.now.left[seat] and seat not in self.pad.now.gone else None

    def tap(self):
        if (seat := self.mover()) is not None:
            over = self.pad.over
            command = "play" if over or self.maybe(0.7) else "insert"
            self.send(command, lambda: (require(not over), self.pad.play(seat)), move=self.move(seat))
        if seat is not None and not over and self.maybe(0.2):
            self.send("fix", lambda: self.pad.take_back(seat), step=self.shown["steps"][-1]["id"], move=None)

    def camera(self):
        """It watches one player go out, or nearly."""
        if (seat := self.mover()) is not None and not self.pad.over:
            self.match.refereeing.revise(add=[Step(self.move(seat))])
            self.pad.play(seat)
            if not self.pad.now.over and not self.pad.now.teams and self.maybe(0.7):
                self.match.refereeing.revise(add=[Step(patch={"winner": seat})])
                self.pad.now.left[seat] = 0
            self.by_camera(f"{seat} plays, to {self.pad.now.left}")

    def foul(self):
        if (seat := self.mover()) is None or self.pad.over:
            return
        move, how = self.move(seat, foul=True), self.rng.choice(["stood", "taken_back", "dismissed"])
        if self.game == "skipbo" and len(self.match.state.builds) > 4:
            return
        self.send("play", lambda: None, move=move)
        made = (lambda: None) if how == "taken_back" else lambda: self.pad.play(seat, len(move.get("tiles", [1])))
        self.send("rule", made, foul=self.shown["fouls"][-1]["id"], how=how)

    def adjust(self):
        now = self.pad.now
        seat, count = self.rng.randrange(len(now.players)), self.rng.randint(1, 5)
        if now.moves or seat in now.counting:
            left = [count if other == seat else None for other in range(len(now.players))]
            self.send("adjust", lambda: self.pad.adjust(seat, count), patch={"left": left})

    def end(self, **asked):
        number = self.rng.randint(1, len(self.pad.rounds)) if self.maybe(0.3) else None
        more = {"round": number, "last": self.maybe(0.05), "next": self.maybe(0.5)}
        fresh = more["next"] and not number and self.pad.now.over
        seats = len((self.pad.next if fresh else self.pad.rounds[(number or 0) - 1]).players)
        asked = {name: value(seats) for name, value in asked.items()} | more
        self.send("end-round", lambda: self.pad.end_round(**asked), **asked)

    def counts(self, seats):
        return [self.rng.choice([None, 0, 1, 1, 2, 3, 4, 5, 7, 12]) for _ in range(seats)] if self.maybe(0.8) else None

    def win(self):
        self.end(winner=self.rng.randrange, left=self.counts)

    def unscored(self):
        self.end(winner=lambda _: None)

    def bedtime(self):
        self.end(time=lambda _: True, left=self.counts)

    def points(self):
        winner = {"winner": self.rng.randrange} if self.maybe(0.3) else {}
        self.end(
            points=lambda seats: self.rng.sample([35, *[self.rng.choice([0, 0, 5, 35])] * (seats - 1)], seats), **winner
        )

    def count(self):
        number = self.rng.choice([len(self.pad.rounds), self.rng.randint(1, len(self.pad.rounds))])
        round_, camera, left = self.pad.rounds[number - 1], self.match.refereeing, self.rng.randint(1, 6)
        seat = self.rng.choice(round_.uncounted or range(len(round_.players)))
        if round_.ending == "time":
            return
        if self.maybe(0.6):
            assert camera.count(seat, left, round_number=number) == self.pad.count(round_, seat, left, False)
            return self.by_camera(f"counts {left} for {seat} in round {number}")
        question = camera.ask_count(seat, [left, left + 1], round_number=number)
        assert bool(question) == (seat in round_.uncounted)
        if question:
            self.by_camera(f"asks {seat} in round {number}")
            offered = self.offered.setdefault(question, left + 1)  # one that is still open is not asked again
            self.send("answer", lambda: self.pad.count(round_, seat, offered, True), question=question, option=1)

    def deal(self):
        self.send("deal", self.pad.deal)

    def seat(self):
        table = self.any_table(possible=False)
        self.send("seat", lambda: self.pad.seat(table.players, table, {}), **self.as_asked(table))

    def rules(self):
        switches = catalog.find(self.game).switches
        rules, players = (
            self.any_rules([*self.rng.sample(switches[:3], 1), self.rng.choice(switches)]),
            self.pad.next.players,
        )
        self.send("seat", lambda: self.pad.seat(players, None, rules), players=players, rules=rules)

    def names(self):
        number = self.rng.randint(1, len(self.pad.rounds))
        round_ = self.pad.rounds[number - 1]
        players = list(round_.players)
        if self.maybe(0.3) and (len(set(round_.dealt)) == 1 or round_.over or not round_.moves):
            self.rng.shuffle(players)
        else:
            players[self.rng.randrange(len(players))] = self.rng.choice(NAMES)
        self.send("names", lambda: self.pad.names(players, number), players=players, round=number)

    def leave(self):
        seat = self.rng.randrange(len(self.pad.now.players))
        self.send("leave", lambda: self.pad.leave(seat), seat=seat)

    def join(self):
        now = self.pad.now
        player = self.rng.choice([now.players[seat] for seat in sorted(now.gone)] * 5 + NAMES)
        asked = {"player": player, "after": self.rng.randrange(len(now.players))}
        asked["left"] = None if player in now.players else self.rng.randint(1, 6)
        if now.moves or player in now.players:
            self.send("join", lambda: self.pad.join(**asked), **asked)

    def finish(self):
        self.send("finish", self.pad.finish)

    def pause(self):
        self.send("pause", lambda: None, paused=self.maybe(0.5))

    def confirm(self):
        if question := self.shown["waiting"]:
            self.send("answer", lambda: None, question=question, option=0)
            assert not self.shown["waiting"]

    def undo(self, command="undo"):
        back, forth = (self.undoable, self.redoable) if command == "undo" else (self.redoable, self.undoable)
        if back:
            forth.append(pickle.dumps(self.pad))
            self.send(command, lambda: setattr(self, "pad", pickle.loads(back.pop())))

    def redo(self):
        self.undo("redo")

    def play(self):
        for _ in range(STEPS):
            steps, odds = zip(*ODDS.items(), strict=True)
            version = self.match.version
            for step in self.rng.choices(steps, odds, k=3):  # until one finds something to do
                getattr(self, step)()
                if self.match.version > version:
                    break
        self.match.refereeing.let_win_stand()
        self.look()
        whole = reviewing.whole_match(self.store, self.match.id)  # from the stored log alone
        assert all(whole[key] == self.shown[key] for key in ("tallies", "standings", "winners", "over", "why"))
        reported = [(r["winners"], r["points"], r["checked"]) for r in self.match.report()["rounds"] if r["winners"]]
        assert reported == [tally[2:] for tally in self.tallies() if tally[2]]  # what `companion watch` prints

    def look(self):
        """What every page shows, against the scorepad."""
        shown = self.shown = self.match.snapshot()
        pad, (totals, over, winners) = self.pad, self.pad.standing()
        assert [self.as_shown(tally) for tally in shown["tallies"]] == self.tallies()
        assert {row["name"]: row["total"] for row in shown["standings"]} == totals
        assert (shown["over"], shown["winners"]) == (over, [] if shown["waiting"] else winners)
        assert (shown["players"], shown["view"]["left"]) == (pad.now.players, pad.now.final) or pad.now.written
        assert shown["lowest_wins"] == pad.rules["lowest_wins"]
        setup = shown["next_setup"]
        assert {
            "players": shown["next_players"],
            "stock": setup.get("stock"),
            "teams": bool(setup.get("teams")),
        }.items() >= self.as_asked(pad.next).items()
        if winners and not self.has_been_won and pad.hangs_on_one_card:
            assert shown["waiting"], "the win rests on a count that nobody checked"
        assert not shown["waiting"] or any(round_.uncounted for round_ in pad.rounds)
        self.has_been_won |= bool(winners)
        self.tried["waiting", bool(shown["waiting"])] += 1
        if shown["winners"]:
            assert [row["name"] for row in shown["standings"] if row["place"] == 1] == winners
            best = (min if shown["lowest_wins"] else max)(totals.values())
            assert all(totals[name] == best for name in winners) or "round" in shown["why"]

    def as_shown(self, tally):
        return tally["round"], tally["players"], tally["winners"], tally["points"], tally["checked"]

    def tallies(self):
        lowest = self.pad.rules["lowest_wins"]
        return [
            (number, r.players, r.winners, r.points(self.game, lowest), bool(r.winners) and not r.uncounted)
            for number, r in enumerate(self.pad.rounds, 1)
            if r.over
        ]


def results(store):
    keys = ("game", "players", "totals", "winners", "over", "lowest_wins", "rounds_won", "places", "unchecked")
    return {match["id"]: {key: match[key] for key in keys} for match in store.matches()}


def settings_of(store):
    return settings_in(store.db), store.pictures.kept


def check_the_list(store, evenings):
    listed = {match["id"]: match for match in store.matches()}
    for evening in evenings:
        match, (totals, over, winners) = listed[evening.match.id], evening.pad.standing()
        assert dict(zip(match["players"], match["totals"], strict=True)) == totals, evening.done
        assert (match["over"], [match["players"][place] for place in match["winners"]]) == (over, winners), evening.done


def check_the_statistics(store, evenings):
    expected = defaultdict(Counter)
    for evening in evenings:
        pad, winners = evening.pad, evening.pad.standing()[2]
        if (
            winners
            or any(r.moves or r.winners for r in pad.rounds)
            or reviewing.whole_match(store, evening.match.id)["fouls"]
        ):
            for name in pad.players:
                expected[name, pad.game].update(plays=1, finished=int(bool(winners)), wins=int(name in winners))
        for round_ in (round_ for round_ in pad.rounds if round_.over and round_.winners):
            for seat, name in enumerate(round_.players):
                there = seat not in round_.absent
                expected[name, pad.game].update(rounds=int(there), rounds_won=int(seat in round_.winners))

    def counted(record):
        return Counter({key: record[key] for key in ("plays", "finished", "wins", "rounds", "rounds_won")})

    everyone = statistics.everyone(store)
    assert {(p["name"], game): counted(r) for p in everyone for game, r in p["games"].items()} == expected
    pages = [statistics.of_player(store, player["id"]) for player in everyone]
    assert {(page["name"], r["game"]): counted(r) for page in pages for r in page["games"]} == expected
    boards = {name: leaderboard.leaderboard(store, game, "all") for name, game in catalog.GAMES.items()}
    assert {(r["name"], game): counted(r) for game, board in boards.items() for r in board["players"]} == expected


def check_the_csv(text, evenings):
    rows = defaultdict(list)
    for row in csv.DictReader(text.splitlines()):
        if row["round"] not in ("", "0"):
            rows[row["match"]].append([row[key] for key in ("round", "player", "won", "points", "checked")])
    for evening in evenings:
        assert rows[evening.match.id] == [
            [str(number), name, str(int(seat in winners)), str(points[seat]), str(int(checked))]
            for number, players, winners, points, checked in evening.tallies()
            for seat, name in enumerate(players)
        ], evening.done


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, EVENINGS, IN_ONE_HISTORY))
def test_every_page_and_export_has_the_result_that_a_second_scorekeeper_has(first, tmp_path):
    evenings, tried = [], Counter()
    with Store() as store:
        for seed in range(first, first + IN_ONE_HISTORY):
            evenings.append(evening := Evening(store, seed, tried))
            try:
                evening.play()
            except Exception as error:
                error.add_note("\n".join(evening.done))
                raise
        check_the_list(store, evenings)
        check_the_statistics(store, evenings)
        check_the_csv(sheet := "".join(own_csv.as_csv(store)), evenings)
        ours, last = results(store), evenings[-1]
        store.keep_house_rules(catalog.find(last.game), last.pad.rules)
        store.pictures.keep(pictures := last.maybe(0.5))
        chosen = {"house_rules": {last.game: last.pad.rules}, "keep_pictures": pictures}, pictures
        back_up(store.db, tmp_path / "backup.db")
        for export in ("".join(exporting.as_json(store)), (tmp_path / "backup.db").read_bytes()):
            with Store() as other:
                bring(other, export)
                assert (results(other), settings_of(other)) == (ours, chosen)
        with Store() as other:
            bring(other, sheet)
            theirs = results(other)
            rules = {match: other.review(match).ledger.sheet.rules for match in theirs}
        for evening in evenings:
            has_rows = evening.pad.over or evening.tallies() or any(evening.pad.standing()[0].values())
            assert theirs.get(evening.match.id) == (ours[evening.match.id] if has_rows else None), evening.done
            assert not has_rows or rules[evening.match.id] == evening.pad.rules, evening.done
    if not first:
        assert {command for command, taken in tried if taken} == {*COMMANDS, "waiting"}
        assert {command for command, taken in tried if not taken} >= {"end-round", "seat", "leave", "join", "deal"}
