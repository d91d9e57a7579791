"""Taps, camera events, corrections, undo, seat changes, pauses and restarts, in any order.

This is about the server, and that nothing is lost. tests/history/test_every_evening.py is about the scores.
"""

import contextlib
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from companion.games.core import Foul
from companion.history import Option, Step
from companion.server.running import LOOPBACK, running
from tests.games.tables import build, discard, lay
from tests.server.fakes import FakeWatcher

pytestmark = pytest.mark.slow

NAMES = ["Ann", "Bo", "Cy", "Di"]
SMALL = st.integers(0, 11)


class Evening(RuleBasedStateMachine):
    """Keeps its own account of what people entered, apart from the log's."""

    def __init__(self):
        super().__init__()
        self.held, self.serving = contextlib.ExitStack(), contextlib.ExitStack()
        self.db = Path(self.held.enter_context(tempfile.TemporaryDirectory()), "games.db")
        self.entered = {}  # people's steps that must be in the account, by id
        self.results = {}  # the winner and counts that people gave, by round
        self.earlier = {}  # both of those before each act that can be undone
        self.start()

    def start(self):
        self.served = self.serving.enter_context(running(self.db, 0, watcher=FakeWatcher, interface=LOOPBACK))
        self.client = self.served.app.test_client()

    def teardown(self):
        self.serving.close()
        self.held.close()

    @property
    def match(self):
        return self.served.live_table.match

    @property
    def shown(self):
        self.served.live_table.feed.announce()
        return self.client.get("/api/live").json["match"]

    def steps_by_people(self):
        with self.match.reading() as ledger:
            return {s.id: s.move or s.patch for r in ledger.rounds for s in r.steps if s.author == "table"}

    def send(self, command, replacing=(), refused=False, **body):
        """`replacing` are the steps that this command is meant to take away; None stands for any."""
        before, version = (dict(self.entered), dict(self.results)), self.match.version
        answer = self.client.post(f"/api/match/{self.match.id}/{command}", json={"seen": self.shown["seen"], **body})
        assert answer.status_code == (400 if refused else 200), answer.text
        assert answer.status_code == 200 or self.match.version == version
        if self.match.version > version and command not in ("undo", "pause"):
            now = self.steps_by_people()
            meant = self.entered.keys() - now.keys() if replacing is None else replacing
            self.entered = {n: step for n, step in self.entered.items() if n not in meant}
            self.entered |= {n: step for n, step in now.items() if n > version}
            self.earlier[version + 1] = before
        return self.match.version > version

    def move(self, seat, number):
        seat %= len(self.shown["players"])
        if self.shown["game"] == "breakers":
            return lay(seat, *[number + 1] * (number % 3))
        return [build("W", seat=seat), build("W", seat=seat, source="stock"), discard(number + 1, seat=seat)][
            number % 3
        ]

    @initialize(game=st.sampled_from(["skipbo", "breakers"]))
    def sit_down(self, game):
        setup = {"stock": 3, "rules": {"target": 80}} if game == "skipbo" else {"rules": {"target": 20}}
        assert self.client.post("/api/match", json={"game": game, "players": NAMES[:3], **setup}).status_code == 201

    @rule(ahead=st.sampled_from([0, 0, 0, 1]), number=SMALL)
    def tap(self, ahead, number):
        over = self.shown["over"]
        moves = self.shown["moves"]
        move = self.move(self.shown["view"]["turn"] + ahead, number)
        self.send("play", refused=over and not self.shown["tally"], move=move)
        assert not over or self.shown["moves"] == moves

    @precondition(lambda self: not self.shown["over"] and not self.shown["paused"])
    @rule(number=SMALL, what=st.sampled_from(["move", "move", "revise", "foul", "ask", "deal"]))
    def camera(self, number, what):
        move = self.move(self.shown["view"]["turn"], number)
        if what == "deal":
            self.match.dealer.deal()
        elif what == "foul":
            self.match.refereeing.call_foul(move, Foul("out_of_turn", "Not your turn."))
        elif what == "ask":
            self.match.refereeing.ask("Was it played?", [Option("Yes", add=[Step(move)]), Option("No")])
        else:
            own = [step.id for step in self.match.steps if step.author == "camera"]
            self.match.refereeing.revise(own[-1:] * (what == "revise"), [Step(move)], unsure=number == 0)

    @precondition(lambda self: any(step["move"] for step in self.shown["steps"]))
    @rule(which=SMALL, number=st.none() | SMALL)
    def fix(self, which, number):
        moves = [step for step in self.shown["steps"] if step["move"]]
        step = moves[which % len(moves)]
        self.send("fix", [step["id"]], step=step["id"], move=(number and self.move(step["seat"], number)) or None)

    @precondition(lambda self: self.shown["fouls"])
    @rule(how=st.sampled_from(["stood", "dismissed", "taken_back"]))
    def rule_on(self, how):
        foul = self.shown["fouls"][-1]
        same = [n for n, step in self.entered.items() if n > foul["id"] and step.get("seat") == foul["move"]["seat"]]
        present = self.steps_by_people()
        moved = how != "taken_back" and self.shown["players"][foul["move"]["seat"] :][:1] != [foul["name"]]
        makes = how == "stood" or foul["author"] == "table"
        if self.send("rule", None, moved and makes, foul=foul["id"], how=how):
            assert present.keys() - self.steps_by_people().keys() <= set(same)

    @precondition(lambda self: self.shown["questions"])
    @rule(option=st.integers(0, 1))
    def answer(self, option):
        self.send("answer", question=self.shown["questions"][-1]["id"], option=option * (not self.shown["waiting"]))

    @rule(which=SMALL, winner=SMALL, count=st.integers(1, 3))
    def end_round(self, which, winner, count):
        number = which % self.shown["round"] + 1
        with self.match.reading() as ledger:
            seats = len(ledger.rounds[number - 1].players)
        left = [count * (seat != winner % seats) for seat in range(seats)]
        if self.send("end-round", round=number, winner=winner % seats, left=left, sure=True):
            self.results[number] = left

    @rule()
    def deal(self):
        self.send("deal", refused=self.shown["over"])

    @rule(names=st.lists(st.sampled_from(NAMES), min_size=2, unique=True))
    def change_seats(self, names):
        unplayed = not self.shown["moves"] and not self.shown["tally"]
        self.send("seat", [step["id"] for step in self.shown["steps"]] * unplayed, self.shown["over"], players=names)

    @rule(paused=st.booleans())
    def pause(self, paused):
        self.send("pause", paused=paused)

    @precondition(lambda self: self.shown["undo"])
    @rule()
    def undo(self):
        act = self.shown["undo"]["act"]
        assert self.send("undo", act=act)
        self.entered, self.results = self.earlier.pop(act)

    @rule()
    def restart(self):
        before = self.shown
        self.serving.close()
        self.start()
        assert self.shown == before

    @invariant()
    def totals_are_the_sum_of_the_tallies(self):
        shown = self.shown
        for row in shown["standings"]:
            tallies = [tally for tally in shown["tallies"] if row["name"] in tally["players"]]
            assert row["total"] == sum(tally["points"][tally["players"].index(row["name"])] for tally in tallies)
        assert self.served.live_table.store.matches()[0]["totals"] == [row["total"] for row in shown["standings"]]

    @invariant()
    def the_banner_agrees_with_the_totals(self):
        shown = self.shown
        totals = {row["name"]: row["total"] for row in shown["standings"]}
        assert shown["over"] == bool(shown["winners"] or shown["waiting"]) == (max(totals.values()) >= shown["target"])
        for winner in shown["winners"]:
            assert totals[winner] >= shown["target"]
            assert totals[winner] == max(totals.values()) or winner in shown["why"]

    @invariant()
    def nothing_that_people_entered_is_gone(self):
        assert self.entered.items() <= self.steps_by_people().items()
        tallied = {tally["round"]: tally["left"] for tally in self.shown["tallies"]}
        assert self.results.items() <= tallied.items()


TestEvening = Evening.TestCase
TestEvening.settings = settings(
    max_examples=20,
    stateful_step_count=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
